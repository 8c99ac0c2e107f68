"""Boards and their rows, as people type or paste them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import NamedTuple

from neurowordle import _native
from neurowordle.game.board import Board
from neurowordle.game.share import SQUARES, read_share_text
from neurowordle.game.spec import GameSpec
from neurowordle.game.spelling import fold
from neurowordle.system.errors import InputError

BoardSource = str | Iterable[str | tuple[str, str]]
"""Rows such as `"crane:bbybg"` or `("crane", "bbybg")`, one string of rows, or share text with
its guesses."""

_TILE_SYMBOLS = frozenset("gybxmo_.-210" + SQUARES)


class TypedRow(NamedTuple):
    """A row before it is checked. The guess or the tiles may be empty."""

    guess: str
    tiles: str
    text: str
    """How a message quotes it."""

    def refusal(self, number: int, error: InputError) -> InputError:
        return InputError(f"row {number} ({self.text}): {error}")


class TypedBoard(NamedTuple):
    rows: tuple[TypedRow, ...]
    hard: bool
    """It came with share text that has hard mode's star."""


@dataclass
class _Piece:
    """A guess, or one row of tiles, as a span of the text."""

    start: int
    end: int
    is_tiles: bool


def split_rows(source: BoardSource, game: GameSpec, needs_tiles: bool = True) -> TypedBoard:
    """One item a row, however the text came: a shell may split one row, or pass several as one.

    A legal word may look like tiles, as MOM and 10211 do. After a guess it is taken for its tiles,
    if a row `needs_tiles` or a colon joins the two.
    """
    rows: list[TypedRow] = []
    hard = False
    items = [source] if isinstance(source, str) else source
    for is_text, group in groupby(items, key=lambda item: isinstance(item, str)):
        if is_text:
            pasted = read_share_text(" ".join(map(str, group)))
            rows += _rows_in(pasted.text, game, needs_tiles)
            hard |= pasted.hard
        else:
            rows += [TypedRow(row[0], row[1], f"{row[0]}:{row[1]}") for row in group]
    return TypedBoard(tuple(rows), hard)


def read_board(rows: Sequence[TypedRow], game: GameSpec) -> Board:
    """The rows, with tiles as `g y b`. A row that the game would not allow is refused by number."""
    board: Board = ()
    for number, row in enumerate(rows, start=1):
        try:
            word = game.next_guess(require_guess(row), board)
            if not row.tiles:
                raise InputError(f"it has no tiles; write it as {word}:{example_tiles(len(word))}")
            board = (*board, (word, read_tiles(row.tiles, len(word))))
        except InputError as error:
            raise row.refusal(number, error) from None
    return board


def require_guess(row: TypedRow) -> str:
    if not row.guess:
        raise InputError("it has tiles but no guess; give the guess of each row too")
    return row.guess


def read_tiles(text: str, length: int = 5) -> str:
    """Tiles as `g y b`, from that, `M o _ .`, `2 1 0`, squares or chat codes, in either case."""
    symbols = read_share_text(text).text
    return _native.read_tiles(symbols.encode(errors="backslashreplace"), length)


def are_tiles(text: str, length: int = 5) -> bool:
    try:
        return bool(read_tiles(text, length))
    except InputError:
        return False


def example_tiles(length: int) -> str:
    return "bbybg"[-length:].rjust(length, "b")


def _rows_in(text: str, game: GameSpec, needs_tiles: bool) -> Iterator[TypedRow]:
    for pair in _paired(_pieces_of(text, game, needs_tiles)):
        guess, tiles = (text[piece.start : piece.end] if piece else "" for piece in pair)
        spans = [at for piece in pair if piece for at in (piece.start, piece.end)]
        typed = text[min(spans) : max(spans)]
        is_side_by_side = len(typed) <= len(guess) + len(tiles) + 3
        yield TypedRow(guess, tiles, typed if is_side_by_side else f"{guess}:{tiles}")


def _pieces_of(text: str, game: GameSpec, needs_tiles: bool) -> list[_Piece]:
    length = game.length
    awaits_tiles = needs_tiles and not any(square in text for square in SQUARES)
    # Rows of squares may have lost the line breaks between them.
    whole_row = rf"[{SQUARES}]{{{length}}}(?=(?:[{SQUARES}]{{{length}}}){{1,30}}(?![{SQUARES}]))"
    pieces: list[_Piece] = []
    symbols = 0  # in the last piece
    for token in re.finditer(rf"{whole_row}|[{SQUARES}]+|[^\s,;:={SQUARES}]+", text):
        follows_tiles = bool(pieces) and pieces[-1].is_tiles
        if len(token[0]) == 1 and follows_tiles and symbols < length:  # as in "y g b b b"
            pieces[-1].end, symbols = token.end(), symbols + 1
            continue
        word = fold(token[0])
        if word in game.legal:
            is_joined = text[token.start() - 1] in ":="
            follows_guess = bool(pieces) and not follows_tiles
            is_tiles = follows_guess and (is_joined or awaits_tiles) and are_tiles(word, length)
        else:  # mistyped tiles are refused as tiles, and a mistyped word as a word
            is_tiles = 4 * sum(symbol in _TILE_SYMBOLS for symbol in word) > 3 * len(word)
        pieces.append(_Piece(token.start(), token.end(), is_tiles))
        symbols = len(word)
    return pieces


def _paired(pieces: Sequence[_Piece]) -> list[tuple[_Piece | None, _Piece | None]]:
    """Each guess with its tiles, which may come before it, after it, or in a block of their own."""
    guesses = [piece for piece in pieces if not piece.is_tiles]
    tiles = [piece for piece in pieces if piece.is_tiles]
    runs = sum(1 for _ in groupby(piece.is_tiles for piece in pieces))
    if len(guesses) == len(tiles) or (len(tiles) > 1 and runs <= 2):
        return list(zip_longest(guesses, tiles))
    # Some row lacks a part, so tiles go with the guess beside them, on the side of the first row's.
    pairs: list[tuple[_Piece | None, _Piece | None]] = []
    tiles_lead = pieces[0].is_tiles
    for piece in pieces:
        if piece.is_tiles == tiles_lead or not pairs or all(pairs[-1]):
            pairs.append((None, None))
        pairs[-1] = (pairs[-1][0], piece) if piece.is_tiles else (piece, pairs[-1][1])
    return pairs
