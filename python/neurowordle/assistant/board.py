"""A person's board: reading it, checking it, and finding the words that remain."""

from collections.abc import Iterable

from neurowordle._native import MAX_TURNS, parse_word
from neurowordle.assistant.contradictions import why_nothing_fits
from neurowordle.game.notation import are_tiles, read_tiles, rows_of, split_row
from neurowordle.game.rules import Board, candidates
from neurowordle.players.base import GameRules
from neurowordle.system.errors import InputError

WON = "ggggg"

BoardSource = str | Iterable[str | tuple[str, str]]
"""Rows such as `"crane:bbybg"` or `("crane", "bbybg")`, or one string of rows."""


def read_board(source: BoardSource, rules: GameRules) -> Board:
    """The rows with tiles in `g y b`. One that the game would not allow is refused by number."""
    board: Board = ()
    rows = rows_of([source] if isinstance(source, str) else source)
    for number, row in enumerate(rows, start=1):
        guess, tiles = split_row(row) if isinstance(row, str) else row
        try:
            if not guess or are_tiles(guess):
                raise InputError("the guess comes before its tiles, as in crane:bbybg")
            word = next_guess(guess, board, rules)
            if not tiles:
                raise InputError(f"it has no tiles; write it as {word}:bbybg")
            board = (*board, (word, read_tiles(tiles)))
        except InputError as error:
            typed = row if isinstance(row, str) else f"{guess}:{tiles}"
            raise InputError(f"row {number} ({typed}): {error}") from None
    return board


def next_guess(guess: str, board: Board, rules: GameRules) -> str:
    """The guess in lower case, if the game would take it."""
    word = parse_word(guess)
    if is_won(board):
        raise InputError(f"the game was won in row {len(board)}")
    if len(board) == MAX_TURNS:
        raise InputError("a game has only six rows")
    return rules.require_legal(word, board)


def is_won(board: Board) -> bool:
    return bool(board) and board[-1][1] == WON


def is_over(board: Board) -> bool:
    return is_won(board) or len(board) == MAX_TURNS


def words_left(board: Board, rules: GameRules) -> tuple[tuple[str, ...], bool]:
    """The answers that fit, or else the legal words that do; and whether it came to that."""
    if listed := candidates(board, rules.answers):
        return tuple(sorted(listed)), False
    if legal := candidates(board, rules.guesses):
        return tuple(sorted(legal)), True
    raise InputError(why_nothing_fits(board, rules.legal))
