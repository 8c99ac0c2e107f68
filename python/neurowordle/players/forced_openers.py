"""How a player does from random openers, which shows whether it reads the board."""

import random
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from neurowordle.system.errors import InputError, InputWarning
from neurowordle.system.formatting import percent


@dataclass(frozen=True)
class Forced:
    """Every answer, played once from each of the `openers`."""

    openers: tuple[str, ...]
    games: int
    wins: int
    total_guesses: int

    @classmethod
    def of(
        cls, evaluate: Callable[[str], Any], answers: Sequence[str], count: int, seed: int
    ) -> "Forced":
        """`evaluate` gives the `Evaluation` for an opener. Openers are distinct random answers."""
        openers = random.Random(seed).sample(sorted(answers), min(count, len(answers)))
        with warnings.catch_warnings(action="ignore", category=InputWarning):  # given once already
            played = [
                (each.games, each.wins, each.total_guesses) for each in map(evaluate, openers)
            ]
        return cls(tuple(openers), *map(sum, zip(*played, strict=True)))

    @property
    def mean_guesses(self) -> float:
        return self.total_guesses / self.games

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("games", "wins", "mean_guesses", "openers")}

    def __str__(self) -> str:
        return (
            f"From {len(self.openers):,} forced openers: {self.wins:,} of {self.games:,} won "
            f"({percent(self.wins / self.games)}), mean {self.mean_guesses:.4f}"
        )


def require_opener_count(count: int) -> None:
    if count < 0:
        raise InputError(f"forced_openers must be a whole number of at least 0, not {count}")
