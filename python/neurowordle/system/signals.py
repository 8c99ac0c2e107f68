"""Ctrl-C, and the signals of `kill` and job schedulers, made to wait for a good moment."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

DEFERRED = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """The first signal is noted in the list, and acts after the block. A second acts at once."""
    received: list[int] = []
    in_main_thread = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in DEFERRED if in_main_thread}
    handlers = {
        number: old for number, old in handlers.items() if old not in (None, signal.SIG_IGN)
    }

    def restore() -> None:
        for number, handler in handlers.items():
            signal.signal(number, handler)

    def on_signal(number: int, _: object) -> None:
        received.append(number)
        restore()

    for number in handlers:
        signal.signal(number, on_signal)
    try:
        yield received
    finally:
        restore()
    if received:
        signal.raise_signal(received[0])
