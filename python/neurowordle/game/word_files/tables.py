"""A table of cells, its header, and which of its columns could hold the words."""

import calendar
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from neurowordle.game.spelling import LENGTHS, fold, is_word
from neurowordle.game.text_files import MOST_HEADINGS, Row, T, body_of, entries_of, mostly, quoted
from neurowordle.game.word_files.headings import ROWS_COMPARED, is_named

USUAL_LENGTH = 5
_WORDS_HEADER = re.compile(r"(word|answer|solution)s?|guess(es)?")
_CALENDAR = (*calendar.month_name, *calendar.month_abbr, *calendar.day_name, *calendar.day_abbr)
_FIXED_LABELS = {*map(str.lower, _CALENDAR), "true", "false"}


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
    def takes_all(self) -> bool:
        return self.column == "all"


@dataclass(frozen=True)
class Column:
    index: int
    cells: list[str]
    """Those that are filled, folded."""
    rows: int

    @cached_property
    def distinct(self) -> int:
        return len(set(self.cells))

    @cached_property
    def length(self) -> int | None:
        """The length that nine in ten of its cells have."""
        ((length, count),) = Counter(map(len, self.cells)).most_common(1)
        return length if 10 * count >= 9 * len(self.cells) else None

    @cached_property
    def has_letters(self) -> bool:
        return not mostly(map(str.isdigit, self.cells))

    @cached_property
    def holds_words(self) -> bool:
        """Numbers are words only if they have one length, as in a list of primes."""
        if not self.has_letters and self.length not in LENGTHS:
            return False
        return mostly(is_word(cell) and len(cell) >= LENGTHS.start for cell in self.cells)

    @property
    def is_full(self) -> bool:
        return 2 * len(self.cells) > self.rows

    @property
    def has_fixed_labels(self) -> bool:
        return self.is_full and _FIXED_LABELS.issuperset(self.cells)

    def is_label_beside(self, distinct: int) -> bool:
        """It has months or the like, or repeats a few values where another column has many."""
        return self.has_fixed_labels or 2 * self.distinct <= min(distinct, len(self.cells))


@dataclass(frozen=True)
class Table:
    rows: Sequence[Row]
    header: Row | None = None
    titles: Sequence[Row] = ()
    is_bare: bool = False
    """Whether it is known that no heading is left among the rows."""

    @classmethod
    def under_header(cls, rows: Sequence[Row], request: Request) -> "Table":
        """A header has a name that was asked for, or one such as `word`. There may be none."""
        top = list(enumerate(rows[: MOST_HEADINGS + 1]))
        # A title may have the name too, and stands above. GUESS may be a word, and stands below.
        for is_name, order in (
            (lambda name: name in (request.column, request.weights), top),
            (lambda name: len(name) != USUAL_LENGTH and _WORDS_HEADER.fullmatch(name), top[::-1]),
            (_WORDS_HEADER.fullmatch, top),
        ):
            for at, row in order:
                found = [i for i, cell in enumerate(row.cells) if is_name(fold(cell))]
                if found and _is_header(row, found, rows[:at], rows[at + 1 : ROWS_COMPARED]):
                    return cls(rows[at + 1 :], row, rows[:at])
        return cls(rows)

    @cached_property
    def body(self) -> Sequence[Row]:
        """The rows, without those at the top that may be headings."""
        start = 0 if self.header or self.is_bare else len(self.rows) - len(body_of(self.rows))
        while 0 < start < len(self.rows) and _is_alike(self.rows[start - 1], self.rows[start]):
            start -= 1
        return self.rows[start:]

    @cached_property
    def columns(self) -> list[Column]:
        cells = defaultdict(list)
        for row in self.body:
            for index, cell in enumerate(row.cells):
                if cell:
                    cells[index].append(fold(cell))
        return [Column(index, cells[index], len(self.body)) for index in sorted(cells)]

    @cached_property
    def word_columns(self) -> list[Column]:
        """Those that hold words, and not labels."""
        columns = [column for column in self.columns if column.holds_words]
        most = max((column.distinct for column in columns if column.has_letters), default=0)
        return [column for column in columns if not column.is_label_beside(most)]

    @property
    def named(self) -> list[int]:
        """The columns under a header such as `word`."""
        names = self.header.cells if self.header else []
        return [index for index, name in enumerate(names) if _WORDS_HEADER.fullmatch(fold(name))]

    def likeliest(self, request: Request) -> list[Column]:
        """The columns that may be meant. Each preference narrows them, unless none would stay."""
        if self.named:
            is_guesses = request.kind in ("guesses", "actions")
            named = _prefer(self.named, lambda i: self.name_of(i).startswith("guess") == is_guesses)
            if columns := [c for c in self.columns if c.index in named and c.holds_words]:
                return columns
            if len(named) < len(self.named):  # the guesses must not stand in for the answers
                return []
        columns = _prefer(self.word_columns, lambda c: c.is_full)
        if any(c.has_letters and not c.is_label_beside(c.rows // 2) for c in columns):
            columns = [column for column in columns if column.has_letters]
        columns = _prefer(columns, lambda c: c.length is not None)
        most = max((column.distinct for column in columns), default=0)
        usual = request.length or USUAL_LENGTH
        return _prefer(columns, lambda c: c.length == usual and 2 * c.distinct > most)

    def index_of(self, choice: str) -> int | None:
        """Of the column that has this name, or this number counting from 1."""
        names = list(map(fold, self.header.cells)) if self.header else []
        if choice.isdecimal() and any(c.index == int(choice) - 1 for c in self.columns):
            return int(choice) - 1
        return names.index(choice) if choice in names else None

    def name_of(self, index: int) -> str:
        return fold(self.header.cell(index)) if self.header else ""

    def describe(self, columns: Sequence[Column]) -> str:
        """As in `column 1 ('crane', ...) and column 2, answer ('plank', ...)`."""
        parts = []
        for column in columns[:4]:
            name = self.name_of(column.index)
            example = quoted(column.cells[0])
            parts.append(f"column {column.index + 1}{name and f', {name[:40]}'} ({example}, ...)")
        return " and ".join(parts) + (" and more" if len(columns) > 4 else "")


def _is_header(row: Row, found: list[int], above: Sequence[Row], below: Sequence[Row]) -> bool:
    """GUESS and WORDS are words too, so a row that holds one may be like any other."""
    could_be_words = all(
        mostly(len(other.cell(index)) == len(row.cells[index]) for other in below)
        for index in found
    )
    is_a_row = any(map(str.isdigit, "".join(row.cells))) or any(_is_alike(o, row) for o in above)
    is_in_a_list = len(row.filled()) > 2 and len(set(map(len, row.filled()))) == 1
    return (
        len(row.filled()) > 1
        and mostly(len(other.filled()) <= len(row.cells) for other in below)
        and any(is_word(other.cell(index)) for other in below for index in found)
        and not (could_be_words and (is_a_row or is_in_a_list))
    )


def _is_alike(row: Row, below: Row) -> bool:
    """As wide, with figures in the same cells, and with no header's name."""
    figures = [[any(map(str.isdigit, cell)) for cell in r.cells] for r in (row, below)]
    return figures[0] == figures[1] and not is_named(entries_of(fold(" ".join(row.cells))))


def _prefer(choices: list[T], is_better: Callable[[T], bool]) -> list[T]:
    return list(filter(is_better, choices)) or choices
