"""How a player plays: a single game, or every answer."""

import os
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from neurowordle._native import LOST_GAME, feedback, parse_word
from neurowordle.game.board import GamesByAnswer, board_of, format_board
from neurowordle.game.conditions import Conditions
from neurowordle.game.spec import GameSpec, Mask
from neurowordle.game.words import WordSource
from neurowordle.players.base import Player
from neurowordle.players.forced import hard_mode_fault
from neurowordle.players.loading import PlayerSource, load_player
from neurowordle.players.network_player import NetworkPlayer
from neurowordle.players.strategy import save_strategy
from neurowordle.solvers import Solution
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError, warn
from neurowordle.system.formatting import percent

WORST_GAMES = 5


@dataclass(frozen=True)
class Game:
    answer: str
    guesses: tuple[str, ...]
    conditions: Conditions

    @property
    def tiles(self) -> tuple[str, ...]:
        return tuple(feedback(guess, self.answer) for guess in self.guesses)

    @property
    def won(self) -> bool:
        return self.answer in self.guesses

    def as_json(self) -> dict[str, Any]:
        return _attributes(self, "answer guesses tiles won") | self.conditions.as_json()

    def __str__(self) -> str:
        return format_board(board_of(self.guesses, self.answer))


@checked
@dataclass(frozen=True)
class Evaluation:
    """A game for every answer. A lost one counts as 7 guesses."""

    strategy: GamesByAnswer = field(repr=False)
    """Each answer's guesses."""
    conditions: Conditions
    solution: Solution | None = field(default=None, repr=False)
    """From `optimal`: which openers it covered, and whether the result is proven."""

    @cached_property
    def histogram(self) -> tuple[int, ...]:
        """Games won in 1 to 6 guesses, then games lost."""
        counts = Counter(map(self._length, self.strategy))
        return tuple(counts[length] for length in range(1, LOST_GAME + 1))

    @property
    def games(self) -> int:
        return len(self.strategy)

    @property
    def wins(self) -> int:
        return self.games - self.histogram[-1]

    @property
    def total_guesses(self) -> int:
        return sum(length * count for length, count in enumerate(self.histogram, start=1))

    @property
    def mean_guesses(self) -> float:
        return self.total_guesses / self.games

    @property
    def opener(self) -> str:
        return next(iter(self.strategy.values()))[0]

    @property
    def lost(self) -> tuple[str, ...]:
        return tuple(answer for answer in self.strategy if self._length(answer) == LOST_GAME)

    @property
    def worst(self) -> tuple[Game, ...]:
        """The five longest games, losses first."""
        answers = sorted(self.strategy, key=self._length, reverse=True)[:WORST_GAMES]
        return tuple(Game(answer, self.strategy[answer], self.conditions) for answer in answers)

    def save_strategy(self, path: str | os.PathLike[str]) -> None:
        """One game a line, guesses split by commas, the answer last."""
        save_strategy(self.strategy, Path(path))

    def as_json(self) -> dict[str, Any]:
        figures = _attributes(self, "games wins total_guesses mean_guesses histogram opener")
        figures |= self.conditions.as_json()
        if self.solution:
            figures |= _attributes(self.solution, "proven exhaustive")
            figures["openers"] = [result._asdict() for result in self.solution.openers]
        worst = [_attributes(game, "answer guesses tiles") for game in self.worst]
        return figures | {"worst": worst, "lost": self.lost}

    def __str__(self) -> str:
        return (
            f"{self.wins:,} of {self.games:,} won ({percent(self.wins / self.games)}), "
            f"{self.total_guesses:,} guesses, mean {self.mean_guesses:.4f}, "
            f"opener {self.opener.upper()}"
        )

    def _length(self, answer: str) -> int:
        guesses = self.strategy[answer]
        return len(guesses) if answer in guesses else LOST_GAME


def evaluate_player(player: Player, opener: str | None) -> Evaluation:
    """Plays every answer of the player's game."""
    played = player.play_all(_legal_opener(opener, player, player.game.answers))
    return Evaluation(played.games, player.conditions, played.solution)


@checked
def play(
    answer: str,
    player: PlayerSource = "evolved",
    *,
    answers: WordSource = "original",
    guesses: WordSource = "original",
    opener: str | None = None,
    mask: Mask | None = None,
    hard: bool = False,
    device: Device | DeviceChoice = "cpu",
) -> Game:
    """Plays one game. The arguments are those of `evaluate`."""
    answer = parse_word(answer)
    loaded = load_player(player, GameSpec.load(answers, guesses, hard=hard), mask, device)
    opener = _legal_opener(opener, loaded, (answer,))
    return Game(answer, loaded.play(answer, opener), loaded.conditions)


def _legal_opener(opener: str | None, player: Player, answers: tuple[str, ...]) -> str | None:
    if opener is None:
        return None
    opener = player.game.legal_opener(opener)
    if player.game.hard and (fault := hard_mode_fault(opener, answers)):
        if not isinstance(player, NetworkPlayer):
            raise InputError(f"{fault}; force only the first guess")
        warn(f"{fault}; the mask limits only the guesses that the network chooses")
    return opener


def _attributes(owner: object, names: str) -> dict[str, Any]:
    return {name: getattr(owner, name) for name in names.split()}
