"""The rules of the game, as the solvers and the network play by them.

A board is a sequence of (guess, tiles) rows, such as `WordleGrid.board`, with tiles in either
notation. It may be of any length.
"""

from neurowordle._native import feedback, parse_tiles, tiles_of_pattern, with_overflow
from neurowordle.game.board import Board
from neurowordle.game.rules import (
    candidates,
    hard_mode_guesses,
    is_informative,
    is_legal_in_hard_mode,
    pattern_table,
)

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
