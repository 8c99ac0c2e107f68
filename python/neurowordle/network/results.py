"""What an evaluation of a population gives back. Every array has a row for each genome."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurowordle._native import MAX_TURNS
from neurowordle.system.errors import InputError


@dataclass(frozen=True)
class Games:
    """Every move of every game, forced ones included. The first two axes are [genomes, games]."""

    guesses: NDArray[np.uint8]
    """How many the game took; 7 if it was lost or stopped."""
    actions: NDArray[np.int16]
    """Each of six turns' action; -1 for no move, and -2 for a forced word outside the actions."""
    patterns: NDArray[np.uint8]
    """Each turn's tiles: the sum of 3**position times 0 (green), 1 (yellow) or 2 (grey)."""


@dataclass(frozen=True)
class ByTurn:
    """Figures of the guesses that the network chose, as [genomes, 6]. Column 0 is the first row.

    Forced guesses count nowhere here.
    """

    games: NDArray[np.int32]
    """Games in which the network chose this guess."""
    wins: NDArray[np.int32]
    """Those of the games that the guess won."""
    boards: NDArray[np.int32]
    """Distinct boards of those games, before the guess."""
    boards_after: NDArray[np.int32]
    """Distinct boards after the guess, of the games that it did not win."""
    inconsistent: NDArray[np.int32]
    """Games whose guess could not be the answer, since it did not fit the clues on the board."""
    log_rank: NDArray[np.float32]
    """log(1 + allowed actions above the answer), summed over the misses. 0 in the first row."""

    @property
    def unsplit(self) -> NDArray[np.int32]:
        """`games - wins - boards_after`: 0 if the guess leaves every game a board of its own."""
        return self.games - self.wins - self.boards_after


def _no_rows() -> NDArray[np.int32]:
    return np.zeros((0, MAX_TURNS), np.int32)


@dataclass(frozen=True)
class Results:
    """Raw figures of an evaluation, one row for each genome. Forced guesses count as guesses."""

    histogram: NDArray[np.int32]
    """Games won in 1 to 6 guesses, then games lost or stopped."""
    wins: NDArray[np.int32]
    total_guesses: NDArray[np.int32]
    """A lost or stopped game counts as 7."""
    boards: NDArray[np.int32]
    """The sum of `boards_by_turn`."""
    opener: NDArray[np.int32]
    """The guess on the empty board, as in `Games.actions`, even if no game starts there."""
    log_answers_left: NDArray[np.float32]
    """With `shaping`: log(answers that the opener leaves), summed over games with no start."""
    log_rank: NDArray[np.float32]
    """With `shaping`: log(1 + allowed actions above the answer), summed over the network's own
    misses after the first row."""
    finite: NDArray[np.bool_]
    """False if a weight or an activation was not finite. Such a genome loses every game."""
    games: Games | None
    boards_by_turn: NDArray[np.int32] = field(default_factory=_no_rows)
    """Distinct boards that called for each of the six guesses, those of stopped games included."""
    stopped: NDArray[np.int32] = field(default_factory=_no_rows)
    """Unwon games that `depth` or `own_turns` stopped after each guess. None stop after six."""
    by_turn: ByTurn | None = None
    has_shaping: bool = True
    """False if `log_answers_left` and `log_rank` were not asked for, and so are zeros."""

    def part(self, rows: slice | ArrayLike) -> "Results":
        """The results of some genomes, by a slice, indices or a mask."""
        index = rows if isinstance(rows, slice) else np.atleast_1d(rows)
        part: Results = _merge([self], lambda arrays: arrays[0][index])
        return part

    @staticmethod
    def join(parts: Sequence["Results"]) -> "Results":
        """The genomes of several evaluations with the same options, one after another."""
        options = {(part.games is None, part.by_turn is None, part.has_shaping) for part in parts}
        if len(options) != 1:
            raise InputError(
                "join needs one or more results, alike in keep_games, by_turn and shaping"
            )
        whole: Results = _merge(parts, np.concatenate)
        return whole


def _merge(parts: Sequence[Any], merge_arrays: Callable[[Sequence[Any]], Any]) -> Any:
    """One value like the parts, in which each array is merged from theirs."""
    first = parts[0]
    if not is_dataclass(first):
        return merge_arrays(parts) if isinstance(first, np.ndarray) else first
    columns = ([getattr(part, column.name) for part in parts] for column in fields(first))
    return parts[0].__class__(*(_merge(column, merge_arrays) for column in columns))
