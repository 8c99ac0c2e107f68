"""Boards and their rows, as people type or paste them."""

import re
from collections.abc import Iterable

from neurowordle import _native
from neurowordle.game.board import Board
from neurowordle.game.spec import GameSpec
from neurowordle.system.errors import InputError

BoardSource = str | Iterable[str | tuple[str, str]]
"""Rows such as `"crane:bbybg"` or `("crane", "bbybg")`, or one string of rows."""

_SQUARES = "🟩🟧🟨🟦⬛⬜"
_INVISIBLE = re.compile("[\u200b\ufe0e\ufe0f\ufeff]")  # phones and chat programs add these
_PIECE = re.compile(r"[^\s,;]+")
_ROW = re.compile(rf"([^\s:={_SQUARES}]*)[\s:=]*(.*)", re.DOTALL)


def read_board(source: BoardSource, game: GameSpec) -> Board:
    """The rows, with tiles as `g y b`. A row that the game would not allow is refused by number."""
    board: Board = ()
    for number, row in enumerate(_rows_of([source] if isinstance(source, str) else source), 1):
        guess, tiles = split_row(row) if isinstance(row, str) else row
        try:
            if not guess or are_tiles(guess):
                raise InputError("the guess comes before its tiles, as in crane:bbybg")
            word = game.next_guess(guess, board)
            if not tiles:
                raise InputError(f"it has no tiles; write it as {word}:bbybg")
            board = (*board, (word, read_tiles(tiles)))
        except InputError as error:
            typed = row if isinstance(row, str) else f"{guess}:{tiles}"
            raise InputError(f"row {number} ({typed}): {error}") from None
    return board


def read_tiles(text: str, length: int = 5) -> str:
    """Tiles as `g y b`, from that, `M o _ .`, `2 1 0` or pasted squares, in either case."""
    return _native.read_tiles(text.encode(errors="backslashreplace"), length)


def are_tiles(text: str) -> bool:
    try:
        return bool(read_tiles(text))
    except InputError:
        return False


def _rows_of(texts: Iterable[str | tuple[str, str]]) -> list[str | tuple[str, str]]:
    """One item a row, however the text came: a shell may split one row, or pass several as one."""
    rows: list[str | tuple[str, str]] = []
    for text in texts:
        if not isinstance(text, str):
            rows.append(text)
            continue
        for piece in _PIECE.findall(_INVISIBLE.sub("", text)):
            if rows and isinstance(rows[-1], str) and _belongs_to_row(rows[-1], piece):
                rows[-1] += f" {piece}"
            else:
                rows.append(piece)
    return rows


def _belongs_to_row(row: str, piece: str) -> bool:
    """Whether the piece is the row's tiles, or one of them."""
    is_whole_row = all(split_row(piece))
    lacks_tiles = not split_row(row)[1]
    return not is_whole_row and (lacks_tiles or len(piece) == 1)


def split_row(row: str) -> tuple[str, str]:
    """The guess and the tiles of `crane:bbybg` or `crane bbybg`, unchecked. Either may be empty."""
    match = _ROW.fullmatch(row)
    assert match
    return match[1], match[2]
