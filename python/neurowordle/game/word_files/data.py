"""The words that JSON data holds, as a list or in a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from neurowordle.game.spelling import LENGTHS, is_word
from neurowordle.game.text_files import Row, mostly, quoted
from neurowordle.game.word_files.choice import entries_of_table, every_entry
from neurowordle.game.word_files.headings import without_headings
from neurowordle.game.word_files.tables import WORDS_HEADER, Request, Table
from neurowordle.game.word_lists import Entry
from neurowordle.system.errors import InputError

MOST_CELLS = 2_000_000
_NUMBER = re.compile(r"-?[\d.,]+([eE][-+]?\d+)?%?")


def entries_of_data(data: Any, request: Request) -> list[Entry]:
    try:
        return (_of_object if isinstance(data, dict) else _of_array)(data, request)
    except RecursionError:
        raise InputError(f"{request.path} holds arrays that are nested too deeply") from None


def _of_array(items: list[Any], request: Request) -> list[Entry]:
    if items and all(isinstance(item, dict) for item in items):
        keys = list({key: None for item in items for key in item})
        return _table(keys, (map(item.get, keys) for item in items), len(items), request)
    if len(items) == 1 and isinstance(items[0], list):
        return _of_array(items[0], request)
    if items and all(isinstance(item, list) for item in items):
        rows = [Row(place, list(map(_cell, item))) for place, item in _numbered(items)]
        return entries_of_table(without_headings(Table(rows, request)))
    return every_entry([Row(place, [_cell(item)]) for place, item in _numbered(items)], request)


def _of_object(data: dict[str, Any], request: Request) -> list[Entry]:
    inner = {key: value for key, value in data.items() if isinstance(value, list | dict)}
    if not inner and mostly(_is_weighted_word(key, value) for key, value in data.items()):
        return [Entry(place, key, _cell(data[key])) for place, key in _numbered(data)]
    if len(inner) == 1:  # the other keys describe it, as a version does
        for key in data.keys() - inner.keys():
            if WORDS_HEADER.fullmatch(key.lower()) and _cell(data[key]).isalpha():
                raise InputError(
                    f"{request.path} has a word under {key!r} and more under "
                    f"{quoted(*inner)}, so it is not one list; a tree is given as the player"
                )
        return entries_of_data(next(iter(inner.values())), request)
    if inner and all(isinstance(value, list) for value in inner.values()):
        longest = max(map(len, inner.values()))
        return _table(list(inner), zip_longest(*inner.values()), longest, request)
    records = [
        {"key": key} | (value if isinstance(value, dict) else {"value": value})
        for key, value in data.items()
    ]
    return _of_array(records, request)


def _table(
    keys: list[str], rows: Iterable[Iterable[Any]], count: int, request: Request
) -> list[Entry]:
    if len(keys) * count > MOST_CELLS:
        raise InputError(f"{request.path} holds a table of over {MOST_CELLS:,} cells")
    cells = [Row(place, list(map(_cell, row))) for place, row in _numbered(rows)]
    return entries_of_table(Table(cells, request, header=Row("the keys", keys)))


def _is_weighted_word(key: str, value: object) -> bool:
    return len(key) >= LENGTHS.start and is_word(key) and bool(_NUMBER.fullmatch(_cell(value)))


def _numbered(items: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    return ((f"item {number}", item) for number, item in enumerate(items, start=1))


def _cell(value: object) -> str:
    return "" if value is None else str(value).strip()
