"""Reading what a person types."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from neurowordle.cli.output import note, stderr
from neurowordle.system.errors import InputError


def ask(prompt: str) -> str | None:
    """The next line that is not blank, in lower case; None after Ctrl-D or `quit`."""
    while sys.stdin:  # None if it was closed
        try:
            with forgiving():
                if line := stderr.input(f"{prompt}> ").strip().lower():
                    return None if line in ("q", "quit", "exit") else line
        except (EOFError, OSError):  # nohup leaves it open, but not for reading
            note("")
            break
    return None


@contextmanager
def forgiving() -> Iterator[None]:
    """A mistake costs the line, and not the game."""
    try:
        yield
    except (InputError, UnicodeError) as error:
        note(f"{error}; try again", "yellow")
