"""What guesses lead to where `optimal` can't say: with too little time, or no sure win."""

from collections.abc import Sequence
from typing import NamedTuple

from neurowordle import _native
from neurowordle.game.rules import Board
from neurowordle.solvers.puzzle import Puzzle

EXACT_TURNS = 3
"""With so few turns left, no play after the guess beats the estimate."""


class Outcome(NamedTuple):
    """Of all the candidates' games after a guess."""

    word: str
    lost: int
    total: int


def estimate(puzzle: Puzzle, board: Board, guesses: Sequence[str]) -> list[Outcome]:
    """If `buckets` plays on, with a candidate in the last row."""
    rows = _native.estimate(puzzle.lexicon, board, guesses, puzzle.threads)
    return list(map(Outcome._make, rows))


def fewest_losses(
    puzzle: Puzzle, board: Board, guesses: Sequence[str], seconds: float
) -> list[Outcome]:
    """With the best play, for the guesses that time allows; or, of none, for the best of all."""
    rows = _native.fewest_losses(puzzle.lexicon, board, guesses, seconds, puzzle.threads)
    return list(map(Outcome._make, rows))
