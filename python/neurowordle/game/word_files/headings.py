"""Telling a title, a header or a sum from the words beside it."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from neurowordle.game.spelling import fold, is_word
from neurowordle.game.text_files import MOST_HEADINGS, Row, body_of, entries_of, mostly, quoted
from neurowordle.system.errors import InputError, warn

ROWS_COMPARED = 50
FEWEST_FOR_PATTERN = 5  # rows; fewer may be in order, or alike, by chance

HEADER_WORDS = frozenset(
    {"words", "guess", "entry", "title", "names", "value", "terms", "items", "lemma", "games"}
)
"""Names of headers that are also words to play."""
HEADER_TERM = re.compile(
    r"\b(word|word.?lists?|wordle|answers?|guesses|guess.?\d|solutions?|list|strategy)\b|^sep=",
    re.IGNORECASE,
)
_OTHER_NAMES = "count date freq frequency id index item mot name palabra rank score term text wort"
_NAMES = HEADER_WORDS | set(_OTHER_NAMES.split())


def without_headings(
    path: Path, rows: Sequence[Row], column: int, is_doubt_word: bool = False
) -> Sequence[Row]:
    """A first row is a heading if two signs set it apart from the rows below.

    With one sign it may be a header or a word, which is refused unless `is_doubt_word`.
    """
    top = rows[:ROWS_COMPARED]
    first_of_body = len(top) - len(body_of(top))
    for at, row in enumerate(top[: min(MOST_HEADINGS + 1, len(top) - 1)]):
        below = top[max(at + 1, first_of_body) :]
        below = [other for other in below if not _is_plain_heading(other)] or below
        is_long = len(top) - at > FEWEST_FOR_PATTERN
        signs, cell = _signs(row, below, column, is_long), row.cell(column)
        if signs and any(map(_is_plain_heading, top[at + 1 : first_of_body + 1])):
            signs.add("above a heading")
        is_lone_word = is_doubt_word and signs <= {"name", "case", "order"} and len(row.cells) == 1
        if (len(signs) > 1 and not is_lone_word) or (signs and _is_plain_heading(row)):
            announce(path, row)
            if re.fullmatch("(word|answer|solution|term)s?", fold(" ".join(row.cells))):
                return rows[at + 1 :]  # the header is the last heading
        elif not is_doubt_word and (
            (signs == {"name"} and fold(cell) in (HEADER_WORDS if len(cell) == 5 else _NAMES))
            or (signs == {"case"} and is_long)
            or signs == {"no figure"}
        ):
            raise InputError(
                f"{path}, {row.place}: {quoted(cell)} may be a header or a word. Give "
                f"--column {fold(cell)} if it is a header, or --column all if it is a word"
            )
        else:
            return rows[at:]
    return rows[min(MOST_HEADINGS + 1, max(0, len(top) - 1)) :]


def _signs(row: Row, below: Sequence[Row], column: int, is_long: bool) -> set[str]:
    """The ways in which the row is unlike those below it."""
    cell, entries = row.cell(column), _entries(row)
    words = [word for other in below if (word := other.cell(column))]
    lengths, cases = set(map(len, words)), set(map(_case, words))
    widths = {len(other.filled()) for other in below}

    def fits(entry: str) -> bool:
        return is_word(entry) and (len(entry) in lengths or len(lengths) > 1)

    is_as_wide, is_numbered = len(row.filled()) in widths, all(map(_has_figure, below))
    is_like_them = _case(cell) in cases or (
        fits(cell) and cell.isdigit() == "".join(words).isdigit()
    )
    is_in_grid = any(len(other.cells) == len(row.cells) for other in below)
    is_beside_number = any(other.isdigit() for other in row.cells if other != cell)
    if is_numbered and is_in_grid and _has_figure(row) and (is_like_them or is_beside_number):
        return set()  # a row of the table, even if its word is mistyped
    is_phrase = widths == {1} and is_long
    if len(entries) > 2 and not is_phrase and mostly(fits(e) and e not in _NAMES for e in entries):
        return set()  # one of several lines of words

    is_sorted = is_long and _is_in_order(words)
    is_in_place = is_sorted and is_as_wide and _is_in_order([cell, *words])
    is_wider = len(widths) == 1 and len(entries) > 1 and not (is_as_wide or is_in_grid)
    is_prose = not mostly(map(fits, entries)) and (
        is_wider or mostly(map(fits, _entries(below[-1])))
    )
    signs = {
        "name": is_named(entries) and not (is_in_place and len(entries) == 1 and fits(cell)),
        "case": len(cases) == 1 and _case(cell) not in cases,
        "length": not fits(cell),
        "far too long": is_long and len(lengths) == 1 and len(cell) > max(lengths) + 1,
        "width": " " in cell or is_wider,
        "no figure": is_numbered and not _has_figure(row) and (len(entries) > 1 or not is_in_grid),
        "prose": is_prose and len(entries) > 1 and (cell.istitle() or not fits(cell)),
    }
    signs["order"] = (signs["name"] or signs["case"]) and is_sorted and not is_in_place
    return {name for name, is_seen in signs.items() if is_seen}


def without_sum(path: Path, rows: Sequence[Row], column: int) -> Sequence[Row]:
    """A table's last row may be a spreadsheet's `Total`."""
    if len(rows) < 3 or fold(rows[-1].cell(column)) != "total" or not _has_figure(rows[-1]):
        return rows
    place, last = rows[-1].place, rows[-1].cell(column)
    above = [row.cell(column) for row in rows[:-1]]
    if _case(last) not in map(_case, above):
        warn(f"{path}, {place}: {quoted(last)} is left out as a sum")
        return rows[:-1]
    if any(_adds_up([row.cell(at) for row in rows]) for at in range(len(rows[-1].cells))):
        raise InputError(
            f"{path}, {place}: {quoted(last)} may be a sum or a word. "
            "Remove the row if it is a sum, or move it up if it is a word"
        )
    return rows


def _adds_up(cells: Sequence[str]) -> bool:
    """Whether the last is the sum of the others, with a comma for decimals or for thousands."""
    for comma in (".", ""):
        with suppress(ValueError):
            *parts, total = (float(cell.replace(",", comma).strip("%") or 0) for cell in cells)
            if total and math.isclose(sum(parts), total, rel_tol=0.01):
                return True
    return False


def announce(path: Path, row: Row) -> None:
    """Says that a heading is left out, unless it plainly is one."""
    if not _is_plain_heading(row):
        text = quoted(" ".join(row.filled()))
        warn(f"{path}, {row.place}: {text} is left out as a title or header")


def is_named(entries: Sequence[str]) -> bool:
    return not _NAMES.isdisjoint(entries) or bool(HEADER_TERM.search(" ".join(entries)))


def _is_plain_heading(row: Row) -> bool:
    """It has a term such as `answers`, and no word that the usual game could have meant."""
    entries = _entries(row)
    words = {entry for entry in entries if len(entry) == 5 and entry.isalpha()}
    return bool(HEADER_TERM.search(" ".join(entries))) and words <= _NAMES


def _entries(row: Row) -> list[str]:
    return entries_of(fold(" ".join(row.cells)))


def _case(word: str) -> tuple[bool, bool]:
    return word.islower(), word.isupper()


def _has_figure(row: Row) -> bool:
    return any(symbol.isdigit() for cell in row.cells for symbol in cell)


def _is_in_order(words: Sequence[str]) -> bool:
    folded = list(map(fold, words))
    return folded == sorted(folded)
