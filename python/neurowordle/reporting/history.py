"""A run's metrics as columns. A value that is absent, null or not finite is NaN."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurowordle.system.errors import InputError

Column = NDArray[np.float64]

NUMBERS = (
    *("generation", "games", "seconds", "wins", "mean_guesses"),
    *("current_wins", "current_mean_guesses", "fitness", "diversity", "sigma"),
    *("held_out_games", "held_out_wins", "held_out_mean_guesses"),
)
QUARTILES = ("lower_quartile", "median", "upper_quartile")
MOST_OTHERS, MOST_ISLANDS = 12, 16
LARGEST = 1e100  # a loss that diverges would overflow the arithmetic of a chart
MOST_POINTS = 400  # on a curve: about one for each pixel of a chart


@dataclass(frozen=True)
class History:
    columns: dict[str, Column]
    openers: list[str | None]
    overflows: int
    """Metrics lines in which a quarter or more of the genomes were not finite."""
    others: list[str]
    """The columns of any further numbers in the metrics lines."""
    islands: list[str]
    """The columns of each island's wins."""

    def __len__(self) -> int:
        return len(self.openers)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def has(self, name: str) -> bool:
        if name == "opener":
            return any(self.openers)
        if name == "island_wins":
            return any(map(self.has, self.islands))
        return name in self.columns and bool(np.isfinite(self[name]).any())

    def last(self, name: str) -> float | None:
        known = self[name][np.isfinite(self[name])]
        return float(known[-1]) if len(known) else None

    def curve(self, name: str) -> Column:
        """The mean of each stretch of metrics lines, for at most MOST_POINTS stretches."""
        known, starts = np.isfinite(self[name]), self._starts()
        sums = np.add.reduceat(np.where(known, self[name], 0), starts)
        return _ratio(sums, np.add.reduceat(known.astype(np.float64), starts))

    def speed(self) -> Column:
        """Games a second over each stretch."""
        ends = np.append(self._starts()[1:], len(self)) - 1
        games, seconds = (np.diff(self[name][ends], prepend=0) for name in ("games", "seconds"))
        return _ratio(games, seconds)

    def _starts(self) -> NDArray[np.int64]:
        """Where stretches start. The first and last lines stand alone, to keep the ends true."""
        starts = np.linspace(0, len(self) - 1, MOST_POINTS).astype(np.int64)
        return np.union1d(starts, np.arange(min(len(self), 2)))


def read_history(path: Path) -> History:
    lines = _metrics_lines(path) if path.exists() else []
    known = {*NUMBERS, *QUARTILES, "opener"}
    others = [name for name in _numeric_keys(lines) if name not in known][:MOST_OTHERS]
    columns = {name: _column([line.get(name) for line in lines]) for name in (*NUMBERS, *others)}
    spreads, wins = _lists(lines, "fitness_quartiles"), _lists(lines, "island_wins")
    count = min(max(map(len, wins), default=0), MOST_ISLANDS)
    islands = [f"island_wins[{at}]" for at in range(count)]
    columns |= _columns_of(spreads, QUARTILES) | _columns_of(wins, islands)
    openers = [_opener(line.get("opener")) for line in lines]
    return History(columns, openers, sum(None in spread for spread in spreads), others, islands)


def _metrics_lines(path: Path) -> list[dict[str, Any]]:
    texts, lines = path.read_bytes().splitlines(keepends=True), []
    for number, text in enumerate(texts, start=1):
        try:
            line = json.loads(text)
        except ValueError:
            # A run that is still going may be halfway through its last line.
            if text.isspace() or not text.endswith(b"\n"):
                continue
            line = None
        if not isinstance(line, dict) or not isinstance(line.get("generation"), int | float):
            raise InputError(f"{path}, line {number}: it is not a JSON object with a generation")
        lines.append(line)
    return lines


def _numeric_keys(lines: list[dict[str, Any]]) -> dict[str, None]:
    return {
        name: None for line in lines for name, value in line.items() if type(value) in (int, float)
    }


def _column(values: list[Any]) -> Column:
    return np.array([value if _is_drawable(value) else None for value in values], float)


def _is_drawable(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < LARGEST


def _lists(lines: list[dict[str, Any]], name: str) -> list[list[Any]]:
    return [value if isinstance(value := line.get(name), list) else [] for line in lines]


def _columns_of(lists: list[list[Any]], names: Sequence[str]) -> dict[str, Column]:
    return {
        name: _column([values[at] if at < len(values) else None for values in lists])
        for at, name in enumerate(names)
    }


def _opener(value: object) -> str | None:
    is_word = isinstance(value, str) and len(value) == 5 and value.isascii() and value.isalpha()
    return str(value).lower() if is_word else None


def _ratio(top: Column, bottom: Column) -> Column:
    ratio: Column = np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)
    return ratio
