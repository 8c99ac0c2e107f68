"""The conditions that every playing result is reported with."""

from dataclasses import asdict, dataclass
from typing import Any

from neurowordle.game.spec import Mask


@dataclass(frozen=True)
class Conditions:
    """Who played and how.

    `mask`, `actions` and `method` describe a network; `ties` and `points` describe a heuristic.
    """

    player: str
    hard: bool
    mask: Mask | None = None
    actions: int | None = None
    method: str | None = None
    ties: str | None = None
    points: tuple[int, int, int] | None = None

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def __str__(self) -> str:
        if self.mask:
            return f"mask {self.mask}, {self.actions:,} actions, method {self.method}"
        ties = f", ties {self.ties}" if self.ties else ""
        points = f", points {','.join(map(str, self.points))}" if self.points else ""
        return f"{self.player}, {'hard' if self.hard else 'normal'} mode{ties}{points}"
