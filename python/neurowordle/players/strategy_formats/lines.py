"""A strategy with one game a line, saved in any of the ways of a word list."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from neurowordle._native import MAX_WORDS
from neurowordle.game.spelling import fold, is_word
from neurowordle.game.text_files import (
    MOST_HEADINGS,
    Line,
    Row,
    body_of,
    commonest,
    entries_of,
    mostly,
    split_into_entries,
    splits_into_cells,
)
from neurowordle.game.word_files import headings
from neurowordle.game.word_lists import Entry, require_words
from neurowordle.system.errors import InputError

Fits = Callable[[str], bool]
"""Whether an entry looks like the file's words."""


def text_of(games: Iterable[Sequence[str]]) -> str:
    """In the order of the answers."""
    return "".join(",".join(game) + "\n" for game in sorted(games, key=lambda game: game[-1]))


def of_array(items: list[Any]) -> list[Line]:
    return [Line(f"item {at}", str(item)) for at, item in enumerate(items, start=1)]


def read(path: Path, lines: Sequence[Line]) -> list[Row]:
    """Each line's words, folded, without a title above them or other columns beside them."""
    rows = split_into_entries(lines)
    if not rows:
        return []
    if any(len(row.cells) > MAX_WORDS for row in rows):
        raise InputError(f"{path} has a line of too many words; the limit is {MAX_WORDS:,}")
    fits = _like_the_words(rows)
    games = next(
        filter(None, (_within_frame(split, fits) for split in (*splits_into_cells(lines), rows))),
        rows,
    )
    opener = commonest(fold(game.cell(0)) for game in body_of(games)[::-1])
    start = 0
    while start < min(MOST_HEADINGS, len(games) - 1) and _is_heading(games, start, opener, fits):
        headings.announce(path, games[start])
        start += 1
    games = [Row(place, list(map(fold, words))) for place, words in games[start:]]
    require_words([Entry(place, word) for place, words in games for word in words], str(path))
    return games


def _like_the_words(rows: Sequence[Row]) -> Fits:
    """Words have one length, five if that is in every game. They are numbers only if all are."""
    body = body_of(rows[: headings.ROWS_COMPARED])
    entries = [cell for row in body for cell in row.cells if is_word(cell)] or [""]
    lettered = [entry for entry in entries if not entry.isdigit()]
    are_numbers = 2 * len(lettered) <= len(body)
    length = commonest(map(len, entries if are_numbers else lettered))
    if mostly(any(len(cell) == 5 and cell.isalpha() for cell in row.cells) for row in body):
        length = 5
    is_mixed = are_numbers or not all(e.isalpha() for e in lettered if len(e) == length)
    return lambda text: len(text) == length and is_word(text) and (is_mixed or not text.isdigit())


def _within_frame(rows: Sequence[Row], fits: Fits) -> list[Row] | None:
    """If most rows have other cells before or after the game, such as a count: the games alone."""
    rows = [Row(place, cells) for place, cells in rows if any(cells)]
    body = body_of(rows) if len(rows) > 2 else rows
    shapes = [[all(map(fits, entries_of(cell))) for cell in row.filled()] for row in body]
    mixed = [shape for shape in shapes if any(shape) and not all(shape)]
    if 2 * len(mixed) <= len(body) or len(rows) < 2:
        return None
    before = commonest(shape.index(True) for shape in mixed)
    after = commonest(shape[::-1].index(True) for shape in mixed)
    games = []
    for row in rows:
        cells = row.filled()
        # A word is never cut off: a row may lack its note.
        start = 0 if all(map(fits, cells[:before])) else before
        end = len(cells) if all(map(fits, cells[len(cells) - after :])) else len(cells) - after
        games.append(Row(row.place, entries_of(" ".join(cells[start:end])) or cells))
    return games


def _is_heading(games: Sequence[Row], at: int, opener: str, fits: Fits) -> bool:
    """Every game starts with the opener, so a heading is plain to see."""
    words = list(map(fold, games[at].cells))
    if words[0] == opener:
        return False
    below = games[at + 1 : headings.ROWS_COMPARED]
    is_strategy = mostly(fold(game.cell(0)) == opener for game in below)
    is_lone = len(words) == 1 and is_strategy and len(below) >= headings.FEWEST_FOR_PATTERN
    if all(map(fits, words)):
        return is_lone or not headings.HEADER_WORDS.isdisjoint(words)
    return is_lone or headings.is_named(words) or (len(words) > 1 and not mostly(map(fits, words)))
