"""The exact search for the least total of guesses with every game won within six."""

import operator
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, SupportsIndex

from neurowordle import _native
from neurowordle.game.board import Board, GamesByAnswer
from neurowordle.solvers.puzzle import Puzzle, require_time_limit, total_guesses
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError

DEFAULT_OPENERS = 10
DEFAULT_CACHE_MB = 256
MOST_CACHE_MB = 1_000_000


class OpenerResult(NamedTuple):
    word: str
    total: int | None
    """None if no strategy wins every game after this opener."""
    exact: bool
    """If False, `total` is only a lower bound, which was enough to rule the opener out."""


class SearchProgress(NamedTuple):
    seconds: float
    openers_done: int
    openers: int
    best_opener: str | None
    best_total: int | None


@dataclass(frozen=True)
class Solution:
    games: GamesByAnswer
    """The best strategy found. It is empty if it is proven that none wins every game. Only an
    unproven one can lose games."""
    openers: tuple[OpenerResult, ...]
    """The openers whose search finished, in the order given, or else the most promising first."""
    proven: bool
    """The search ran to its end: no strategy that starts with one of `openers` is better."""
    exhaustive: bool
    """It is proven, and over every legal guess, so no strategy at all is better."""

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
    if not 1 <= cache_mb <= MOST_CACHE_MB:
        raise InputError(f"the cache must be from 1 to {MOST_CACHE_MB:,} MB, not {cache_mb}")
    words, most_promising = _read_openers(openers, len(puzzle.guesses))
    started = time.monotonic()

    def relay_progress(
        done: int, count: int, best_opener: str | None, best_total: int | None
    ) -> None:
        if on_progress:
            elapsed = time.monotonic() - started
            on_progress(SearchProgress(elapsed, done, count, best_opener, best_total))

    games, covered, proven, exhaustive, _ = _native.optimal(
        puzzle.lexicon,
        board,
        openers=words,
        most_promising=most_promising,
        prove_each=prove_each,
        seconds=seconds,
        cache_bytes=int(cache_mb * 1e6),
        threads=puzzle.threads,
        on_progress=relay_progress,
    )
    return Solution(dict(games), tuple(map(OpenerResult._make, covered)), proven, exhaustive)


def _read_openers(openers: str | Sequence[str] | int | None, every: int) -> tuple[list[str], int]:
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
    return list(dict.fromkeys(map(_native.parse_word, words))), every
