"""A slip of the finger: the one tile that, if it is changed, leaves the likeliest words."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from neurowordle.assistant.contradictions import why_nothing_fits
from neurowordle.game.board import Board, buckets_of
from neurowordle.game.rules import candidates
from neurowordle.game.spec import GameSpec
from neurowordle.game.spelling import capitals
from neurowordle.system.errors import InputError

MOST_SLIPS = 3
WORDS_NAMED = 3
COLOURS = {"g": "green", "y": "yellow", "b": "grey"}


class Slip(NamedTuple):
    """A tile that may have been mistyped. Rows and positions count from 1."""

    row: int
    position: int
    tile: str
    """What it should have been: `g`, `y` or `b`."""
    guess: str
    tiles: str
    """The whole row, corrected."""
    words: tuple[str, ...]
    """The legal words that then fit, likeliest first."""

    def __str__(self) -> str:
        letter, more = capitals(self.guess[self.position - 1]), len(self.words) - WORDS_NAMED
        words = capitals(", ".join(self.words[:WORDS_NAMED])) + f" and {more:,} more" * (more > 0)
        return (
            f"If tile {self.position} of row {self.row}, the {letter}, is {COLOURS[self.tile]} "
            f"({self.guess}:{self.tiles}), that leaves {words}"
        )


class NoWordFits(InputError):  # noqa: N818
    """No legal word gives these tiles."""

    slips: tuple[Slip, ...] = ()
    """The likeliest corrections of one tile, best first."""


def no_word_fits(board: Board, game: GameSpec, weights: Mapping[str, float]) -> NoWordFits:
    slips = likeliest_slips(board, game, weights)
    error = NoWordFits(". ".join([why_nothing_fits(board, game.guesses), *map(str, slips[:1])]))
    error.slips = slips
    return error


def likeliest_slips(board: Board, game: GameSpec, weights: Mapping[str, float]) -> tuple[Slip, ...]:
    def likelihood(slip: Slip) -> tuple[float, int, int]:
        # Among equals it is the later row, since the earlier ones have had a second look.
        return sum(weights.get(word, 0) for word in slip.words), len(slip.words), slip.row

    return tuple(sorted(_slips(board, game, weights), key=likelihood, reverse=True)[:MOST_SLIPS])


def _slips(board: Board, game: GameSpec, weights: Mapping[str, float]) -> Iterator[Slip]:
    for at, (guess, typed) in enumerate(board):
        fit_other_rows = candidates([*board[:at], *board[at + 1 :]], game.guesses)
        for tiles, words in buckets_of(guess, fit_other_rows).items():
            changed = [place for place, tile in enumerate(tiles) if tile != typed[place]]
            wins_too_soon = words == [guess] and at < len(board) - 1
            if len(changed) == 1 and not wins_too_soon:
                words.sort(key=lambda word: (-weights.get(word, 0), word))
                yield Slip(at + 1, changed[0] + 1, tiles[changed[0]], guess, tiles, tuple(words))
