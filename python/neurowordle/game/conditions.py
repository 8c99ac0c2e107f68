"""The conditions that every playing result is reported with."""

from dataclasses import asdict, dataclass
from typing import Any

from neurowordle._native import MAX_TURNS
from neurowordle.game.spec import GameSpec, Mask
from neurowordle.system.formatting import counted


@dataclass(frozen=True)
class Conditions:
    """Who played and how.

    `mask`, `actions` and `method` describe a network; `ties` and `points` describe a heuristic.
    Other players have a `mask` only if it is `consistent`. The rest is None in the usual game.
    """

    player: str
    hard: bool
    mask: Mask | None = None
    actions: int | None = None
    method: str | None = None
    ties: str | None = None
    points: tuple[int, int, int] | None = None
    turns: int | None = None
    boards: int | None = None
    length: int | None = None
    legal_guesses: int | None = None

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def __str__(self) -> str:
        if self.actions:
            return f"mask {self.mask}, {counted(self.actions, 'action')}, method {self.method}"
        mode = "hard mode" if self.hard else "normal mode"
        guesses = counted(self.legal_guesses or 0, "legal guess")
        parts = (
            self.player,
            f"mask {self.mask}" if self.mask else mode,
            self.ties and f"ties {self.ties}",
            self.points and f"points {','.join(map(str, self.points))}",
            self.boards and f"{self.boards} boards",
            self.turns and counted(self.turns, "turn"),
            self.length and f"{guesses} of {counted(self.length, 'letter')}",
        )
        return ", ".join(str(part) for part in parts if part)


def conditions_of(player: str, game: GameSpec, **settings: Any) -> Conditions:
    """Of any player but a network."""
    if game.mask == "consistent":
        settings["mask"] = game.mask
    if game.turns != MAX_TURNS:
        settings["turns"] = game.turns
    if game.boards > 1:
        settings["boards"] = game.boards
    if not game.has_usual_words:
        settings |= {"length": game.length, "legal_guesses": len(game.guesses)}
    return Conditions(player, game.hard, **settings)
