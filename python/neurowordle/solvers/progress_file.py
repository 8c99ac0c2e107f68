"""The openers whose totals are known, kept in a file so that a long search can be resumed.

The file is JSON Lines. The first line names the game, and each later one is an opener.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from neurowordle.game.spec import GameSpec
from neurowordle.solvers.search import OpenerResult
from neurowordle.system.errors import InputError
from neurowordle.system.locks import try_to_lock
from neurowordle.system.storage import naming

FORMAT = {"format": "neurowordle-openers", "version": "1"}


class ProgressFile:
    def __init__(self, path: Path, file: BinaryIO, game: GameSpec) -> None:
        self.path, self._file = path, file
        header = _line(FORMAT | {"game": _digest(game)})
        file.seek(0)
        content = file.read()
        if header.startswith(content):  # a new file, or one that was cut off at once
            self._append(header[len(content) :])
            content = header
        first, *lines, unfinished = content.split(b"\n") if b"\n" in content else (content, b"")
        if first.strip() != header.strip():
            raise InputError(f"{path} {_fault(first)}; give another file")
        self.results = [self._result(line, at, game) for at, line in enumerate(lines, start=2)]
        file.truncate(len(content) - len(unfinished))

    def add(self, results: Iterable[OpenerResult]) -> None:
        self._append(b"".join(_line({"word": word, "total": total}) for word, total, _ in results))

    def _append(self, lines: bytes) -> None:
        with naming(self.path):
            self._file.write(lines)
            self._file.flush()

    def _result(self, line: bytes, number: int, game: GameSpec) -> OpenerResult:
        try:
            entry = json.loads(line)
            if entry["word"] in game.legal and isinstance(entry["total"], int | float | None):
                return OpenerResult(entry["word"], entry["total"], exact=True)
        except (ValueError, KeyError, TypeError):
            pass
        raise InputError(f"{self.path}, line {number} is damaged; delete that line to go on")


@contextmanager
def opened(path: Path, game: GameSpec) -> Iterator[ProgressFile]:
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise InputError(f"can't keep progress in {path}: it must be a file in an existing folder")
    with path.open("a+b") as file:
        if not try_to_lock(file.fileno(), path, "search"):
            raise InputError(f"another search is using {path}")
        yield ProgressFile(path, file, game)
        os.fsync(file.fileno())


def _line(entry: object) -> bytes:
    return json.dumps(entry, ensure_ascii=False).encode() + b"\n"


def _digest(game: GameSpec) -> str:
    """The order of the lists changes no total."""
    weights = game.weights or [1] * len(game.answers)
    answers = sorted(zip(game.answers, weights, strict=True))
    return hashlib.sha256(_line([answers, sorted(game.guesses), game.mask, game.turns])).hexdigest()


def _fault(first_line: bytes) -> str:
    if not first_line.startswith(_line({"format": FORMAT["format"]})[:-2]):
        return "is not a file of openers' totals"
    if not first_line.startswith(_line(FORMAT)[:-2]):
        return f"has another version of the format; this release reads version {FORMAT['version']}"
    return "holds the totals of another game, with other words, weights, mask or turns"
