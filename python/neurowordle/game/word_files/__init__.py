"""A word list as people save it: plain, in a table, as JSON, or as a JavaScript or Python literal.

The rule: below any title, either every entry is a word, or the file is a table and one column holds
the words. A file that can be read in two ways is refused.

`headings` leaves out what stands above the words, `tables` tells which columns could hold words,
and `choice` takes them. `data` turns parsed JSON into a list or a table.
"""

import re

from neurowordle.game.literals import parse_literal
from neurowordle.game.text_files import (
    MOST_HEADINGS,
    Line,
    body_of,
    lines_of,
    mostly,
    read_text,
    split_into_entries,
    splits_into_cells,
)
from neurowordle.game.word_files.choice import entries_of_table
from neurowordle.game.word_files.data import entries_of_data
from neurowordle.game.word_files.headings import ROWS_COMPARED, names_the_words, without_headings
from neurowordle.game.word_files.tables import Request, Table
from neurowordle.game.word_lists import Entry

__all__ = ["Request", "read_list"]

_CAPTION = re.compile(r"^[\w ]{0,40}\b(words?|answers?|guesses|solutions?|list) *:", re.IGNORECASE)


def read_list(request: Request) -> list[Entry]:
    """In the file's order, repeats included."""
    text = read_text(request.path, request.kind)
    if (data := parse_literal(request.path, text)) is not None:
        return entries_of_data(data, request)
    lines = _without_caption(lines_of(text))
    splits = [Table(rows, request) for rows in splits_into_cells(lines)]
    splits.append(Table(split_into_entries(lines), request, is_split_at_spaces=True))
    return entries_of_table(without_headings(max(splits, key=_merit)))


def _without_caption(lines: list[Line]) -> list[Line]:
    """As in "Words: crane, moist". Two captions would be two lists, and stay."""
    found = [at for at, line in enumerate(lines[:ROWS_COMPARED]) if _CAPTION.match(line.text)]
    if len(found) == 1 and (at := found[0]) <= MOST_HEADINGS:
        lines[at] = Line(lines[at].place, _CAPTION.sub("", lines[at].text))
    return lines


def _merit(split: Table) -> tuple[int, ...]:
    """How well a split brings out a header, or else columns of words. Of equals, CSV wins."""
    top = [] if split.is_split_at_spaces else split.rows[: MOST_HEADINGS + 1]
    columns = Table(body_of(split.rows[:1000]), split.request).likeliest
    return (
        any(len(row.filled()) > 1 and names_the_words(row, split.request) for row in top),
        sum(mostly(len(cell) == split.request.usual_length for cell in c.cells) for c in columns),
        any(column.length for column in columns),
        bool(columns),
    )
