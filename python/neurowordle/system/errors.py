"""How faults in a user's input are reported."""

import sys
import warnings
from collections.abc import Collection, Sequence

from neurowordle._native import InputError

__all__ = ["InputError", "InputWarning", "first_few", "missing_extra", "require_choice", "warn"]


class InputWarning(UserWarning):
    """The work can go on, but perhaps not as the user meant."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def missing_extra(work: str, extra: str) -> str:
    return f"{work} needs: {sys.executable} -m pip install 'neurowordle[{extra}]'"


def first_few(items: Sequence[str], limit: int = 5) -> str:
    return ", ".join(items[:limit]) + (", ..." if len(items) > limit else "")
