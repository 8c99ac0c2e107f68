"""Taking the words from a table: from the column that was asked for, or the only one that fits."""

from collections.abc import Iterator
from dataclasses import replace

from neurowordle.game.text_files import commonest, entries_of, quoted
from neurowordle.game.word_files import headings
from neurowordle.game.word_files.tables import Column, Request, Table
from neurowordle.game.word_lists import Entry
from neurowordle.system.errors import InputError, warn


def entries_of_table(table: Table, request: Request) -> list[Entry]:
    for title in table.titles:
        headings.announce(request.path, title)
    columns = _chosen(table, request)
    first = columns[0]
    if not table.header:
        rows = headings.without_headings(request.path, table.rows, first.index, request.takes_all)
        table = Table(rows, is_bare=True)
    if request.takes_all:
        columns = _chosen(table, request)  # now from every row
    elif not request.column and first.index not in table.named:
        _refuse_several(table, [first, *_rivals(table, first, request.length)], request)
        _warn_of_strays(table, first, request)
    rows = headings.without_sum(request.path, table.rows, first.index)
    return list(_entries(replace(table, rows=rows), columns, request))


def _chosen(table: Table, request: Request) -> list[Column]:
    if request.takes_all:
        lettered = [column for column in table.word_columns if column.has_letters]
        columns = lettered or table.word_columns
    elif request.column:
        index = _index(table, "--column", request.column, request)
        columns = [column for column in table.columns if column.index == index]
    else:
        columns = table.likeliest(request)
        _refuse_several(table, columns, request)
    if not columns:
        found = table.describe(table.columns) or "nothing below its header"
        raise InputError(f"{request.path} has no column of words; it has {found}")
    return columns


def _rivals(table: Table, chosen: Column, length: int | None) -> list[Column]:
    """Columns with gaps, repeats or mixed lengths, whose words might be meant as well."""
    return [
        column
        for column in table.columns
        if column.index != chosen.index
        and column.holds_words
        and not column.has_fixed_labels
        and column.has_letters == chosen.has_letters
        and (column.length == chosen.length or any(len(cell) == length for cell in column.cells))
    ]


def _refuse_several(table: Table, columns: list[Column], request: Request) -> None:
    if len(columns) > 1:
        raise InputError(
            f"{request.path} has words in {table.describe(columns)}. "
            "Choose one with --column NAME or --column N, or take them all with --column all"
        )


def _warn_of_strays(table: Table, chosen: Column, request: Request) -> None:
    """Cells that look like the words, in columns that mostly hold other things."""
    others = {column.index for column in table.columns if not column.has_fixed_labels}
    length = request.length or commonest(map(len, chosen.cells))
    strays = [
        (row.place, cell)
        for row in table.rows
        for index, cell in enumerate(row.cells)
        if len(cell) == length and cell.isalpha() and index in others and index != chosen.index
    ]
    if strays:
        place, cell = strays[0]
        warn(
            f"{request.path}: only column {chosen.index + 1} is read. That leaves out "
            f"{len(strays):,} cells that could be words, such as {quoted(cell)} ({place})"
        )


def _index(table: Table, flag: str, choice: str, request: Request) -> int:
    index = table.index_of(choice)
    if index is None:
        raise InputError(
            f"{request.path} has no column {quoted(choice)} for {flag}; "
            f"it has {table.describe(table.columns)}"
        )
    return index


def _entries(table: Table, columns: list[Column], request: Request) -> Iterator[Entry]:
    weights = _index(table, "--weights", request.weights, request) if request.weights else None
    for row in table.rows:
        words = [cell for column in columns if (cell := row.cell(column.index))]
        if not words and not table.header:  # a row of another shape is checked as it stands
            words = [entry for entry in entries_of(" ".join(row.cells)) if entry.isalpha()]
        if weights is not None and table.header and any(row.cells[len(table.header.cells) :]):
            raise InputError(f"{request.path}, {row.place}: it has more cells than the header")
        for word in words:
            yield Entry(row.place, word, None if weights is None else row.cell(weights))
