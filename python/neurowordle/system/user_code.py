"""A user's own function or class, which a command names as `module:name`."""

import pkgutil
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from neurowordle.system.errors import InputError

UserCode = str | Callable[..., Any]
"""The callable itself, or its `module:name`."""

_REFERENCE = re.compile(r"[\w.]+:[\w.<>]+")  # a lambda's name is <lambda>


def is_reference(value: object) -> bool:
    return isinstance(value, str) and _REFERENCE.fullmatch(value) is not None


def reference_of(code: UserCode) -> str:
    """What a run's files call it."""
    if isinstance(code, str):
        return code
    if isinstance(code, OwnCode):
        return code.name
    if isinstance(code, partial):
        return f"{reference_of(code.func)}.<partial>"
    if hasattr(code, "__qualname__"):
        return f"{code.__module__}:{code.__qualname__}"
    return f"{reference_of(type(code))}.<object>"


class OwnCode:
    """A user's callable, imported if need be. `role` is what messages call it."""

    def __init__(self, code: UserCode, role: str) -> None:
        self.name, self.role = reference_of(code), role
        if isinstance(code, OwnCode):
            code = code.function
        self.function: Callable[..., Any] = self._imported() if isinstance(code, str) else code

    def __call__(self, *arguments: Any) -> Any:
        with self.blamed():
            return self.function(*arguments)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """An error in the block keeps its type and its traceback, and names this code."""
        try:
            yield
        except SystemExit as error:
            raise InputError(f"the {self.role} {self.name} called exit({error.code!r})") from error
        except InputError as error:
            raise InputError(f"the {self.role} {self.name}: {error}") from error
        except Exception as error:
            error.add_note(f"It was raised by the {self.role} {self.name}.")
            raise

    def _imported(self) -> Callable[..., Any]:
        if "<" in self.name:
            raise InputError(
                f"the {self.role} {self.name} has no name to import it by; "
                "from Python, give it to `resume` again, among the expected settings"
            )
        try:
            found: Callable[..., Any] = pkgutil.resolve_name(self.name)
        except (ImportError, AttributeError, SyntaxError, ValueError) as error:
            raise InputError(f"can't import the {self.role} {self.name}: {error}") from None
        if not callable(found):
            raise InputError(f"the {self.role} {self.name} is not a function")
        return found


@contextmanager
def running_own_code() -> Iterator[None]:
    """For a command: `module:name` is sought in the current folder first, and prints no results."""
    sys.path.insert(0, folder := str(Path.cwd()))
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.path.remove(folder)
