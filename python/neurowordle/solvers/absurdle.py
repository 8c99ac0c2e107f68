"""Absurdle: Wordle against an adversary, who picks no answer and keeps as many as possible."""

from collections.abc import Iterable
from typing import NamedTuple

from neurowordle import _native
from neurowordle.game.board import Board
from neurowordle.game.rules import candidates, folded_board, folded_words
from neurowordle.game.spelling import fold
from neurowordle.solvers.puzzle import Puzzle, require_time_limit
from neurowordle.system.arguments import checked


class Reply(NamedTuple):
    """The tiles that Absurdle's adversary shows, and the answers that still fit them."""

    tiles: str
    remaining: tuple[str, ...]


class AbsurdleWin(NamedTuple):
    """The guesses that beat Absurdle's adversary."""

    guesses: tuple[str, ...]
    proven: bool
    """Whether the search proved that no win is shorter."""


@checked
def adversary_reply(guess: str, remaining: Iterable[str]) -> Reply:
    """The largest bucket and its tiles. They are all green only if the guess is all that remains.

    Ties go to the fewest greens, then to the fewest yellows, then to the lowest pattern read from
    the left with grey < yellow < green.
    """
    words = folded_words(remaining)
    tiles = _native.adversary_reply(fold(guess), words)
    return Reply(tiles, candidates([(guess, tiles)], words))


@checked
def shortest_absurdle_win(
    puzzle: Puzzle, board: Board = (), *, seconds: float | None = None
) -> AbsurdleWin:
    """The fewest further guesses that beat the adversary, or the fewest found within `seconds`."""
    require_time_limit(seconds)
    lexicon, rows = puzzle.game.unweighted.lexicon, folded_board(board)
    return AbsurdleWin(*_native.shortest_absurdle_win(lexicon, rows, seconds, puzzle.threads))
