"""How a player plays: a single game, or every answer."""

import math
import os
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from neurowordle._native import MAX_TURNS
from neurowordle.game.board import Board, GamesByAnswer, format_board
from neurowordle.game.boards import boards_of, format_boards, rows_of
from neurowordle.game.conditions import Conditions
from neurowordle.game.spec import Mask
from neurowordle.game.spelling import capitals
from neurowordle.game.words import WordSource
from neurowordle.notebook import draw
from neurowordle.players.base import Player
from neurowordle.players.boards import DEFAULT_GAMES, draw_games
from neurowordle.players.forced import mask_fault
from neurowordle.players.forced_openers import Forced
from neurowordle.players.loading import PlayerSource, load_game, load_player
from neurowordle.players.network_player import NetworkPlayer
from neurowordle.players.strategy import save_strategy
from neurowordle.players.wording import proof
from neurowordle.solvers import Solution
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError, warn
from neurowordle.system.formatting import percent

WORST_GAMES = 5
NO_STRATEGY_FILE = "a strategy file is for one board"


@dataclass(frozen=True)
class Game:
    """One finished game, as `play` returns it."""

    answer: str
    """With several boards, their answers, split by commas."""
    guesses: tuple[str, ...]
    conditions: Conditions

    @property
    def boards(self) -> tuple[Board, ...]:
        return boards_of(self.guesses, self.answer.split(","))

    @property
    def tiles(self) -> tuple[str, ...]:
        """For each guess. Those of several boards are split by commas, with - for a solved one."""
        return tuple(",".join(tiles) for _, tiles in rows_of(self.boards))

    @property
    def won(self) -> bool:
        return _is_won(self.answer, self.guesses)

    def as_json(self) -> dict[str, Any]:
        return _attributes(self, "answer guesses tiles won") | self.conditions.as_json()

    def __str__(self) -> str:
        return format_boards(self.boards) if "," in self.answer else format_board(self.boards[0])

    def _repr_html_(self) -> str:
        return draw("game", self)


@checked
@dataclass(frozen=True)
class Evaluation:
    """A game for every answer. A lost one counts as one guess more than the turns: usually 7."""

    strategy: GamesByAnswer = field(repr=False)
    """Each answer's guesses."""
    conditions: Conditions
    solution: Solution | None = field(default=None, repr=False)
    """From `optimal`: which openers it covered, and whether the result is proven."""
    weights: Mapping[str, float] | None = field(default=None, repr=False)
    """Each answer's weight, if they have any."""
    drawn: tuple[str, ...] | None = field(default=None, repr=False)
    """With several boards: the games that were drawn at random, as keys of `strategy`."""
    forced: Forced | None = field(default=None, repr=False)
    """With `forced_openers`: how the same player does from those."""

    @cached_property
    def histogram(self) -> tuple[int, ...]:
        """Games won in 1 guess, in 2 and so on to the last turn, then games lost."""
        counts = Counter(map(self._length, self.drawn or self.strategy))
        return tuple(counts[length] for length in range(1, self._turns + 2))

    @property
    def games(self) -> int:
        return len(self.drawn or self.strategy)

    @property
    def wins(self) -> int:
        return self.games - self.histogram[-1]

    @property
    def total_guesses(self) -> int:
        """Summed over all the games, lost ones included."""
        return sum(length * count for length, count in enumerate(self.histogram, start=1))

    @property
    def mean_guesses(self) -> float:
        return self.total_guesses / self.games

    @property
    def expected_guesses(self) -> float:
        """The mean with each answer counted by its weight. Drawn games were drawn by it."""
        if self.weights is None or self.drawn:
            return self.mean_guesses
        total = sum(weight * self._length(answer) for answer, weight in self.weights.items())
        return total / sum(self.weights.values())

    @property
    def standard_error(self) -> float | None:
        """Of `mean_guesses`, if the games were drawn at random and there are at least two."""
        if not self.drawn or self.games < 2:
            return None
        return statistics.stdev(map(self._length, self.drawn)) / math.sqrt(self.games)

    @property
    def opener(self) -> str:
        return next(iter(self.strategy.values()))[0]

    @property
    def lost(self) -> tuple[str, ...]:
        """The answers of the games that were lost."""
        return tuple(answer for answer in self.strategy if self._length(answer) > self._turns)

    @property
    def worst(self) -> tuple[Game, ...]:
        """The five longest games, losses first."""
        answers = sorted(self.strategy, key=self._length, reverse=True)[:WORST_GAMES]
        return tuple(Game(answer, self.strategy[answer], self.conditions) for answer in answers)

    def save_strategy(self, path: str | os.PathLike[str]) -> None:
        """One game a line, guesses split by commas, the answer last."""
        if self.drawn:
            raise InputError(NO_STRATEGY_FILE)
        save_strategy(self.strategy, Path(path), self._turns)

    def as_json(self) -> dict[str, Any]:
        figures = _attributes(self, "games wins total_guesses mean_guesses histogram opener")
        figures |= self.conditions.as_json()
        if self.weights:
            figures["expected_guesses"] = self.expected_guesses
        if self.drawn:
            figures["standard_error"] = self.standard_error
        if self.solution:
            figures |= _attributes(self.solution, "proven exhaustive lower_bound")
            figures["openers"] = [result._asdict() for result in self.solution.openers]
        if self.forced:
            figures["forced"] = self.forced.as_json()
        worst = [_attributes(game, "answer guesses tiles") for game in self.worst]
        return figures | {"worst": worst, "lost": self.lost}

    def __str__(self) -> str:
        error = (
            "" if self.standard_error is None else f" (standard error {self.standard_error:.4f})"
        )
        expected = f"expected {self.expected_guesses:.4f}, " if self.weights else ""
        return (
            f"{self.wins:,} of {self.games:,} won ({percent(self.wins / self.games)}), "
            f"{self.total_guesses:,} guesses, mean {self.mean_guesses:.4f}{error}, "
            f"{expected}opener {capitals(self.opener)}"
        )

    def _repr_html_(self) -> str:
        return draw("evaluation", self, self.solution and proof(self.solution, self))

    @property
    def _turns(self) -> int:
        return self.conditions.turns or MAX_TURNS

    def _length(self, answer: str) -> int:
        guesses = self.strategy[answer]
        return len(guesses) if _is_won(answer, guesses) else self._turns + 1


def evaluate_player(
    player: Player, opener: str | None, games: int | None = None, seed: int | None = None
) -> Evaluation:
    """Plays every answer of the player's game, or on several boards `games` that `seed` draws."""
    game = player.game
    opener = _legal_opener(opener, player, game.answers)
    weights = game.weight_of if game.weights else None
    if game.boards > 1:
        drawn = draw_games(game, DEFAULT_GAMES if games is None else games, seed or 0)
        strategy = player.play_boards(drawn, opener)
        return Evaluation(strategy, player.conditions, weights=weights, drawn=drawn)
    if games is not None or seed is not None:
        raise InputError("games and seed are for several boards; on one, every answer is played")
    played = player.play_all(opener)
    return Evaluation(played.games, player.conditions, played.solution, weights)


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
    turns: int | None = None,
    boards: int | None = None,
    device: Device | DeviceChoice = "cpu",
) -> Game:
    """Plays one game. The arguments are those of `evaluate`.

    Several answers, as `"cigar,rebut"`, are played on as many boards.
    """
    hidden = split_answers(answer)
    if boards not in (None, len(hidden)):
        raise InputError(f"give one answer for each of the {boards} boards, split by commas")
    game = load_game(player, answers, guesses, hard=hard, turns=turns, boards=len(hidden))
    loaded, answer = load_player(player, game, mask, device), ",".join(map(game.word, hidden))
    opener = _legal_opener(opener, loaded, (answer,))
    if game.boards > 1:
        for word in answer.split(","):
            game.require_answer(word)
        return Game(answer, loaded.play_boards([answer], opener)[answer], loaded.conditions)
    return Game(answer, loaded.play(answer, opener), loaded.conditions)


def split_answers(text: str) -> list[str]:
    """One for each board. Commas or spaces split them."""
    return text.replace(",", " ").split() or [text]


def _legal_opener(opener: str | None, player: Player, answers: tuple[str, ...]) -> str | None:
    if opener is None:
        return None
    opener = player.game.legal_opener(opener)
    mask: Mask = "hard" if isinstance(player, NetworkPlayer) else player.game.mask
    if player.game.hard and (fault := mask_fault(opener, answers, mask)):
        if not isinstance(player, NetworkPlayer):
            raise InputError(f"{fault}; force only the first guess")
        warn(f"{fault}; the mask limits only the guesses that the network chooses")
    return opener


def _is_won(answers: str, guesses: Sequence[str]) -> bool:
    if "," not in answers:  # a run's checks ask this of every game, while the GPU waits
        return answers in guesses
    return all(answer in guesses for answer in answers.split(","))


def _attributes(owner: object, names: str) -> dict[str, Any]:
    return {name: getattr(owner, name) for name in names.split()}
