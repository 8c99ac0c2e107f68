"""The worth of a guess when `optimal` has too little time, or when some game must be lost."""

from collections.abc import Sequence
from typing import NamedTuple

from neurowordle import _native
from neurowordle.game.board import Board
from neurowordle.solvers.puzzle import Puzzle

EXACT_TURNS = 3
"""With this many turns left, or fewer, `estimate` gives the result of the best play."""


class Outcome(NamedTuple):
    """The games lost and the guesses used, summed over the candidates, if `word` is played next.

    Each candidate counts as its `weight_of`, so both are whole numbers in a game without weights.
    """

    word: str
    lost: float
    total: float


def estimate(puzzle: Puzzle, board: Board, guesses: Sequence[str]) -> list[Outcome]:
    """Each guess's outcome if `buckets` plays on from it, and guesses a candidate last."""
    rows = _native.estimate(puzzle.lexicon, board, guesses, puzzle.threads)
    return list(map(Outcome._make, rows))


def fewest_losses(
    puzzle: Puzzle, board: Board, guesses: Sequence[str], seconds: float
) -> list[Outcome]:
    """Each guess's outcome under the best play, for as many guesses as time allows.

    With no guesses, it gives the outcome of the best legal guess.
    """
    rows = _native.fewest_losses(puzzle.lexicon, board, guesses, seconds, puzzle.threads)
    return list(map(Outcome._make, rows))
