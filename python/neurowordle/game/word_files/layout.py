"""Telling a list, in which every entry is a word, from a table."""

import re
from collections.abc import Sequence

from neurowordle.game.spelling import fold, is_word
from neurowordle.game.text_files import (
    MOST_HEADINGS,
    Line,
    Row,
    body_of,
    mostly,
    split_into_entries,
    splits_into_cells,
)
from neurowordle.game.word_files.headings import ROWS_COMPARED, without_headings
from neurowordle.game.word_files.tables import USUAL_LENGTH, Request, Table
from neurowordle.game.word_lists import Entry
from neurowordle.system.errors import InputError

Layout = Table | list[Entry]

_CAPTION = re.compile(r"^[\w ]{0,40}\b(words?|answers?|guesses|solutions?|list) *:", re.IGNORECASE)


def layout_of_lines(lines: list[Line], request: Request) -> Layout:
    lines = _without_caption(lines)
    rows = split_into_entries(lines)
    tables = [Table.under_header(cells, request) for cells in splits_into_cells(lines)]
    if any(len(row.cells) > 1 for row in body_of(rows)):
        tables.append(_split_at_spaces(rows, request))
    best = max(tables, key=lambda table: _merit(table, request), default=None)
    return table_or_list(best, rows, request)


def table_or_list(table: Table | None, rows: Sequence[Row], request: Request) -> Layout:
    """Both hold the same lines: the table in its cells, and the rows as entries."""
    if table and (table.header or _is_table(table, request)):
        return table
    for at, row in enumerate(rows[: MOST_HEADINGS + 1]):
        if list(map(fold, row.cells)) == [request.column] and not request.takes_all:
            return every_entry(rows[at + 1 :], request)
    return every_entry(without_headings(request.path, rows, 0, request.takes_all), request)


def every_entry(rows: Sequence[Row], request: Request) -> list[Entry]:
    if request.weights and rows:
        raise InputError(f"{request.path} is a plain list, with no column of weights")
    return [Entry(place, cell) for place, cells in rows for cell in cells if cell]


def _without_caption(lines: list[Line]) -> list[Line]:
    """As in "Words: crane, moist". Two captions would be two lists, and stay."""
    found = [at for at, line in enumerate(lines[:ROWS_COMPARED]) if _CAPTION.match(line.text)]
    if len(found) != 1 or found[0] > MOST_HEADINGS:
        return lines
    at = found[0]
    return [*lines[:at], Line(lines[at].place, _CAPTION.sub("", lines[at].text)), *lines[at + 1 :]]


def _split_at_spaces(rows: Sequence[Row], request: Request) -> Table:
    """A title such as "My word list" would pass for a header, so one counts only if needed."""
    bare, named = Table(rows), Table.under_header(rows, request)
    is_grid = len({len(row.cells) for row in (*named.rows, named.header) if row}) == 1
    is_needed = request.column or request.weights or len(bare.likeliest(request)) > 1
    return named if is_grid and is_needed and _is_table(bare, request) else bare


def _merit(table: Table, request: Request) -> tuple[bool, ...]:
    """How well a way to split the lines brings out the words. Of equals, CSV comes first."""
    columns = table.likeliest(request)
    lengths = [column.length for column in columns if column.has_letters]
    is_usual = (request.length or USUAL_LENGTH) in lengths
    return bool(table.header), is_usual, bool(lengths), bool(columns)


def _is_table(table: Table, request: Request) -> bool:
    """Or else it is a list with several words a line, and perhaps a mistake here and there."""
    if sum(len(row.cells) > 1 for row in table.rows) < 2:
        return False
    if request.weights or (request.column or "").isdecimal():
        return True
    cells = [fold(cell) for row in table.body for cell in row.filled()]
    full = [column for column in table.columns if column.is_full]
    if mostly(map(_has_unlike_cells, body_of(table.rows))):
        # Words of many lengths, in no column of one length, are a mixed list.
        is_all_words = all(is_word(cell) and not cell.isdigit() for cell in cells)
        return any(column.length for column in full) or not is_all_words
    is_grid = len(table.body) > 1 and len({len(row.cells) for row in table.body}) == 1
    is_pairs = len(table.columns) == 2 < len(table.body) and cells != sorted(cells)
    has_labels = any(column.holds_words and column not in table.word_columns for column in full)
    has_rare_notes = len(full) == 1 < len(table.columns)
    return is_grid and (is_pairs or has_labels or has_rare_notes)


def _has_unlike_cells(row: Row) -> bool:
    return len({(len(cell), cell.isdigit(), is_word(cell)) for cell in row.filled()}) > 1
