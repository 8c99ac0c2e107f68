"""Share text: the header and the rows of squares that players post when a game is over."""

import re
from typing import NamedTuple

from neurowordle.game.board import Board, is_won

SQUARES = "🟩🟧🟨🟦⬛⬜"

_USUAL = str.maketrans("gyb", "🟩🟨⬛")
_HIGH_CONTRAST = str.maketrans("gyb", "🟧🟦⬛")
_SQUARE_BY_COLOUR = dict(
    zip(("green", "orange", "yellow", "blue", "black", "white"), SQUARES, strict=True)
)
# As chat programs spell the squares, such as :green_square: and :black_large_square:.
_CHAT_CODE = re.compile(
    rf":?(?:large[_-])?({'|'.join(_SQUARE_BY_COLOUR)})(?:[_-]large)?[_-]square:?", re.IGNORECASE
)
# Such as "Wordle 1,502 3/6*". Each country writes the puzzle's number in its own way.
_HEADER = re.compile(
    r"[#*]*(?:neuro)?wordle(?:\W{0,3}[a-z]{2}\b)?[^a-z/]{0,30}?(?<!\d)(\d\d?|x)/\d\d?(\\?\*(?!\*))?\**",
    re.IGNORECASE,
)
# Links, tags and WordleBot's scores; then the marks of spoilers, quotations and code.
_TRIMMINGS = re.compile(
    r"https?://\S+|#\w+|wordlebot\b|\b(?:skill|luck) \d+/\d+|\|\||>!?|!<|[`\"“”]", re.IGNORECASE
)
_INVISIBLE = re.compile("[\u200b\ufe0e\ufe0f\ufeff]")  # phones and chat programs add these


class Pasted(NamedTuple):
    text: str
    """The guesses and the tiles alone, with squares for chat codes."""
    has_header: bool
    hard: bool
    """The header has hard mode's star."""


def read_share_text(text: str) -> Pasted:
    """Takes out what a share adds to its rows. Any other text passes through."""
    text = _INVISIBLE.sub("", text)
    text = _CHAT_CODE.sub(lambda code: _SQUARE_BY_COLOUR[code[1].lower()], text)
    header = _HEADER.search(text)
    if header:
        text = f"{text[: header.start()]} {text[header.end() :]}"
    return Pasted(_TRIMMINGS.sub(" ", text), bool(header), bool(header and header[2]))


def share_text(board: Board, hard: bool, turns: int = 6, high_contrast: bool = False) -> str:
    """A game without its words. A game that was not won scores X."""
    header = f"Wordle {len(board) if is_won(board) else 'X'}/{turns}{'*' * hard}"
    squares = _HIGH_CONTRAST if high_contrast else _USUAL
    return "\n".join([header, "", *(tiles.translate(squares) for _, tiles in board)])
