"""A word list as people save it: plain, in a table, as JSON, or as a JavaScript or Python literal.

The rule: below any title, either every entry is a word, or the file is a table and one column holds
the words. A file that can be read in two ways is refused.

`layout` and `data` tell a list from a table, `choice` picks a table's column, and `headings` finds
what stands above the words.
"""

from neurowordle.game.literals import parse_literal
from neurowordle.game.text_files import lines_of, read_text
from neurowordle.game.word_files.choice import entries_of_table
from neurowordle.game.word_files.data import layout_of_data
from neurowordle.game.word_files.layout import layout_of_lines
from neurowordle.game.word_files.tables import Request, Table
from neurowordle.game.word_lists import Entry

__all__ = ["Request", "read_list"]


def read_list(request: Request) -> list[Entry]:
    """In the file's order, repeats included."""
    text = read_text(request.path, request.kind)
    data = parse_literal(request.path, text)
    if data is None:
        layout = layout_of_lines(lines_of(text), request)
    else:
        layout = layout_of_data(data, request)
    return entries_of_table(layout, request) if isinstance(layout, Table) else layout
