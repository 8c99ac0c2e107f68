"""Changes to the whole process that last only for a block."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from neurowordle.system.signals import in_main_thread


@contextmanager
def environment(**variables: str) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)


@contextmanager
def assigned(module: ModuleType, name: str, value: object) -> Iterator[None]:
    before = getattr(module, name)
    setattr(module, name, value)
    try:
        yield
    finally:
        setattr(module, name, before)


@contextmanager
def own_sigterm() -> Iterator[None]:
    """Puts the handler back, whatever the block did to it."""
    before = signal.getsignal(signal.SIGTERM)
    try:
        yield
    finally:
        if before is not None and in_main_thread():
            signal.signal(signal.SIGTERM, before)
