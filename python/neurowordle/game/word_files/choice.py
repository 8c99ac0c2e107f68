"""Taking the words: every entry of a list, or the column that is asked for, named or alone."""

import re
from collections.abc import Iterator, Sequence

from neurowordle.game.spelling import case_of
from neurowordle.game.text_files import Row, commonest, quoted
from neurowordle.game.word_files.tables import WORDS_HEADER, Column, Request, Table
from neurowordle.game.word_lists import Entry
from neurowordle.system.errors import InputError, warn

_SUM = re.compile(r"((?:grand )?total)[\d\W]*", re.IGNORECASE)


def entries_of_table(table: Table) -> list[Entry]:
    request = table.request
    is_asked = (request.weights or (request.column or "").isdecimal()) and len(table.columns) > 1
    if not table.header and (len(table.rows) < 2 or (table.is_list and not is_asked)):
        return every_entry(table.rows, request)
    if request.column == "all":
        columns = table.word_columns
    elif request.column:
        index = _index(table, "--column", request.column)
        columns = [column for column in table.columns if column.index == index]
    else:
        named = _named(table)
        columns = _unnamed(table) if named is None else named
        if len(columns) > 1:
            raise InputError(
                f"{request.path} has words in {_describe(table, columns)}. "
                "Choose one with --column NAME or --column N, or take them all with --column all"
            )
    if not columns:
        found = _describe(table, table.columns) or "nothing below its header"
        raise InputError(f"{request.path} has no column of words; it has {found}")
    return list(_entries(table, columns))


def every_entry(rows: Sequence[Row], request: Request) -> list[Entry]:
    if request.weights and rows:
        raise InputError(f"{request.path} is a plain list, with no column of weights")
    return [Entry(row.place, entry) for row in rows for entry in row.entries()]


def _named(table: Table) -> list[Column] | None:
    """The columns of words under a header such as `word`, or None if there is no such header."""
    names = set(filter(WORDS_HEADER.fullmatch, table.names))
    columns = [c for c in table.columns if c.holds_words and table.name_of(c.index) in names]
    if not columns:
        return None
    is_guesses = table.request.kind in ("guesses", "actions")
    wanted = {name for name in names if name.startswith("guess") == is_guesses}
    chosen = [column for column in columns if table.name_of(column.index) in wanted]
    # The guesses never stand in for an empty column of answers.
    return chosen if chosen or (wanted and not is_guesses) else columns


def _unnamed(table: Table) -> list[Column]:
    """The likeliest column, and any other whose words might be meant as well."""
    if len(table.likeliest) != 1:
        return table.likeliest
    (chosen,) = table.likeliest
    length = table.request.length or commonest(map(len, chosen.cells))
    rivals, strays = [], []
    for column in table.columns:
        # FALSE is a word too, unless TRUE stands with it.
        if column is chosen or (column.has_labels and set(column.cells) != {"false"}):
            continue
        words = [cell for cell in column.cells if len(cell) == length and cell.isalpha()]
        # Split at spaces, a note falls into many columns, and the last hold a word or two.
        is_in_note = table.is_split_at_spaces and column.index > chosen.index + 1
        mistakes = len(column.cells) - len(words)
        is_mixed = table.request.length or not chosen.length
        is_alike = words and (is_mixed or mistakes <= max(1, len(words) // 9))
        is_other_game = column.length and column.distinct > 1 and not table.request.length
        if (
            (is_alike or is_other_game)
            and column in table.word_columns
            and (column.is_full or not is_in_note)
        ):
            rivals.append(column)
        strays += words
    if strays and not rivals:
        warn(
            f"{table.request.path}: only column {chosen.index + 1} is read. The others have "
            f"cells that could be words, such as {quoted(strays[0])} ({len(strays):,} in all)"
        )
    return [chosen, *rivals]


def _index(table: Table, flag: str, choice: str) -> int:
    """Of the column that has this name, or this number counting from 1."""
    if choice.isdecimal() and any(column.index == int(choice) - 1 for column in table.columns):
        return int(choice) - 1
    if choice in table.names:
        return table.names.index(choice)
    raise InputError(
        f"{table.request.path} has no column {quoted(choice)} for {flag}; "
        f"it has {_describe(table, table.columns)}"
    )


def _describe(table: Table, columns: Sequence[Column]) -> str:
    """As in `column 1 ('crane', ...) and column 2, answer ('plank', ...)`."""
    parts = []
    for column in columns[:4]:
        name, example = table.name_of(column.index), quoted(column.cells[0])
        parts.append(f"column {column.index + 1}{name and f', {name[:40]}'} ({example}, ...)")
    return " and ".join(parts) + (" and more" if len(columns) > 4 else "")


def _entries(table: Table, columns: list[Column]) -> Iterator[Entry]:
    request, header = table.request, table.header
    weights = _index(table, "--weights", request.weights) if request.weights else None
    length = request.length or commonest(map(len, columns[0].cells))
    is_aligned = header and not table.is_split_at_spaces  # a note of several words shifts a row
    for row in _without_sum(table, columns[0].index):
        where = f"{request.path}, {row.place}"
        words = [cell for column in columns if (cell := row.cell(column.index))]
        is_of_other_list = is_aligned and table.columns[0] in table.word_columns
        if not (words or request.column or is_of_other_list):
            strays = [e for e in row.entries() if len(e) == length and e.isalpha()]
            if strays and len(row.cells) == 1:  # a row that lacks its number or date
                words = row.cells
            elif (strays and not header) or (table.is_split_at_spaces and row.cells[-1].isalpha()):
                raise InputError(f"{where}: it has no word in column {columns[0].index + 1}")
        if weights is not None and header and any(row.cells[len(header.cells) :]):
            raise InputError(f"{where}: it has more cells than the header")
        for word in words:
            yield Entry(row.place, word, None if weights is None else row.cell(weights))


def _without_sum(table: Table, column: int) -> Sequence[Row]:
    """The last row may be a spreadsheet's `Total`."""
    *above, last = table.rows
    found = _SUM.fullmatch(" ".join(last.filled()))
    if not found or len(above) < 2 or table.request.column == "all":
        return table.rows
    where = f"{table.request.path}, {last.place}: {quoted(found[1])}"
    if case_of(found[1]) in {case_of(row.cell(column)) for row in above}:
        raise InputError(
            f"{where} may be a sum or a word. "
            "Remove the row if it is a sum, or move it up if it is a word"
        )
    warn(f"{where} is left out as a sum")
    return above
