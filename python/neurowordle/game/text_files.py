"""Text as people save it, cut into lines, and the lines into entries or cells."""

import csv
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from neurowordle.game.spelling import visible
from neurowordle.system.errors import InputError

LARGEST_FILE = 16_000_000  # characters
MOST_LINES = 1_000_000
MOST_HEADINGS = 5  # lines
LONGEST_QUOTED = 40  # characters of a bad entry that a message repeats

DELIMITERS = "\t;|,"  # commas come last, since a cell such as 0,4 may hold one
_QUOTES = "\"'`\u2018\u2019\u201c\u201d"
_ENTRY = re.compile(r"""[^\s,;|:"\[\]\u201c\u201d\u3001\uff0c]+""")
# "#123" numbers a puzzle, "#," heads a column, and "#N/A" or "#REF!" is a spreadsheet's error.
_COMMENT = re.compile(r"(?<!\S)(#(?![\d,;\t]|N/A|[A-Z/0]+[!?])|//).*")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around a list that was pasted from Markdown
_BLANK = re.compile(r"""[-=_*+\s,;|:"'\[\]]*""")  # or a rule, as under a Markdown header
# What stands before a line's words: a bullet, a number such as "12." or an initial such as "G:".
_MARKER = re.compile(r"^\s*([-*+\u2022\u2013] +|\d+[.)] +|(\d+[.):]|\w[:)]) *(?=[^\W\d]|['\"]|$))")

T = TypeVar("T")
Key = TypeVar("Key", bound=Hashable)


class Line(NamedTuple):
    place: str
    """Such as `line 3`, or `item 3` of an array."""
    text: str


class Row(NamedTuple):
    place: str
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    def entries(self) -> list[str]:
        return entries_of(" ".join(self.cells))


def read_text(path: Path, kind: str) -> str:
    try:
        # A note beside the words may come from any code page. In a word, the mark is refused.
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"can't read the {kind} from {path}: {error.strerror}") from None
    if len(text) > LARGEST_FILE or text.count("\n") > MOST_LINES:
        raise InputError(
            f"{path} is too large: the limit is {LARGEST_FILE:,} characters or {MOST_LINES:,} lines"
        )
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8, plain or CSV")
    text = text.replace("\ufeff", " ")  # joined files have byte-order marks inside
    return visible(_FENCE.sub("", text))


def lines_of(text: str) -> list[Line]:
    """Those that hold anything, without their comments and markers."""
    lines = []
    for number, line in enumerate(text.split("\n"), start=1):
        if line.isalnum() or not _BLANK.fullmatch(line := _MARKER.sub("", _COMMENT.sub("", line))):
            lines.append(Line(f"line {number}", line))
    return lines


def entries_of(text: str) -> list[str]:
    """Split at spaces and at every delimiter, without quotes."""
    if text.isalnum():  # as most lines of a dictionary are
        return [text]
    return [entry for found in _ENTRY.findall(text) if (entry := found.strip(_QUOTES))]


def split_into_entries(lines: Iterable[Line]) -> list[Row]:
    return [Row(place, entries) for place, text in lines if (entries := entries_of(text))]


def splits_into_cells(lines: Sequence[Line]) -> Iterator[list[Row]]:
    """The lines as CSV, once for each delimiter that most of them have."""
    for delimiter in DELIMITERS:
        if mostly(delimiter in text for _, text in body_of(lines)):
            try:
                yield list(_csv_rows(lines, delimiter, is_strict=True))
            except csv.Error:  # such as a quote that never closes, which must not swallow lines
                yield [_lone_row(line, delimiter) for line in lines]


def _csv_rows(lines: Sequence[Line], delimiter: str, is_strict: bool) -> Iterator[Row]:
    """A quoted cell may run over several lines."""
    texts = (text + "\n" for _, text in lines)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=is_strict)
    start = 0
    for cells in reader:
        yield Row(lines[start].place, [cell.strip().strip(_QUOTES).strip() for cell in cells])
        start = reader.line_num


def _lone_row(line: Line, delimiter: str) -> Row:
    try:
        return next(_csv_rows([line], delimiter, is_strict=False))
    except csv.Error:  # a cell over the module's limit, which is no word
        return Row(line.place, [line.text])


def body_of(lines: Sequence[T]) -> Sequence[T]:
    """Without the first few, which may be headings. A short file keeps half."""
    return lines[min(MOST_HEADINGS, len(lines) // 2) :]


def mostly(facts: Iterable[object]) -> bool:
    counts = Counter(map(bool, facts))
    return counts[True] > counts[False]


def commonest(values: Iterable[Key]) -> Key:
    return Counter(values).most_common(1)[0][0]


def quoted(text: str) -> str:
    return repr(text.strip()[:LONGEST_QUOTED])
