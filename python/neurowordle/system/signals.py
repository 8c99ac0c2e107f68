"""Signals that would end the process, made to wait until its work is safe."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# Ctrl-C, `kill` and a closed terminal ask the process to stop, whatever handles them.
STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# These end it only if it has no handler for them. Job schedulers send some as their warning.
FATAL_BY_DEFAULT = (
    *(signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2, signal.SIGPIPE),
    *(signal.SIGALRM, signal.SIGVTALRM, signal.SIGPROF, signal.SIGXCPU),
)
# A wrapper such as `timeout` passes a signal on, so one request to stop can arrive twice.
SECONDS_OF_GRACE = 5.0

_replaced: list[dict[signal.Signals, Any]] = []
"""For each open block, outermost first: the handlers that it replaced."""
_forking = threading.local()


class Impatience(BaseException):
    """Unwinds a block, so that it can clean up before a signal acts."""


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """The first signal is noted in the list, and acts after the block, however that ends.

    One that comes more than SECONDS_OF_GRACE later interrupts the block.
    """
    received: list[int] = []
    deadline = 0.0

    def note(number: int, _: object) -> None:
        nonlocal deadline
        if not received:
            received.append(number)
            deadline = time.monotonic() + SECONDS_OF_GRACE
        elif time.monotonic() > deadline:
            deadline = time.monotonic() + SECONDS_OF_GRACE
            raise Impatience

    handled = [n for n in STOPPING if signal.getsignal(n) not in (None, signal.SIG_IGN)]
    with _handling({*handled, *_fatal_signals()}, note, received):
        yield received


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """A signal that would end the process at once lets the block clean up first."""
    received: list[int] = []

    def unwind(number: int, _: object) -> None:
        received.append(number)
        raise Impatience

    with _handling({n for n in STOPPING if n in _fatal_signals()}, unwind, received):
        yield


def in_main_thread() -> bool:
    """Only there can a handler be set."""
    return threading.current_thread() is threading.main_thread()


def _fatal_signals() -> list[signal.Signals]:
    return [n for n in (*STOPPING, *FATAL_BY_DEFAULT) if signal.getsignal(n) == signal.SIG_DFL]


@contextmanager
def _handling(
    numbers: set[signal.Signals], handler: Callable[[int, object], None], received: list[int]
) -> Iterator[None]:
    """Afterwards the old handlers are back, and get the first signal in `received`."""
    if not in_main_thread():
        yield
        return
    process, before = os.getpid(), {number: signal.signal(number, handler) for number in numbers}
    _replaced.append(before)
    try:
        yield
    except Impatience:
        if not received:  # it belongs to an outer block
            raise
    finally:
        if os.getpid() == process:
            _put_back(_replaced.pop())
            if received:
                signal.raise_signal(received[0])


def _put_back(handlers: dict[signal.Signals, Any]) -> None:
    for number, handler in handlers.items():
        signal.signal(number, handler)


# A forked child, as in a process pool, would inherit our handlers and never obey SIGTERM. Signals
# are held back across the fork, so that none reaches the child before it has the old handlers.
def _before_fork() -> None:
    held = [number for handlers in _replaced for number in handlers]
    _forking.mask = signal.pthread_sigmask(signal.SIG_BLOCK, held)


def _after_fork() -> None:
    signal.pthread_sigmask(signal.SIG_SETMASK, _forking.mask)


def _after_fork_in_child() -> None:
    while _replaced:
        _put_back(_replaced.pop())
    _after_fork()


os.register_at_fork(
    before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork_in_child
)
