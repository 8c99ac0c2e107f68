"""Telling a heading, which is a title or a header, from the first row of words.

A row at the top is a heading if it differs from the rows below in two ways. If it holds something
that could be one of the words, one of those ways must be a header's name or its letter case.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from neurowordle.game.spelling import case_of, fold, is_word
from neurowordle.game.text_files import MOST_HEADINGS, Row, body_of, commonest, mostly, quoted
from neurowordle.game.word_files.tables import LABELS, WORDS_HEADER, Request, Table
from neurowordle.system.errors import InputError, warn

ROWS_COMPARED = 50
FEWEST_FOR_PATTERN = 5  # rows; fewer may be in order, or alike, by chance

HEADER_WORDS = frozenset(
    {"words", "guess", "entry", "title", "names", "value", "terms", "items", "lemma", "games"}
)
"""Names of headers that are also words to play."""
_OTHER_NAMES = """answer answers count date exported freq frequency guesses id index item mot name
    note notes palabra rank rating saved score second solution solutions term text token
    word wort"""
_NAMES = HEADER_WORDS | set(_OTHER_NAMES.split())
_TITLE_TERM = re.compile(
    r"\b(words?|word.?lists?|wordle|answers?|guesses|guess.?\d|solutions?|list|strategy)\b"
    r"|^(sep=|by |(table|sheet) ?\d+$)"
)


def without_headings(table: Table) -> Table:
    """The rows below the headings, with the header if one names their columns."""
    request, top = table.request, table.rows[:ROWS_COMPARED]
    body, count, is_header = Table(body_of(top), request), 0, False
    while count < min(MOST_HEADINGS + 1, len(top) - 1) and not is_header:
        row = top[count]
        is_asked = _is_asked_for(row, request)
        if not is_asked and not _TopRow(row, top[count + 1 :], body).is_heading(count == 0):
            break
        # Split at spaces, a title such as "My word list" must not pass for a header.
        has_names = mostly if table.is_split_at_spaces else any
        is_header = is_asked or has_names(fold(cell) in _NAMES for cell in row.cells)
        is_header &= mostly(len(other.filled()) <= len(row.cells) for other in body.rows)
        if not (is_asked or (is_header and len(row.cells) > 1 and names_the_words(row, request))):
            announce(request.path, row)
        count += 1
    is_header |= count > 0 and not (table.is_split_at_spaces or body.is_list)
    header = top[count - 1] if is_header and len(top[count - 1].filled()) > 1 else None
    return replace(table, rows=table.rows[count:], header=header)


class _TopRow:
    """A row at the top of a file, compared with the rows after it."""

    def __init__(self, row: Row, after: Sequence[Row], body: Table) -> None:
        """`body` is the file's top without the rows that may be headings."""
        self.row, self.next, self.request, self.is_list = row, after[0], body.request, body.is_list
        asked = [c for c in body.columns if str(c.index + 1) == self.request.column]
        self.column = next((column.index for column in asked or body.likeliest or body.columns), 0)
        cells = [cell for other in after if (cell := other.cell(self.column))] or [""]
        self.length = self.request.length or commonest(map(len, body_of(cells)[::-1]))
        self.has_digits = not all(map(str.isalpha, body_of(cells)))
        self.words = [fold(cell) for cell in cells if self.fits(cell)]
        self.is_long = len(self.words) >= FEWEST_FOR_PATTERN
        below = after[-len(body.rows) :]  # without any more headings
        self.below = [other for other in below if self.fits(other.cell(self.column))] or below
        self.cases = {case_of(other.cell(self.column)) for other in self.below}
        self.widths = {len(other.filled()) for other in self.below}
        self.entries = row.entries() or [""]
        self.is_all_words = all(map(self.fits, self.entries))
        self.cell = self.entries[0] if self.is_list else row.cell(self.column)
        """What stands in the place of the row's word."""
        self.others = [] if self.is_list else [cell for cell in row.filled() if cell != self.cell]

    def fits(self, entry: str) -> bool:
        """Whether it could be one of the words. With --length, they may have any length."""
        has_length = len(entry) == self.length or bool(self.request.length)
        return has_length and is_word(entry) and (self.has_digits or not entry.isdigit())

    def is_heading(self, is_first_line: bool) -> bool:
        signs = self._differences()
        if self._is_like_a_row(signs):
            return False
        if "no word" in signs:
            return self._is_no_mistyped_row(signs)
        # In a list, the first word may just have a capital or a note.
        if len(signs) > 1 and ("name" in signs or not self.is_list):
            return True
        word = fold(self.cell)
        is_words_header = bool(re.fullmatch("(word|answer|solution)s?", word))
        is_sorted = self.is_long and self.words == sorted(self.words)
        is_out_of_order = is_sorted and word > self.words[0]
        if is_out_of_order and (is_words_header or "case" in signs):
            return True
        if is_words_header and (self.others or len(word) != self.length):
            return True
        where = f"{self.request.path}, {self.row.place}: {quoted(self.cell)}"
        advice = f"Give --column {word} if it is a header"
        is_odd = "name" in signs or ("case" in signs and self.is_long)
        is_odd &= len(self.entries) == 1 and (is_out_of_order or not is_sorted)
        is_doubt = self._has_two_readings(signs, is_words_header) or (is_odd and not is_first_line)
        if is_doubt and self.request.column != "all":
            raise InputError(f"{where} may be a header or a word. {advice}, or else --column all")
        if is_odd:
            warn(f"{where} is read as a word. {advice}")
        return False

    def _is_no_mistyped_row(self, signs: set[str]) -> bool:
        """Of a row with no word in its place. A mistyped one stays, to be refused with its line."""
        start, *rest = self.entries
        is_one_cell = self.row.filled() == self.row.cells[:1] and 1 not in self.widths
        if is_one_cell and rest and rest[0].isalpha() and not self.is_list:
            return True
        below = list(map(_looks, self.below))
        holds_word = any(mostly(look in row for row in below) for look in _looks(self.row))
        is_sentence = "case" in signs and start.istitle() and _is_text(start)
        is_sentence &= not (self.fits(start) and case_of(start) in self.cases)
        is_named = bool(signs & {"name", "second name"})
        return len(signs) > 1 and (is_named or is_sentence or not holds_word)

    def _differences(self) -> set[str]:
        """The signs of a heading that the row shows."""
        start, first = self.entries[0], (self.cell.split() or self.entries)[0]
        is_title_case = start.istitle() and start.isalpha()
        initials = ["".join(row.cells)[:1] for row in self.below]
        has_own_capital = is_title_case and not any(map(str.isupper, initials))
        is_far = abs(len(self.cell) - self.length) > 1 and not self.request.length
        names = HEADER_WORDS if len(self.entries) == 1 and len(start) == 5 else _NAMES
        differences = {
            "no word": not self.fits(self.cell),
            # In a short list, a word of another length is more likely a mistake than a title.
            "length": is_far and (self.is_long or is_title_case or not self.is_list),
            "name": fold(first) in names or self._is_title(),
            "second name": not _NAMES.isdisjoint(map(fold, self.others)),
            "case": has_own_capital or (len(self.cases) == 1 and case_of(first) not in self.cases),
            "text": self._has_text(),
        }
        return {name for name, is_seen in differences.items() if is_seen}

    def _is_title(self) -> bool:
        """Whether it stands above a header, or has a term such as `answers` that is in no note."""
        names = list(map(fold, self.next.filled()))
        is_above_names = len(names) > 1 and _NAMES.issuperset(names)
        if is_above_names or any(WORDS_HEADER.fullmatch(n) and not self.fits(n) for n in names):
            return True
        is_long_note = len(self.entries) > 3 and self.entries[0].islower()
        has_note = self.fits(self.cell) and (is_long_note or " " in "".join(self.others))
        return _has_title_term(self.row) and not (has_note or _has_title_term(self.below[-1]))

    def _has_text(self) -> bool:
        """Among its words, or in a column of figures, of labels or of other words."""
        if self.is_list:
            return len(self.entries) > 1 and not self.is_all_words
        for index, cells in enumerate(zip(*(row.cells for row in self.below), strict=False)):
            cell = self.row.cell(index)
            is_of_figures = all(cells) and not any(map(_is_text, cells))
            is_of_words = len(cells) > 1 and all(map(self.fits, cells)) and not self.fits(cell)
            is_text = _is_text(cell) or index >= len(self.row.cells)
            if index != self.column and is_text and (is_of_figures or is_of_words):
                return True
        return False

    def _is_like_a_row(self, signs: set[str]) -> bool:
        """Even if its word is mistyped: it has its number, or is one of several lines of words."""
        if self.request.column == "all" and len(self.entries) == 1 and self.is_all_words:
            return True
        if self.is_list:
            words = [self.fits(entry) and fold(entry) not in _NAMES for entry in self.entries]
            is_as_wide = len(self.row.filled()) == max(self.widths) or not self.is_all_words
            return self.widths != {1} and mostly(words) and is_as_wide
        number = r"[\d.]+" if "no word" in signs else r".*\d.*"
        has_number = any(re.fullmatch(number, cell) for cell in self.others)
        is_as_wide = len(self.row.filled()) in self.widths and "text" not in signs
        return has_number and is_as_wide and (" " in self.cell or not signs >= {"no word", "name"})

    def _has_two_readings(self, signs: set[str], is_words_header: bool) -> bool:
        if not self.is_list:
            return bool(signs)
        if len(self.entries) == 1:
            return is_words_header
        is_unlike = signs or any(case_of(entry) not in self.cases for entry in self.entries)
        return self.is_all_words and bool(is_unlike or (self.is_long and self.widths == {1}))


def names_the_words(row: Row, request: Request) -> bool:
    """Whether it has a name that was asked for, or one such as `word`."""
    return _is_asked_for(row, request) or any(map(WORDS_HEADER.fullmatch, map(fold, row.cells)))


def _is_asked_for(row: Row, request: Request) -> bool:
    names = {request.column, request.weights} - {"all"}
    return any(fold(cell) in names and not cell.isdecimal() for cell in row.cells)


def announce(path: Path, row: Row) -> None:
    """Says that a heading is left out, unless it has a term such as `answers` and no other word."""
    text = " ".join(row.filled())
    words = {fold(entry) for entry in row.entries() if len(entry) == 5 and entry.isalpha()}
    if not _has_title_term(row) or not words <= _NAMES or fold(text) == "words":
        warn(f"{path}, {row.place}: {quoted(text)} is left out as a title or header")


def is_named(entries: list[str]) -> bool:
    return not _NAMES.isdisjoint(entries) or bool(_TITLE_TERM.search(" ".join(entries)))


def _has_title_term(row: Row) -> bool:
    return bool(_TITLE_TERM.search(fold(" ".join(row.filled()))))


def _looks(row: Row) -> set[tuple[object, ...]]:
    """The length and case of each entry that could be a word, in whichever column."""
    return {(len(entry), case_of(entry)) for entry in row.entries() if entry.isalpha()}


def _is_text(cell: str) -> bool:
    is_label = fold(cell) in LABELS or fold(cell) == "n/a"
    return cell[:1].isalpha() and not is_label and not any(map(str.isdigit, cell))
