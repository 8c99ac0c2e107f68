"""The rules of the game, as the solvers and the network play by them.

A board is a sequence of (guess, tiles) rows, such as `WordleGrid.board`, with tiles in any
notation. It may be of any length.
"""

from neurowordle import _native
from neurowordle.game.board import Board
from neurowordle.game.rules import (
    candidates,
    feedback,
    hard_mode_guesses,
    is_informative,
    is_legal_in_hard_mode,
    pattern_table,
    with_overflow,
)
from neurowordle.system.arguments import checked_native

__all__ = [
    "Board",
    "candidates",
    "feedback",
    "hard_mode_guesses",
    "is_informative",
    "is_legal_in_hard_mode",
    "parse_tiles",
    "pattern_table",
    "tiles_of_pattern",
    "with_overflow",
]

parse_tiles = checked_native(_native.parse_tiles, __name__)
tiles_of_pattern = checked_native(_native.tiles_of_pattern, __name__)
