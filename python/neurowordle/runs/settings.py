"""The settings that every kind of run has."""

import json
import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self

from neurowordle.game.words import WordSource
from neurowordle.network.model import Mask
from neurowordle.runs.limits import checked
from neurowordle.system.errors import InputError

Tail = Literal["positional", "random"]

DEFAULT_SECONDS = 120.0


@dataclass(frozen=True, kw_only=True)
class RunSettings(ABC):
    """Methods with an underscore are for the package alone, since its subclasses are public."""

    algorithm: str = ""
    seconds: float | None = None
    """The budget, which the schedules follow. 120 unless `generations` is given."""
    generations: int | None = None
    seed: int = 0
    start_from: str | os.PathLike[str] | None = None
    """A model to start from, instead of random weights."""
    tail: Tail = "positional"

    answers: WordSource = "original"
    guesses: WordSource = "original"
    actions: WordSource = "answers"
    """The words that the network may play: `answers`, `guesses`, or a list."""
    sample: int | None = None
    """Play a smaller game: this many of the answers, drawn by the seed."""
    held_out: float = 0.0
    """The share of the answers that is never trained on, and is reported apart."""
    mask: Mask = "repeat"
    opener: str | None = None

    check_every: int | None = None
    """Generations between checks on every answer."""
    checkpoint_every: int | None = None
    """In generations. By default they follow the clock, which changes no result."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            object.__setattr__(self, name, self._checked(name, value))
        if problem := self._disagreement():
            raise InputError(problem)

    def with_defaults(self, device_kind: str, answer_count: int) -> Self:
        """Fills every gap. Nothing here follows the clock, the threads or free memory."""
        defaults = self._defaults(device_kind, answer_count)
        if self.generations is None:
            defaults["seconds"] = DEFAULT_SECONDS
        gaps = {name: value for name, value in defaults.items() if getattr(self, name) is None}
        return replace(self, **gaps)

    def as_json(self) -> dict[str, Any]:
        return {name: _plain(value) for name, value in vars(self).items()}

    @abstractmethod
    def _defaults(self, device_kind: str, answer_count: int) -> dict[str, Any]: ...

    @abstractmethod
    def _method(self) -> tuple[str, str]:
        """What a model's `method` calls the run: from random weights, and after another."""

    @classmethod
    def _formerly(cls) -> dict[str, Any]:
        """For settings that are newer than a stored run: the values that it ran with."""
        return {}

    def _forced_openers(self) -> tuple[str, ...]:
        return (self.opener,) if self.opener else ()

    def _has_curriculum(self) -> bool:
        return False

    def _disagreement(self) -> str | None:
        if self.seconds is not None and self.generations is not None:
            return "give seconds or generations as the budget, not both"
        if self.start_from is not None and self.tail != RunSettings.tail:
            return "a run that starts from a model takes that model's tail"
        return None

    def _checked(self, name: str, value: Any) -> Any:
        (field,) = (field for field in fields(self) if field.name == name)
        return None if value is field.default is None else checked(name, value, field.type)


def plain_setting(settings: RunSettings, name: str, value: Any) -> Any:
    """One value, checked by itself, as `as_json` would give it."""
    return _plain(settings._checked(name, value))


def _plain(value: Any) -> Any:
    return json.loads(json.dumps(value, default=os.fspath))
