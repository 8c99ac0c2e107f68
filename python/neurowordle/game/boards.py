"""Several boards at once. Each has its own answer, and each guess goes to every unsolved one."""

import re
from collections.abc import Iterable, Sequence

from neurowordle.game.board import Board, board_of, is_won
from neurowordle.game.notation import read_tiles
from neurowordle.game.spec import GameSpec
from neurowordle.game.spelling import capitals
from neurowordle.system.errors import InputError

SOLVED = "-"
"""Stands for the tiles of a board that an earlier row has solved."""

_SEPARATORS = re.compile(r"[\s,;:=]+")
_BEFORE_ROW = re.compile(r"[\s,;]+(?=[^\s,;:=]+\s*[:=])")


def boards_of(guesses: Sequence[str], answers: Iterable[str]) -> tuple[Board, ...]:
    """Each answer's board. It ends with the row that solves it."""
    return tuple(
        board_of(guesses[: guesses.index(answer) + 1] if answer in guesses else guesses, answer)
        for answer in answers
    )


def rows_of(boards: Sequence[Board]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Each guess with its tiles on every board."""
    longest: Board = max(boards, key=len)
    return tuple(
        (guess, tuple(board[turn][1] if turn < len(board) else SOLVED for board in boards))
        for turn, (guess, _) in enumerate(longest)
    )


def format_boards(boards: Sequence[Board]) -> str:
    """Such as `CRANE:bbybg,ggggg SLOTH:gbbbb,-`, which `read_boards` reads."""
    return " ".join(f"{capitals(guess)}:{','.join(tiles)}" for guess, tiles in rows_of(boards))


def read_boards(source: str | Iterable[str | tuple[str, str]], game: GameSpec) -> tuple[Board, ...]:
    """One board for each of the game's, from rows such as `crane:bbybg,-`."""
    boards: tuple[Board, ...] = ((),) * game.boards
    for number, row in enumerate(_split_rows(source, game.boards), start=1):
        try:
            boards = _with_row(boards, row, game)
        except InputError as error:
            raise InputError(f"row {number} ({row[0]}:{','.join(row[1:])}): {error}") from None
    return boards


def _split_rows(source: str | Iterable[str | tuple[str, str]], boards: int) -> list[list[str]]:
    """A colon marks each row's guess. Without any, the rows are told apart by counting."""
    items = [source] if isinstance(source, str) else source
    text = " ".join(item if isinstance(item, str) else ":".join(item) for item in items)
    rows = [list(filter(None, _SEPARATORS.split(row))) for row in _BEFORE_ROW.split(text)]
    if not re.search("[:=]", text):
        rows = [rows[0][at : at + boards + 1] for at in range(0, len(rows[0]), boards + 1)]
    return list(filter(None, rows))


def _with_row(boards: tuple[Board, ...], row: list[str], game: GameSpec) -> tuple[Board, ...]:
    unsolved = [board for board in boards if not is_won(board)]
    word = game.next_guess(row[0], unsolved[0] if unsolved else max(boards, key=len))
    if len(row) != len(boards) + 1:
        raise InputError(
            f"it needs tiles for each of the {len(boards)} boards, split by commas, "
            f"with {SOLVED} for a solved one"
        )
    added: list[Board] = []
    for number, (board, tiles) in enumerate(zip(boards, row[1:], strict=True), start=1):
        if is_won(board) and tiles != SOLVED:
            raise InputError(
                f"board {number} was solved in row {len(board)}; write {SOLVED} for it"
            )
        if tiles == SOLVED and not is_won(board):
            raise InputError(f"board {number} is not solved yet, so it needs its tiles")
        added.append(board if is_won(board) else (*board, (word, read_tiles(tiles, game.length))))
    return tuple(added)
