"""Alex Selby's trees: a game a line, with words and tiles in turn, as in `salet BBBYB1 ...`.

The number after the tiles is the row. A line leaves blank what it shares with the line above.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from neurowordle.game.text_files import MOST_HEADINGS, Line, Row, quoted, split_into_entries
from neurowordle.game.word_files import headings
from neurowordle.players.strategy_formats.tree import LONGEST_GAME, Node, checked_games
from neurowordle.system.errors import InputError

_TILES = re.compile(r"([BYG]{3,12})([1-9]\d{0,2})", re.IGNORECASE)


def is_tree(lines: Sequence[Line]) -> bool:
    return any(map(_is_of_tree, split_into_entries(lines[: MOST_HEADINGS + 1])))


def read(path: Path, lines: Sequence[Line]) -> list[Row]:
    """The rows' numbers say what a line shares, so it does not matter if its indent was lost."""
    rows = split_into_entries(lines)
    start = next(at for at, row in enumerate(rows) if _is_of_tree(row))
    for title in rows[:start]:
        headings.announce(path, title)
    boards: list[tuple[str, list[tuple[str, str]]]] = []
    for place, entries in rows[start:]:
        try:
            boards.append((place, _board(entries, boards[-1][1] if boards else [])))
        except InputError as error:
            raise InputError(f"{path}, {place}: {error}") from None
    return checked_games(path, boards)


def text_of(tree: Node) -> str:
    return "".join(f"{line}\n" for line in _lines(tree, row=1))


def _is_of_tree(row: Row) -> bool:
    """It has a word, and then as many tiles."""
    pairs = zip(row.cells, map(_TILES.fullmatch, row.cells[1:]), strict=False)
    return any(tiles and len(tiles[1]) == len(word) for word, tiles in pairs)


def _board(entries: list[str], above: list[tuple[str, str]]) -> list[tuple[str, str]]:
    if not (last := _TILES.fullmatch(entries[-1])) or set(last[1].lower()) != {"g"}:
        raise InputError(f"it ends with {quoted(entries[-1])}, not with a win; was it cut off?")
    padded = [""] * (len(entries) % 2) + entries
    board: list[tuple[str, str]] = []
    for word, entry in zip(padded[::2], padded[1::2], strict=True):
        if not (tiles := _TILES.fullmatch(entry)):
            raise InputError(f"{quoted(entry)} is not tiles and a row's number, such as BYBBB3")
        row = int(tiles[2])
        board = board or above[: row - 1]
        if row != len(board) + 1 or not (word or row <= len(above)) or row > LONGEST_GAME:
            raise InputError(f"{quoted(entry)} does not follow on from the rows before it")
        board.append((word or above[row - 1][0], tiles[1].lower()))
    return board


def _lines(node: Node, row: int) -> Iterator[str]:
    win = "g" * len(node.guess)
    start = node.guess
    for tiles in sorted([*node.children, *[win] * node.wins]):
        shared = f"{start} {tiles.upper()}{row}"
        start = " " * len(start)
        if tiles == win:
            yield shared
            continue
        for rest in _lines(node.children[tiles], row + 1):
            yield f"{shared} {rest}"
            shared = " " * len(shared)
