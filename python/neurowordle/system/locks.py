"""Keeping other processes out of a folder."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from neurowordle.system.errors import InputError

# A reader that only looks whether the folder is in use holds the lock for an instant.
TRIES, SECONDS_BETWEEN_TRIES = 10, 0.05

_held: set[int] = set()
"""The descriptors of this process's locks."""


@contextmanager
def locked(folder: Path, work: str) -> Iterator[None]:
    """Makes the folder. `work` is what the message calls whatever holds it already."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    _held.add(descriptor)
    try:
        if not any(_try_to_lock(descriptor) for _ in range(TRIES)):
            raise InputError(f"another {work} is going on in {folder}")
        yield
    finally:
        if descriptor in _held:  # and not closed by a fork
            _held.remove(descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_UN)
            os.close(descriptor)


def _try_to_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        time.sleep(SECONDS_BETWEEN_TRIES)
        return False
    return True


def _let_go_in_child() -> None:
    """Otherwise a forked child that outlives a killed parent would keep the folder locked."""
    while _held:
        os.close(_held.pop())


os.register_at_fork(after_in_child=_let_go_in_child)
