"""Word lists and strategies as people save them: under a title, in a table, or as JSON.

A file's first lines decide its layout, and every later line is held to it. Whatever is left out
although it could be a word gets a warning.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from neurowordle._native import MAX_WORDS, parse_word
from neurowordle.system.errors import InputError, warn

LARGEST_FILE = 100 * MAX_WORDS  # characters
LONGEST_QUOTED = 40  # characters of a bad entry that a message repeats
MOST_HEADINGS = 5  # lines
LINES_FOR_LAYOUT = 50
FEWEST_FOR_PATTERN = 5  # lines; fewer may be in order, or alike, by chance

HEADER_WORDS = frozenset(
    {"words", "guess", "entry", "title", "names", "value", "terms", "items", "lemma", "games"}
)
_HEADER_TERM = re.compile(
    r"\b(word|word.?lists?|wordle|answers?|guesses|guess.?\d|solutions?|list|strategy)\b|^sep=",
    re.IGNORECASE,
)
_WORDS_COLUMN = re.compile(r"""[\s"']*(word|answer|solution|guess)(e?s)?[\s"']*""", re.IGNORECASE)
_NUMBER = re.compile(r"""[\s"']*\d[\d.]*[\s"']*""")
_WORD = re.compile("[A-Za-z]{5}")
_COMMENT = re.compile(r"(?<!\S)#(?!\d).*")  # "#123" numbers a puzzle
_JSON_OBJECTS = re.compile(r"[\s\[]*\{")
_ENTRY = re.compile(r"""[^\s,;|"'\[\]\u2018\u2019\u201c\u201d\ufeff]+""")
_CELL = re.compile(r'\s*"(?:[^"]|"")*"|[^,;|\t]+')
_FIELD = re.compile(r'(?:^|(?<=[,;|\t]))(?: *"(?:[^"]|"")*"|[^,;|\t]*)')  # a cell, even if empty

Row = tuple[str, list[str]]
"""A place in a file, such as `line 3`, and the words there."""
_Line = tuple[str, str]


def read_list(path: Path, kind: str) -> Iterator[str]:
    """The words in order, repeats included. Of a table, the first column of words."""
    text = _read_text(path, kind)
    rows = _rows(path, _lines(text), one_column=True, bracketed=_is_array(path, text))
    first = list(islice(rows, LINES_FOR_LAYOUT))
    if len(first) > 2 and all(len(words) == 2 for _, words in first):
        warn(f"{path} has two columns of words, and both are read; remove one if it isn't meant")
    return (word for _, words in chain(first, rows) for word in words)


def read_games(path: Path) -> Iterator[Row]:
    """A row for each line, or for each item of a JSON array."""
    text = _read_text(path, "strategy")
    bracketed = _is_array(path, text)
    lines = _json_items(path, text) if bracketed else _lines(text)
    return _rows(path, lines, one_column=False, bracketed=bracketed)


@dataclass(frozen=True)
class _Table:
    """Lines whose words stand beside other columns, such as a rank or a frequency."""

    cell: re.Pattern[str]
    columns: slice
    numbered: bool
    """Whether each line has a figure, as a header has not."""

    def split(self, line: str) -> tuple[str, list[str]]:
        """The text of the words, and the other cells."""
        cells = _cells(self.cell, line)
        text = " ".join(cells[self.columns])
        del cells[self.columns]
        return (text, list(filter(_ENTRY.search, cells))) if _ENTRY.search(text) else (line, [])


def _rows(path: Path, lines: Iterator[_Line], one_column: bool, bracketed: bool) -> Iterator[Row]:
    top = list(islice(lines, LINES_FOR_LAYOUT))
    # A whole list may be on one line, and the search for its layout would take seconds.
    if any(len(set(_ENTRY.findall(line.lower()))) > MAX_WORDS for _, line in top):
        raise InputError(f"{path} holds too many words; the limit is {MAX_WORDS:,}")
    table = _layout([line for _, line in top], one_column)
    if not bracketed:
        top = _without_headings(path, top, table, one_column)
    warned, place, text = False, "", ""
    for place, line in chain(top, lines):
        text, others = table.split(line) if table else (line, [])
        if not warned and (other := next(filter(_holds_only_words, others), None)):
            warned = True
            warn(f"{path}, {place}: {_quoted(other)} is left out, with the rest of its column")
        try:
            yield place, [parse_word(entry[:LONGEST_QUOTED]) for entry in _ENTRY.findall(text)]
        except InputError as error:
            raise InputError(f"{path}, {place}: {error}") from None
    if table and table.numbered and _words_in(text.lower()) == ["total"]:
        warn(f"{path}, {place}: {_quoted(text)} is read as a word; remove it if it is a sum")


def _layout(top: Sequence[str], one_column: bool) -> _Table | None:
    """None if the lines hold words alone, but for a mistake here and there."""
    body = top[min(len(top) // 2, MOST_HEADINGS) :]
    if not one_column:
        return _table_of(top, body, one_column)
    return _table_under_header(top, body) or _table_of(top, body, one_column) or _labelled(body)


def _table_under_header(top: Sequence[str], body: Sequence[str]) -> _Table | None:
    """A header such as `word,notes` names the column, whatever the other cells hold."""
    for line in top[:MOST_HEADINGS]:
        # Where every row has the header's commas, an empty cell holds its place.
        is_grid = len({len(_cells(_FIELD, row)) for row in (line, *body)}) == 1
        cell = _FIELD if is_grid else _CELL
        names = _cells(cell, line)
        named = [at for at, name in enumerate(names) if _WORDS_COLUMN.fullmatch(name)]
        fits = all(len(_cells(cell, row)) <= len(names) for row in body)
        if named and len(_cells(_CELL, line)) > 1 and fits and not _holds_only_words(line):
            return _Table(cell, slice(named[0], named[0] + 1), all(map(_has_figure, body)))
    return None


def _table_of(top: Sequence[str], body: Sequence[str], one_column: bool) -> _Table | None:
    """Most lines hold both words and other things."""
    for cell in (_CELL, _ENTRY):
        shapes = [[_holds_only_words(text) for text in _cells(cell, line)] for line in body]
        mixed = [shape for shape in shapes if any(shape) and not all(shape)]
        if 2 * len(mixed) > len(body) and sum(len(_cells(cell, line)) > 1 for line in top) > 1:
            first = _commonest(shape.index(True) for shape in mixed)
            after = _commonest(shape[::-1].index(True) for shape in mixed)
            columns = slice(first, first + 1 if one_column else -after or None)
            return _Table(cell, columns, numbered=all(map(_has_figure, body)))
    return None


def _labelled(body: Sequence[str]) -> _Table | None:
    """A second column that is mostly blank, or repeats a few labels such as FALSE, is no list."""
    rows = [_cells(_FIELD, line) for line in body]
    if len(rows) < 2 or any(len(row) != 2 or not _words_in(row[0]) for row in rows):
        return None
    labels = {label for _, label in rows if _ENTRY.search(label)}
    if labels and 2 * sum(map(_holds_only_words, labels)) < len(rows):
        return _Table(_FIELD, slice(0, 1), numbered=False)
    return None


def _commonest(values: Iterable[int]) -> int:
    return Counter(values).most_common(1)[0][0]


def _without_headings(
    path: Path, top: list[_Line], table: _Table | None, one_column: bool
) -> list[_Line]:
    texts = [line for _, line in top]
    count = next((at for at in range(len(top)) if not _is_heading(texts[: at + 1], table)), 0)
    if count > MOST_HEADINGS:
        return top  # it is no such file, as its first line will show
    for place, line in top[:count]:
        text = table.split(line)[0] if table else line
        if set(_words_in(text.lower())) - HEADER_WORDS or not _HEADER_TERM.search(text):
            warn(f"{path}, {place}: {_quoted(line)} is left out as a title or header")
    return top[count:] if table else _without_header_word(path, top[count:], one_column)


def _is_heading(lines: Sequence[str], table: _Table | None) -> bool:
    """Of the last of the lines. Those above it are headings."""
    *above, line = lines
    if table:
        text, others = table.split(line)
        if not _holds_only_words(text):  # beside a number, it is a mistyped word
            return bool(_HEADER_TERM.search(line)) or not any(map(_NUMBER.fullmatch, others))
        is_first_row = bool(others) and not any(table.split(other)[1] for other in above)
        is_named = not HEADER_WORDS.isdisjoint(_words_in(text.lower()))
        signs = is_first_row + is_named + table.numbered
        return signs >= 2 and not _has_figure(line)
    words = _words_in(line.lower())
    mostly_other = 2 * sum(word not in HEADER_WORDS for word in words) < len(_ENTRY.findall(line))
    is_phrase = len(_cells(_CELL, line)) == 1 and not HEADER_WORDS.isdisjoint(words)
    is_named = is_phrase or bool(_HEADER_TERM.search(line))
    return not _holds_only_words(line) and (mostly_other or is_named)


def _without_header_word(path: Path, top: list[_Line], one_column: bool) -> list[_Line]:
    """A first line such as `Words` may be a header or a word. One sign is a doubt; two decide."""
    if not top or not _holds_only_words(top[0][1]):
        return top
    (place, line), below = top[0], [words for _, text in top[1:] if (words := _words_in(text))]
    signs = (_signs_over_list if one_column else _signs_over_games)(_words_in(line), below)
    if signs > 1:
        warn(f"{path}, {place}: {_quoted(line)} is left out as a header, though it could be a word")
        return top[1:]
    if signs:
        warn(f"{path}, {place}: {_quoted(line)} is read as a word; remove it if it is a header")
    return top


def _signs_over_list(words: list[str], below: list[list[str]]) -> int:
    """A header has a header's name, is written unlike the rest, and is out of their order."""
    styles, firsts = set(map(_style, below)), [row[0].lower() for row in below]
    is_long, is_short = len(below) >= FEWEST_FOR_PATTERN, len(words) <= 2
    is_unlike = bool(below) and _style(words) not in styles
    stands_out = is_unlike and is_long and len(styles) == 1
    is_misplaced = (
        is_short and is_long and firsts == sorted(firsts) and words[0].lower() > firsts[0]
    )
    if HEADER_WORDS.isdisjoint(map(str.lower, words if is_short or stands_out else words[:1])):
        return stands_out * (1 + is_misplaced)
    return 1 + (stands_out or (is_unlike and is_short)) + is_misplaced


def _signs_over_games(words: list[str], below: list[list[str]]) -> int:
    """Every game of a strategy has the same opener, so there is never a doubt."""
    openers = {game[0].lower() for game in below}
    is_lone = len(words) == 1 and len(openers) == 1 and len(below) >= FEWEST_FOR_PATTERN
    is_named = not HEADER_WORDS.isdisjoint(map(str.lower, words if len(words) <= 2 else words[:1]))
    return 2 if below and words[0].lower() not in openers and (is_lone or is_named) else 0


def _style(words: list[str]) -> tuple[bool, bool, bool]:
    return len(words) > 1, words[0].islower(), words[0].isupper()


def _cells(cell: re.Pattern[str], line: str) -> list[str]:
    return [text for text in cell.findall(line) if cell is _FIELD or _ENTRY.search(text)]


def _words_in(text: str) -> list[str]:
    return [entry for entry in _ENTRY.findall(text) if _WORD.fullmatch(entry)]


def _holds_only_words(text: str) -> bool:
    return all(map(_WORD.fullmatch, _ENTRY.findall(text)))


def _has_figure(line: str) -> bool:
    return any(map(str.isdigit, line))


def _quoted(text: str) -> str:
    return repr(text.strip()[:LONGEST_QUOTED])


def _is_array(path: Path, text: str) -> bool:
    if _JSON_OBJECTS.match(text):
        raise InputError(f"{path} holds JSON objects; save the words as a plain array")
    opens = text.lstrip().startswith("[")
    if opens and text.count("[") > text.count("]"):
        last_line = text.rstrip().count("\n") + 1
        raise InputError(f"{path}, line {last_line}: the array has no end; was the file cut off?")
    return opens


def _lines(text: str) -> Iterator[_Line]:
    return _filled("line", (_COMMENT.sub("", line) for line in text.split("\n")))


def _json_items(path: Path, text: str) -> Iterator[_Line]:
    try:
        return _filled("item", map(str, json.loads(text)))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: it is not JSON ({error.msg})") from None
    except RecursionError:
        raise InputError(f"{path} holds arrays that are nested too deeply") from None


def _filled(unit: str, texts: Iterable[str]) -> Iterator[_Line]:
    return ((f"{unit} {at}", text) for at, text in enumerate(texts, start=1) if _ENTRY.search(text))


def _read_text(path: Path, kind: str) -> str:
    try:
        # Words are ASCII, so an accent in a note may come from any code page.
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"can't read the {kind} from {path}: {error.strerror}") from None
    if len(text) > LARGEST_FILE:
        raise InputError(f"{path} is too large: the limit is {MAX_WORDS:,} words or games")
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8, plain or CSV")
    return text
