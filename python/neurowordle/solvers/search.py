"""The exact search for the least total of guesses with every game won in the turns given."""

import operator
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, SupportsIndex

from neurowordle import _native
from neurowordle.game.board import Board, GamesByAnswer
from neurowordle.game.rules import folded_board
from neurowordle.game.spec import GameSpec
from neurowordle.solvers.puzzle import (
    Puzzle,
    require_one_board,
    require_time_limit,
    total_guesses,
    weighted_total,
)
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError

DEFAULT_OPENERS = 10
DEFAULT_CACHE_MB = 256
MOST_CACHE_MB = 1_000_000


class OpenerResult(NamedTuple):
    """What the exact search found for one first guess."""

    word: str
    total: float | None
    """None if no strategy wins every game after this opener. It is a whole number, unless the
    answers have weights: then each game counts as its answer's weight over the mean weight."""
    exact: bool
    """If False, `total` is only a lower bound, which was enough to rule the opener out."""


class SearchProgress(NamedTuple):
    """Where the exact search stands. Its `on_progress` gets one."""

    seconds: float
    openers_done: int
    openers: int
    best_opener: str | None
    best_total: float | None


@dataclass(frozen=True)
class Solution:
    """What `optimal` found, and how much of it is proven."""

    games: GamesByAnswer
    """The best strategy found. It is empty if it is proven that none wins every game. Only an
    unproven one can lose games."""
    openers: tuple[OpenerResult, ...]
    """The openers whose search finished, in the order given, or else the most promising first."""
    proven: bool
    """The search ran to its end: no strategy that starts with one of `openers` is better."""
    exhaustive: bool
    """It is proven, and over every legal guess, so no strategy at all is better."""
    lower_bound: float | None = None
    """No strategy that starts with one of the openers asked for, and wins every game, has a lower
    total, counted as in `OpenerResult`. None if there is no such strategy."""
    expected_guesses: float | None = None
    """The mean of the guesses that follow the board, with each answer counted by its weight."""

    @property
    def opener(self) -> str | None:
        return next((guesses[0] for guesses in self.games.values()), None)

    @property
    def total(self) -> int | None:
        """The guesses that follow the board, summed over the answers that fit it."""
        return total_guesses(self.games) if self.games else None


@checked
def optimal(
    puzzle: Puzzle,
    board: Board = (),
    *,
    openers: str | Sequence[str] | int | None = DEFAULT_OPENERS,
    prove_each: bool = False,
    seconds: float | None = None,
    cache_mb: int = DEFAULT_CACHE_MB,
    on_progress: Callable[[SearchProgress], None] | None = None,
) -> Solution:
    """The best strategy from a board, in the turns that remain.

    `openers` are the next guesses to try: one word, several, a count of the most promising, or None
    for every guess. A tie goes to the first. With `prove_each`, each gets its exact total even
    if it can't be the best. After `seconds` the best tree so far is returned, unproven.
    `on_progress` is called ten times a second and at the end, on the calling thread.
    """
    require_time_limit(seconds)
    require_one_board(puzzle.game, "the exact search")
    words, most_promising = read_openers(openers, puzzle.game)
    started = time.monotonic()

    def relay_progress(
        done: int, count: int, best_opener: str | None, best_total: float | None
    ) -> None:
        if on_progress:
            elapsed = time.monotonic() - started
            on_progress(SearchProgress(elapsed, done, count, best_opener, best_total))

    pairs, covered, proven, exhaustive, lower_bound = _native.optimal(
        puzzle.lexicon,
        folded_board(board),
        openers=words,
        most_promising=most_promising,
        prove_each=prove_each,
        seconds=seconds,
        cache_bytes=cache_bytes(cache_mb),
        threads=puzzle.threads,
        on_progress=relay_progress,
    )
    games, results = dict(sorted(pairs)), tuple(map(OpenerResult._make, covered))
    expected = expected_guesses(games, puzzle.game)
    return Solution(games, results, proven, exhaustive, lower_bound, expected)


def expected_guesses(games: GamesByAnswer, game: GameSpec) -> float | None:
    """None if there is no game, or none of any weight."""
    weight = sum(game.weight_of[answer] for answer in games)
    return weighted_total(games, game) / weight if weight else None


def cache_bytes(cache_mb: int) -> int:
    if not 1 <= cache_mb <= MOST_CACHE_MB:
        raise InputError(f"the cache must be from 1 to {MOST_CACHE_MB:,} MB, not {cache_mb}")
    return int(cache_mb * 1e6)


def read_openers(
    openers: str | Sequence[str] | int | None, game: GameSpec
) -> tuple[list[str], int]:
    """The words, or else none and how many of the most promising to take."""
    every = len(game.guesses)
    if openers is None:
        return [], every
    if isinstance(openers, SupportsIndex):
        openers = operator.index(openers)
        if openers < 1:
            raise InputError(f"there must be at least one opener, not {openers}")
        return [], min(openers, every)
    words = [openers] if isinstance(openers, str) else openers
    if not words:
        raise InputError("there must be at least one opener, but the list is empty")
    return list(dict.fromkeys(map(game.word, words))), every
