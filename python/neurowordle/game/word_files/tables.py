"""Rows of cells: whether they are a plain list, and if not, which columns could hold the words."""

import calendar
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from neurowordle.game.spelling import LENGTHS, fold, is_word
from neurowordle.game.text_files import Row, mostly

WORDS_HEADER = re.compile(r"(word|answer|solution)s?|guess(es)?|term")
_CALENDAR = (*calendar.month_name, *calendar.month_abbr, *calendar.day_name, *calendar.day_abbr)
_OTHER_LABELS = "true false yes no noun verb adj adjective adv adverb"
LABELS = frozenset(" ".join((*_CALENDAR, _OTHER_LABELS)).lower().split())
"""A column that holds nothing else describes the words beside it."""


@dataclass(frozen=True)
class Request:
    """What is to be read. Names of columns are folded."""

    path: Path
    kind: str
    """`answers`, `guesses` or the like: for messages, and to choose between two headers."""
    column: str | None = None
    length: int | None = None
    weights: str | None = None

    @property
    def usual_length(self) -> int:
        return self.length or 5


class Column:
    def __init__(self, index: int, cells: list[str], rows: int) -> None:
        """`cells` are those that are filled, folded."""
        self.index, self.cells, self.distinct = index, cells, len(set(cells))
        ((length, count),) = Counter(map(len, cells)).most_common(1)
        self.length = length if 10 * count >= 9 * len(cells) else None  # that nine in ten have
        self.is_full = 2 * len(cells) > rows
        self.has_letters = mostly(cell[0].isalpha() for cell in cells)
        self.has_labels = self.is_full and LABELS.issuperset(cells)
        # Numbers are words only if they have one length, as in a list of primes.
        self.holds_words = mostly(is_word(cell) and len(cell) >= LENGTHS.start for cell in cells)
        self.holds_words &= self.length in LENGTHS or not mostly(map(str.isdigit, cells))


@dataclass(frozen=True)
class Table:
    rows: Sequence[Row]
    request: Request
    header: Row | None = None
    is_split_at_spaces: bool = False

    @cached_property
    def columns(self) -> list[Column]:
        cells = defaultdict(list)
        for row in self.rows:
            for index, cell in enumerate(row.cells):
                if cell:
                    cells[index].append(fold(cell))
        return [Column(index, cells[index], len(self.rows)) for index in sorted(cells)]

    @cached_property
    def word_columns(self) -> list[Column]:
        """Not labels, nor a few repeated values beside many, nor numbers beside text."""
        columns = [c for c in self.columns if c.holds_words and not c.has_labels]
        if any(column.has_letters and column.is_full for column in self.columns):
            columns = [column for column in columns if not mostly(map(str.isdigit, column.cells))]
        most = max((column.distinct for column in columns), default=0)
        return [column for column in columns if 2 * column.distinct > min(most, len(column.cells))]

    @cached_property
    def likeliest(self) -> list[Column]:
        """The columns of words that may be meant, whatever their header says."""
        columns = _prefer(self.word_columns, lambda column: column.is_full)
        return _prefer(columns, lambda column: column.length == self.request.usual_length)

    @cached_property
    def is_list(self) -> bool:
        """Whether every entry is meant as a word, though there may be a mistake here and there."""
        if len(self.columns) < 2:
            return True
        cells = [fold(cell) for row in self.rows for cell in row.filled()]
        full = [column for column in self.columns if column.is_full]
        if mostly(map(_has_unlike_cells, self.rows)):
            # Words of many lengths, in no column of one length, are a mixed list.
            is_all_words = all(is_word(cell) and not cell.isdigit() for cell in cells)
            return is_all_words and not any(c.length or c.has_labels for c in full)
        if len({len(row.cells) for row in self.rows}) > 1:
            return True
        is_pairs = len(self.columns) == 2 <= len(self.rows) and cells != sorted(cells)
        has_labels = any(c.holds_words and c not in self.word_columns for c in full[:100])
        return not (is_pairs or has_labels or (len(full) == 1 and len(self.rows) > 2))

    @property
    def names(self) -> list[str]:
        return list(map(fold, self.header.cells)) if self.header else []

    def name_of(self, index: int) -> str:
        return fold(self.header.cell(index)) if self.header else ""


def _has_unlike_cells(row: Row) -> bool:
    return len({(len(cell), cell.isdigit(), is_word(cell)) for cell in row.filled()}) > 1


def _prefer(columns: list[Column], is_better: Callable[[Column], bool]) -> list[Column]:
    return list(filter(is_better, columns)) or columns
