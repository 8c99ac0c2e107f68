"""A run's metrics as columns. A value that is absent, null or not finite is NaN."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat, zip_longest
from pathlib import Path
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64]
Line = dict[str, Any]

KNOWN = (
    *("generation", "games", "seconds", "stage", "stage_answers"),
    *("wins", "mean_guesses", "best_fitness"),
    *("current_wins", "current_mean_guesses", "fitness", "diversity", "sigma"),
    *("held_out_games", "held_out_wins", "held_out_mean_guesses", "cells", "coverage"),
    *("forced_games", "forced_wins", "forced_mean_guesses"),
)
QUARTILES = ("lower_quartile", "median", "upper_quartile")
ISLANDS = tuple(f"island_wins[{at}]" for at in range(16))
MOST_OTHERS = 12
LARGEST = 1e15  # a loss that diverges would flatten the rest of its chart
MOST_POINTS = 200  # on a curve: about one for every two pixels of a chart
BYTES_AT_ONCE = 2**19  # other threads get their turn between such pieces
LONGEST_LINE = 2**16


@dataclass(frozen=True)
class History:
    columns: dict[str, Column] = field(default_factory=dict)
    openers: NDArray[np.str_] = field(default_factory=lambda: np.empty(0, "U5"))
    """Empty text where a line names none."""
    overflows: int = 0
    """Lines in which a quarter or more of the genomes were not finite."""

    def __len__(self) -> int:
        return len(self.openers)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name] if name in self.columns else np.full(len(self), np.nan)

    @property
    def others(self) -> list[str]:
        """The columns of any further numbers that the lines hold."""
        names = (name for name in self.columns if name not in (*KNOWN, *QUARTILES, *ISLANDS))
        return list(names)[:MOST_OTHERS]

    def has(self, name: str) -> bool:
        return name in self.columns

    def last(self, name: str) -> float | None:
        known = np.flatnonzero(np.isfinite(self.columns.get(name, ())))
        return float(self[name][known[-1]]) if len(known) else None

    def curve(self, name: str) -> Column:
        return self.averaged(self[name])

    def averaged(self, column: Column) -> Column:
        """The mean of each stretch of lines, for at most about MOST_POINTS stretches."""
        known, starts = np.isfinite(column), self._starts()
        sums = np.add.reduceat(np.where(known, column, 0), starts)
        return ratio(sums, np.add.reduceat(known, starts, dtype=np.float64))

    def speed(self) -> Column:
        """Games a second over each stretch."""
        ends = np.append(self._starts()[1:], len(self)) - 1
        games, seconds = (np.diff(self[name][ends], prepend=0) for name in ("games", "seconds"))
        return ratio(games, seconds)

    def _starts(self) -> NDArray[np.int64]:
        """Where stretches start. The first and last lines stand alone, to keep the ends true."""
        starts = np.linspace(0, len(self) - 1, MOST_POINTS).astype(np.int64)
        return np.union1d(starts, np.arange(min(len(self), 2)))


class HistoryReader:
    """Follows a file that may be growing, and parses each line once."""

    def __init__(self, path: Path, loads: Callable[[bytes], Any] = json.loads) -> None:
        """`loads` may be a faster parser. What it refuses, such as NaN, goes to `json`."""
        self.path, self._loads = path, loads
        self._start_over()

    def _start_over(self) -> None:
        self._history, self._offset, self._last_text, self._line_count = History(), 0, b"", 0
        self.damaged_line: int | None = None
        """The number of the first line that could not be read. Such lines are left out."""

    def read(self) -> History:
        if not self.path.exists():
            self._start_over()
            return self._history
        parts, unfinished = [], b""
        with self.path.open("rb") as file:
            # A resumed run drops the lines after its checkpoint, and writes others.
            file.seek(self._offset - len(self._last_text))
            if file.read(len(self._last_text)) != self._last_text:
                self._start_over()
                file.seek(0)
            while not unfinished and (texts := file.readlines(BYTES_AT_ONCE)):
                unfinished = b"" if texts[-1].endswith(b"\n") else texts.pop()
                parts.append(history_of(self._whole_lines(texts)))
        self._history = _joined([self._history, *parts])
        last = _parsed(unfinished)  # it may be half written, or only lack its line end
        return _joined([self._history, history_of([last])]) if last else self._history

    def _whole_lines(self, texts: list[bytes]) -> list[Line]:
        try:  # one call for them all is twice as fast
            lines = self._loads(b"[%b]" % b",".join(texts))
        except (ValueError, RecursionError):
            lines = []
        if len(lines) != len(texts) or not all(map(_is_metrics, lines)):
            lines = list(map(_parsed, texts))
            for at, (line, text) in enumerate(zip(lines, texts, strict=True)):
                if not line and not text.isspace():
                    self.damaged_line = self.damaged_line or self._line_count + at + 1
        self._line_count += len(texts)
        self._offset += sum(map(len, texts))
        self._last_text = texts[-1] if texts else self._last_text
        return list(filter(None, lines))


def latest_history(path: Path) -> History:
    """The last whole line alone, however long the file is."""
    if not path.exists():
        return History()
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - LONGEST_LINE, 0))
        lines = filter(None, map(_parsed, reversed(file.read().rsplit(b"\n", 3))))
    return history_of([line] if (line := next(lines, None)) else [])


def history_of(lines: list[Line]) -> History:
    def values(name: str) -> list[Any]:
        return list(map(dict.get, lines, repeat(name)))

    lists = {"fitness_quartiles": QUARTILES, "island_wins": ISLANDS}
    columns: dict[str, Column] = {}
    overflows = 0
    for name in dict.fromkeys(chain.from_iterable(lines)):
        if name in lists:
            rows = [value if type(value) is list else () for value in values(name)]
            columns |= dict(zip(lists[name], map(_column, zip_longest(*rows)), strict=False))
            overflows += sum(None in row for row in rows) if lists[name] is QUARTILES else 0
        elif name != "opener":
            columns[name] = _column(values(name))
    drawable = {name: column for name, column in columns.items() if np.isfinite(column).any()}
    return History(drawable, np.array(list(map(_opener, values("opener"))), "U5"), overflows)


def ratio(top: Column, bottom: Column) -> Column:
    result: Column = np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)
    return result


def _joined(parts: list[History]) -> History:
    parts = [part for part in parts if len(part)]
    if len(parts) < 2:
        return parts[0] if parts else History()
    names = dict.fromkeys(name for part in parts for name in part.columns)
    return History(
        {name: np.concatenate([part[name] for part in parts]) for name in names},
        np.concatenate([part.openers for part in parts]),
        sum(part.overflows for part in parts),
    )


def _parsed(text: bytes) -> Line | None:
    try:
        line = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return line if _is_metrics(line) else None


def _is_metrics(line: object) -> bool:
    return type(line) is dict and type(line.get("generation")) in (int, float)


def _column(values: Sequence[Any]) -> Column:
    if not {int, float, NoneType}.issuperset(map(type, values)):
        values = [value if type(value) in (int, float) else None for value in values]
    try:
        column = np.array(values, float)
    except OverflowError:
        column = np.array([v if v is None or abs(v) < LARGEST else None for v in values], float)
    return np.where(np.abs(column) < LARGEST, column, np.nan)


def _opener(value: object) -> str:
    is_word = type(value) is str and len(value) == 5 and value.isascii() and value.isalpha()
    return str(value).lower() if is_word else ""
