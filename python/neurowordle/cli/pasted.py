"""Rows from the command line, where share text may also come from a file or a pipe."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from neurowordle.system.errors import InputError

LONGEST_TEXT = 50_000  # bytes; far above a game in chat codes
_TEXT_FILE = re.compile(r".+\.txt", re.IGNORECASE)


def with_files_read(arguments: Sequence[str]) -> list[str]:
    """Each name of a file is replaced by its text, and `-` by that of standard input."""
    dash_is_a_tile = sum(len(argument) == 1 for argument in arguments) > 1
    texts = []
    for argument in arguments:
        if argument == "-" and not dash_is_a_tile:
            data = sys.stdin.buffer.read(LONGEST_TEXT + 1) if sys.stdin else b""
            texts.append(_decoded(data, "standard input"))
        elif _names_a_file(argument):
            with Path(argument).open("rb") as file:
                texts.append(_decoded(file.read(LONGEST_TEXT + 1), argument))
        else:
            texts.append(argument)
    return texts


def _names_a_file(argument: str) -> bool:
    """It needs a folder or an extension, so that a file named crane does not hide that guess."""
    # Unlike Path.exists, this takes a text that is too long for a name.
    is_path = bool(re.search(r"/|\w\.\w", argument)) and os.path.exists(argument)  # noqa: PTH110
    return is_path or bool(_TEXT_FILE.fullmatch(argument))


def _decoded(data: bytes, origin: str) -> str:
    if len(data) > LONGEST_TEXT:
        raise InputError(f"{origin} is too long for a board; the limit is {LONGEST_TEXT:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{origin} is not UTF-8 text; save it as that") from None
