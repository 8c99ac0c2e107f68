"""What guesses are worth on one board: estimated at once, then made exact while time lasts."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from neurowordle.game.board import ALL_GREEN, Board, buckets_of
from neurowordle.solvers import Heuristic, Puzzle, Solution, optimal
from neurowordle.solvers.outcomes import EXACT_TURNS, estimate, fewest_losses
from neurowordle.solvers.puzzle import require_time_limit

DEFAULT_SECONDS = 0.2
MOST_FOR_QUICK_SEARCH = 800  # candidates; with more, the default time would be spent in vain

# The count of buckets is only a guide, so more guesses are appraised than are shown.
SHORTLIST, SHORTLIST_OF_LARGE_BOARD = 40, 8


@dataclass(frozen=True)
class Suggestion:
    """A guess and the reasons for it. Every candidate counts as equally likely."""

    word: str
    expected_guesses: float
    """The guesses still needed, this one included, with the best play. A loss costs one more."""
    win_chance: float
    """The chance to win in the turns that remain."""
    exact: bool
    """If False, the two figures above come from a good strategy that may not be the best."""
    buckets: int
    """How many different patterns of tiles it can get."""
    worst_case: int
    """The most words that it can leave."""
    is_candidate: bool
    score: float | None = None
    """The adviser's own score for the word, if the adviser is a network or a heuristic."""


class _Cost(NamedTuple):
    """The guesses used and the games lost after a guess, summed over the candidates."""

    total: int
    lost: int
    exact: bool
    must_lose: bool = False
    """Some game is lost even with the best play, and not just with the estimate's."""

    def rank(self) -> tuple[int, int]:
        """Lower is better. As for `optimal`, winning every game comes before saving guesses."""
        return self.lost * (self.exact or self.must_lose), self.total


class Appraiser:
    """The board must have a turn left. `seconds` limits the exact search, over all calls."""

    def __init__(
        self, puzzle: Puzzle, board: Board, remaining: Sequence[str], seconds: float | None
    ) -> None:
        require_time_limit(seconds)
        self.puzzle, self.board, self.remaining = puzzle, board, remaining
        self.turns = puzzle.game.turns - len(board)
        self.is_large = len(remaining) > MOST_FOR_QUICK_SEARCH
        self.deadline = time.monotonic() + (seconds or (0 if self.is_large else DEFAULT_SECONDS))
        self.proven = False
        """Set by `best`: whether it is proven that no legal guess beats its first."""
        self._costs: dict[str, _Cost] = {}

    def appraise(self, words: Sequence[str]) -> list[Suggestion]:
        self._add_costs(words)
        self._refine_losing_guesses(words)
        return [self._suggestion(word) for word in words]

    def best(self, top: int, also: Sequence[str] = ()) -> list[Suggestion]:
        """The best guesses that were found, of a shortlist that includes `also`."""
        length = max(top, SHORTLIST_OF_LARGE_BOARD if self.is_large else SHORTLIST)
        self._add_costs([*also, *self._shortlist(length)])
        self.proven = self._is_best_proven()
        self._refine_losing_guesses(also)
        if any(self._costs[word].must_lose for word in self._leaders(top)):
            self._refine_losing_guesses(self._leaders(len(self._costs)))
        leaders = map(self._suggestion, self._leaders(top))
        return sorted(leaders, key=self._sort_key)[:top]

    def _leaders(self, top: int) -> list[str]:
        """The `top` best words in order, and any that tie with the last of them."""
        ranks = sorted((cost.rank(), word) for word, cost in self._costs.items())
        cut, _ = ranks[:top][-1]
        return [word for rank, word in ranks if rank <= cut]

    def _sort_key(self, guess: Suggestion) -> tuple[tuple[int, int], bool, int, int, str]:
        rank = self._costs[guess.word].rank()
        return rank, not guess.is_candidate, guess.worst_case, -guess.buckets, guess.word

    def _shortlist(self, length: int) -> Sequence[str]:
        if self.turns == 1 or len(self.remaining) <= 2:
            return self.remaining[:length]
        ranking = Heuristic("buckets", self.puzzle).rank(self.board, length)
        useful = [guess.word for guess in ranking if guess.score > 1]
        # Someone who wants to try for the win should see what that costs.
        return [*useful, *self.remaining] if len(self.remaining) <= length else useful

    def _add_costs(self, words: Iterable[str]) -> None:
        new = [word for word in dict.fromkeys(words) if word not in self._costs]
        if not new:
            return
        for word, lost, total in estimate(self.puzzle, self.board, new):
            self._costs[word] = _Cost(total, lost, exact=self.turns <= EXACT_TURNS)
        if self.turns > EXACT_TURNS:
            self._search_sure_win(sorted(new, key=lambda word: self._costs[word].total))

    def _is_best_proven(self) -> bool:
        if self.turns <= 2 or len(self.remaining) <= 2:
            return True  # the best is a candidate or has the most buckets, so it is shortlisted
        solution = self._search_sure_win(None)
        if not (solution and solution.exhaustive):
            return False
        return bool(solution.opener) or self._search_fewest_losses(())

    def _search_sure_win(self, words: Sequence[str] | None) -> Solution | None:
        """Exact totals, with every game won, for these words or else for the best legal guess."""
        seconds = self.deadline - time.monotonic()
        if seconds <= 0:
            return None
        solution = optimal(
            self.puzzle, self.board, openers=words, prove_each=bool(words), seconds=seconds
        )
        for word, total, exact in solution.openers:
            if total is None and word in self._costs:
                self._costs[word] = self._costs[word]._replace(must_lose=True)
            # Which of the beaten guesses get an exact total depends on the threads.
            elif total and exact and (words or word == solution.opener):
                self._costs[word] = _Cost(total, lost=0, exact=True)
        return solution

    def _refine_losing_guesses(self, words: Iterable[str]) -> None:
        """Exact costs for those words after which some game must be lost."""
        costs = self._costs
        if losing := [word for word in words if costs[word].must_lose and not costs[word].exact]:
            self._search_fewest_losses(losing)

    def _search_fewest_losses(self, words: Sequence[str]) -> bool:
        seconds = self.deadline - time.monotonic()
        found = fewest_losses(self.puzzle, self.board, words, seconds) if seconds > 0 else []
        for word, lost, total in found:
            self._costs[word] = _Cost(total, lost, exact=True, must_lose=True)
        return bool(found)

    def _suggestion(self, word: str) -> Suggestion:
        total, lost, exact, _ = self._costs[word]
        count, buckets = len(self.remaining), buckets_of(word, self.remaining)
        is_candidate = bool(buckets.pop(ALL_GREEN, None))
        return Suggestion(
            word,
            expected_guesses=total / count,
            win_chance=1 - lost / count,
            exact=exact,
            buckets=len(buckets) + is_candidate,
            worst_case=max(map(len, buckets.values()), default=0),
            is_candidate=is_candidate,
        )
