"""Keeping other processes out of a folder."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from neurowordle.system.errors import InputError, warn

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
        for _ in range(TRIES):
            if try_to_lock(descriptor, folder, work):
                break
            time.sleep(SECONDS_BETWEEN_TRIES)
        else:
            raise InputError(f"another {work} is going on in {folder}")
        yield
    finally:
        if descriptor in _held:  # and not closed by a fork
            _held.remove(descriptor)
            with suppress(OSError):  # the file system has no locks
                fcntl.flock(descriptor, fcntl.LOCK_UN)
            os.close(descriptor)


def try_to_lock(descriptor: int, path: Path, work: str) -> bool:
    """False if another process holds the lock. Where there are no locks, it warns and says True."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError as error:  # as on some network file systems and mounted cloud drives
        warn(
            f"the file system of {path} has no locks ({error.strerror}), so nothing keeps a second "
            f"{work} out of it. Start only one there, or use a local disk"
        )
    return True


def _let_go_in_child() -> None:
    """Otherwise a forked child that outlives a killed parent would keep the folder locked."""
    while _held:
        os.close(_held.pop())


os.register_at_fork(after_in_child=_let_go_in_child)
