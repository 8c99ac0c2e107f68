"""A word list as people save it: plain, in a table, as JSON, or as a JavaScript or Python literal.

The rule: below any title, either every entry is a word, or the file is a table and one column holds
the words. A file that can be read in two ways is refused.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from neurowordle.game import headings
from neurowordle.game.literals import parse_literal
from neurowordle.game.spelling import LENGTHS, fold, is_word
from neurowordle.game.text_files import (
    LARGEST_FILE,
    MOST_HEADINGS,
    Line,
    Row,
    body_of,
    commonest,
    entries_of,
    lines_of,
    mostly,
    quoted,
    read_text,
    split_into_entries,
    splits_into_cells,
)
from neurowordle.game.word_lists import Entry
from neurowordle.game.word_tables import USUAL_LENGTH, Column, Table
from neurowordle.system.errors import InputError, warn

EVERY_COLUMN = "all"
_NUMBER = re.compile(r"-?[\d.,]+([eE][-+]?\d+)?%?")
_CAPTION = re.compile(r"^[\w ]{0,40}\b(words?|answers?|guesses|solutions?|list) *:", re.IGNORECASE)


@dataclass(frozen=True)
class ListReader:
    path: Path
    kind: str
    """`answers`, `guesses` or the like: for messages, and to choose between two headers."""
    column: str | None = None
    length: int | None = None
    weights: str | None = None

    def read(self) -> list[Entry]:
        """In the file's order, repeats included."""
        text = read_text(self.path, self.kind)
        data = parse_literal(self.path, text)
        try:
            return self._from_lines(lines_of(text)) if data is None else self._from_data(data)
        except RecursionError:
            raise InputError(f"{self.path} holds arrays that are nested too deeply") from None

    def _from_data(self, data: Any) -> list[Entry]:
        if isinstance(data, dict):
            return self._from_object(data)
        items = _numbered(data)
        if data and all(isinstance(item, dict) for item in data):
            keys = list({key: None for item in data for key in item})
            if len(keys) * len(data) > LARGEST_FILE // 8:
                raise InputError(f"{self.path} holds objects with too many different keys")
            rows = [Row(place, [_cell(item.get(key)) for key in keys]) for place, item in items]
            return self._from_table(Table(rows, Row("the keys", keys)))
        if len(data) == 1 and isinstance(data[0], list):
            return self._from_data(data[0])
        if data and all(isinstance(item, list) for item in data):
            rows = [Row(place, list(map(_cell, item))) for place, item in items]
            return self._from_rows([self._table(rows)], rows)
        rows = split_into_entries(Line(place, _cell(item)) for place, item in items)
        return self._every_entry(rows)

    def _from_object(self, data: dict[str, Any]) -> list[Entry]:
        inner = {key: value for key, value in data.items() if isinstance(value, list | dict)}
        if not inner and mostly(_is_weighted(key, value) for key, value in data.items()):
            return [Entry(place, key, _cell(data[key])) for place, key in _numbered(list(data))]
        if len(inner) == 1:  # the rest describes it, as a version does
            return self._from_data(*inner.values())
        if inner and all(isinstance(value, list) for value in inner.values()):
            items = _numbered(list(zip_longest(*inner.values())))
            rows = [Row(place, list(map(_cell, item))) for place, item in items]
            return self._from_table(Table(rows, Row("the keys", list(inner))))
        records = [
            {"key": key} | (value if isinstance(value, dict) else {"value": value})
            for key, value in data.items()
        ]
        return self._from_data(records)

    def _from_lines(self, lines: list[Line]) -> list[Entry]:
        captioned = [at for at, line in enumerate(lines[:50]) if _CAPTION.match(line.text)]
        if len(captioned) == 1 and captioned[0] <= MOST_HEADINGS:  # as in "Words: crane, moist"
            place, text = lines[captioned[0]]
            lines[captioned[0]] = Line(place, _CAPTION.sub("", text))
        rows = split_into_entries(lines)
        tables = [self._table(cells) for cells in splits_into_cells(lines)]
        if any(len(row.cells) > 1 for row in body_of(rows)):
            tables.append(self._spaced_table(rows))
        return self._from_rows(tables, rows)

    def _table(self, rows: Sequence[Row]) -> Table:
        return Table.under_header(rows, [name for name in (self.column, self.weights) if name])

    def _spaced_table(self, rows: Sequence[Row]) -> Table:
        """A title such as "My word list" would pass for a header, so one counts only if needed."""
        bare, named = Table(rows), self._table(rows)
        is_grid = len({len(row.cells) for row in (*named.rows, named.header) if row}) == 1
        is_needed = self.column or self.weights or len(bare.likeliest(self.kind, self.length)) > 1
        return named if is_grid and is_needed and self._is_table(bare) else bare

    def _from_rows(self, tables: list[Table], rows: Sequence[Row]) -> list[Entry]:
        """`tables` are the ways to split the lines into cells, and `rows` their entries."""
        table = max(tables, key=self._merit, default=None)
        if table and (table.header or self._is_table(table)):
            return self._from_table(table)
        for at, row in enumerate(rows[: MOST_HEADINGS + 1]):
            if [self.column] == list(map(fold, row.cells)) != [EVERY_COLUMN]:
                return self._every_entry(rows[at + 1 :])
        return self._every_entry(self._without_headings(rows, 0))

    def _without_headings(self, rows: Sequence[Row], column: int) -> Sequence[Row]:
        return headings.without_headings(self.path, rows, column, self.column == EVERY_COLUMN)

    def _merit(self, table: Table) -> tuple[bool, ...]:
        """How well a split brings out the words. The first of equals wins: CSV before spaces."""
        columns = table.likeliest(self.kind, self.length)
        is_usual = any(c.has_letters and c.length == (self.length or USUAL_LENGTH) for c in columns)
        has_letters = any(column.has_letters for column in columns)
        return bool(table.header), is_usual, has_letters, bool(columns)

    def _is_table(self, table: Table) -> bool:
        """Or else it is a list with several words a line, and perhaps a mistake here and there."""
        rows, full = table.body, [column for column in table.columns if column.is_full]
        if sum(len(row.cells) > 1 for row in table.rows) < 2:
            return False
        if self.weights or (self.column or "").isdecimal():
            return True
        shapes = [{(len(c), c.isdigit(), is_word(c)) for c in row.filled()} for row in rows]
        if mostly(len(shape) > 1 for shape in shapes[-len(body_of(table.rows)) :]):
            is_all_letters = all(is_word(c) and not c.isdigit() for r in rows for c in r.filled())
            return any(column.length for column in full) or not is_all_letters
        cells = [fold(cell) for row in rows for cell in row.filled()]
        is_grid = len(rows) > 1 and len({len(row.cells) for row in rows}) == 1
        is_pairs = len(table.columns) == 2 < len(rows) and cells != sorted(cells)
        has_labels = any(c.holds_words and c not in table.word_columns for c in full)
        return is_grid and (is_pairs or has_labels or len(full) == 1 < len(table.columns))

    def _every_entry(self, rows: Sequence[Row]) -> list[Entry]:
        if self.weights:
            raise InputError(f"{self.path} is a plain list, with no column of weights")
        return [Entry(place, cell) for place, cells in rows for cell in cells if cell]

    def _from_table(self, table: Table) -> list[Entry]:
        for title in table.titles:
            headings.announce(self.path, title)
        columns = self._chosen(table)
        if not table.header:
            table = Table(self._without_headings(table.rows, columns[0].index), is_bare=True)
        if self.column == EVERY_COLUMN:
            columns = self._chosen(table)  # now from every row
        elif not self.column and columns[0].index not in table.named:
            self._refuse_choice(table, columns + self._rivals(table, columns[0]))
            self._warn_of_strays(table, columns[0])
        rows = headings.without_sum(self.path, table.rows, columns[0].index)
        return list(self._entries(replace(table, rows=rows), columns))

    def _chosen(self, table: Table) -> list[Column]:
        if self.column and self.column != EVERY_COLUMN:
            index = self._index(table, "--column", self.column)
            columns = [column for column in table.columns if column.index == index]
        elif self.column:
            columns = [column for column in table.word_columns if column.has_letters]
            columns = columns or table.word_columns
        else:
            columns = table.likeliest(self.kind, self.length)
            self._refuse_choice(table, columns)
        if not columns:
            raise InputError(f"{self.path} has no column of words: {_last_row(table)}")
        return columns

    def _rivals(self, table: Table, chosen: Column) -> list[Column]:
        """Columns with gaps, repeats or mixed lengths, whose words might be meant as well."""
        return [
            column
            for column in table.columns
            if column.index != chosen.index
            and column.holds_words
            and not column.has_fixed_labels
            and column.has_letters == chosen.has_letters
            and (column.length == chosen.length or any(len(c) == self.length for c in column.cells))
        ]

    def _warn_of_strays(self, table: Table, chosen: Column) -> None:
        """Cells that look like the words, in columns that mostly hold other things."""
        others = [
            c.index for c in table.columns if c.index != chosen.index and not c.has_fixed_labels
        ]
        length = self.length or commonest(map(len, chosen.cells))
        strays = [
            (row.place, cell)
            for row in table.rows
            for index, cell in enumerate(row.cells)
            if len(cell) == length and cell.isalpha() and index in others
        ]
        if strays:
            place, cell = strays[0]
            warn(
                f"{self.path}: only column {chosen.index + 1} is read. That leaves out "
                f"{len(strays):,} cells that could be words, such as {quoted(cell)} ({place})"
            )

    def _refuse_choice(self, table: Table, columns: list[Column]) -> None:
        if len(columns) > 1:
            raise InputError(
                f"{self.path} has words in {table.describe(columns)}. "
                "Choose one with --column NAME or --column N, or take them all with --column all"
            )

    def _index(self, table: Table, flag: str, choice: str) -> int:
        index = table.index_of(choice)
        if index is None:
            raise InputError(
                f"{self.path} has no column {quoted(choice)} for {flag}; "
                f"it has {table.describe(table.columns)}"
            )
        return index

    def _entries(self, table: Table, columns: list[Column]) -> Iterator[Entry]:
        weights = self._index(table, "--weights", self.weights) if self.weights else None
        for row in table.rows:
            words = [cell for column in columns if (cell := row.cell(column.index))]
            if not words and not table.header:  # a row of another shape is checked as it stands
                words = [entry for entry in entries_of(" ".join(row.cells)) if entry.isalpha()]
            if weights is not None and table.header and any(row.cells[len(table.header.cells) :]):
                raise InputError(f"{self.path}, {row.place}: it has more cells than the header")
            for word in words:
                yield Entry(row.place, word, None if weights is None else row.cell(weights))


def _is_weighted(key: str, value: object) -> bool:
    return len(key) >= LENGTHS.start and is_word(key) and bool(_NUMBER.fullmatch(_cell(value)))


def _numbered(items: list[Any]) -> list[tuple[str, Any]]:
    return [(f"item {at}", item) for at, item in enumerate(items, start=1)]


def _cell(value: object) -> str:
    return "" if value is None else str(value).strip()


def _last_row(table: Table) -> str:
    if not table.rows:
        return "it is empty below its header"
    place, cells = table.rows[-1]
    return f"{place} is {quoted(' '.join(cells))}"
