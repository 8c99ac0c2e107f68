"""The kinds of value that a setting can take.

Each kind checks a value, describes itself for the manual, and says how a flag spells it.
"""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from neurowordle._native import parse_word
from neurowordle.game.words import load_words
from neurowordle.system.errors import InputError, require_choice
from neurowordle.system.user_code import is_reference


class Values(ABC):
    @abstractmethod
    def checked(self, name: str, value: Any) -> Any:
        """The value in its plain form. Raises an InputError that names the setting."""

    @abstractmethod
    def __str__(self) -> str: ...

    @property
    def metavar(self) -> str:
        return str(self)

    def from_flag(self, text: str) -> Any:
        """What a flag's text stands for. Text that stands for nothing is left to `checked`."""
        return text

    def from_file(self, value: Any, folder: Path) -> Any:
        """What a value stands for in a config file in that folder."""
        return value


@dataclass(frozen=True)
class Number(Values):
    """A whole `lowest` asks for a whole number."""

    lowest: float
    highest: float = math.inf

    @property
    def is_whole(self) -> bool:
        return isinstance(self.lowest, int)

    def checked(self, name: str, value: Any) -> Any:
        number = value.item() if isinstance(value, np.generic) else value
        if self.is_whole and type(number) is float and number.is_integer():  # as in 2e9
            number = int(number)
        types = (int,) if self.is_whole else (int, float)
        if type(number) in types and self.lowest <= number <= self.highest:
            return number
        kind = "a whole number" if self.is_whole else "a number"
        limits = f"of at least {self.lowest}" if self.highest == math.inf else f"from {self.span}"
        if self.lowest == self.highest:
            raise InputError(f"{name} must be {self.lowest} for a network, not {value!r}")
        raise InputError(f"{name} must be {kind} {limits}, not {value!r}")

    @property
    def span(self) -> str:
        return f"{self.lowest} to {self.highest}"

    def __str__(self) -> str:
        if self.highest == math.inf:
            return f"{self.lowest:,} or more"
        if self.lowest == self.highest:
            return str(self.lowest)
        return (
            f"{self.lowest} to {self.highest:,}"
            if self.is_whole
            else f"{self.lowest:g} to {self.highest:g}"
        )

    @property
    def metavar(self) -> str:
        return "N" if self.is_whole else "X"

    def from_flag(self, text: str) -> Any:
        for kind in (int, float) if self.is_whole else (float,):
            try:
                return kind(text)
            except ValueError:
                continue
        return text


@dataclass(frozen=True)
class Choice(Values):
    """`shown` replaces the list of the names in the manual."""

    names: Collection[str]
    shown: str = ""

    def checked(self, name: str, value: Any) -> Any:
        require_choice(name, value, tuple(self.names))
        return value

    def __str__(self) -> str:
        return self.shown or "|".join(self.names)


class Switch(Values):
    def checked(self, name: str, value: Any) -> Any:
        if not isinstance(value, bool):
            raise InputError(f"{name} must be true or false, not {value!r}")
        return value

    def __str__(self) -> str:
        return "true|false"


class Word(Values):
    def checked(self, name: str, value: Any) -> Any:
        try:
            return parse_word(str(value))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    def __str__(self) -> str:
        return "WORD"


class Opening(Word):
    """One word, or several with commas between them."""

    def checked(self, name: str, value: Any) -> Any:
        return ",".join(Word.checked(self, name, word.strip()) for word in str(value).split(","))

    def __str__(self) -> str:
        return "WORD[,WORD...]"


class Column(Values):
    def checked(self, name: str, value: Any) -> Any:
        if type(value) not in (str, int):
            raise InputError(f"{name} must be a column's name or number, not {value!r}")
        return str(value)

    def __str__(self) -> str:
        return "NAME|N"


@dataclass(frozen=True)
class Several(Values):
    """A list, which a flag splits by commas. One item alone will do for a list of one."""

    item: Values
    plural: str
    count: int | None = None

    def checked(self, name: str, value: Any) -> Any:
        items = list(value) if np.iterable(value) and not isinstance(value, str) else [value]
        if self.count not in (None, len(items)):
            raise InputError(f"{name} must be a list of {self.count} {self.plural}, not {value!r}")
        plain = [self.item.checked(name, item) for item in items]
        are_real = isinstance(self.item, Number) and not self.item.is_whole
        return tuple(map(float, plain) if are_real else plain)

    def __str__(self) -> str:
        return f"{self.count or 'a list'} of {self.item}"

    @property
    def metavar(self) -> str:
        return f"{self.item.metavar},..."

    def from_flag(self, text: str) -> Any:
        return [self.item.from_flag(part.strip()) for part in text.split(",") if part.strip()]


@dataclass(frozen=True)
class Source(Values):
    """One of some names, or else a path. `shown` replaces the list of them in the manual."""

    names: Collection[str]
    shown: str = ""
    takes_code: bool = False
    holds_words: ClassVar[bool] = False

    def checked(self, name: str, value: Any) -> Any:
        if isinstance(value, str | os.PathLike):
            return value
        if self.holds_words and np.iterable(value):
            return load_words(list(value), name)
        raise InputError(f"{name} must be a name or a path, not {value!r}")

    def __str__(self) -> str:
        return self.shown or "|".join([*self.names, "FILE"])

    def is_path(self, value: Any) -> bool:
        if not isinstance(value, str):
            return isinstance(value, os.PathLike)
        return value not in self.names and not (self.takes_code and is_reference(value))

    def from_file(self, value: Any, folder: Path) -> Any:
        return folder / value if self.is_path(value) else value


class WordList(Source):
    """From Python or a config file, it may also be the words themselves."""

    holds_words = True


@dataclass(frozen=True)
class Code(Values):
    """One of some names, a user's `module:name`, or from Python the callable itself."""

    names: Collection[str] = ()
    unset: str | None = None
    """The one of the names that stands for None."""

    def checked(self, name: str, value: Any) -> Any:
        if self.unset and value == self.unset:
            return None
        if callable(value) or value in tuple(self.names) or is_reference(value):
            return value
        choices = f"one of {', '.join(self.names)}, or " if self.names else ""
        raise InputError(f"{name} must be {choices}your own code as module:name, not {value!r}")

    def __str__(self) -> str:
        return "|".join([*self.names, "module:name"])
