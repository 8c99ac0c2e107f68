"""Lines for a chart: one run's curve, or the mean and range of several seeds' curves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurowordle.reporting.history import MOST_POINTS, Column
from neurowordle.reporting.run import Run

Points = tuple[Column, Column]
Measure = Callable[[Run, str], Points]
"""Gives a run's x and y values. Its second argument names the metric along the x axis."""

DIGITS = 7  # enough that one loss in a million games doesn't round to none


@dataclass(frozen=True)
class Curve:
    name: str
    colour: int
    x: Column
    y: Column
    is_faint: bool = False
    band: Points | None = None
    """The lower and upper edges of the shaded area around it."""

    def as_json(self) -> dict[str, Any]:
        columns = {"x": self.x, "y": self.y}
        if self.band:
            columns |= {"low": self.band[0], "high": self.band[1]}
        style = {"name": self.name, "colour": self.colour, "faint": self.is_faint}
        return style | {name: _rounded(column) for name, column in columns.items()}


def curve_of(
    runs: Sequence[Run], measure: Measure, along: str, name: str, colour: int, is_faint: bool
) -> Curve | None:
    """None if no run has the figures."""
    lines = [_drawable(*measure(run, along)) for run in runs if len(run.history)]
    lines = [(x, y) for x, y in lines if len(x)]
    if len(lines) < 2:
        return Curve(name, colour, *lines[0], is_faint) if lines else None

    # Seeds log at different moments, so each is read off at the moments of the one that is the
    # median in length. Further on, the mean would be that of a minority.
    grid = sorted((x for x, _ in lines), key=lambda x: x[-1])[len(lines) // 2]
    values = np.array([np.interp(grid, x, y, left=np.nan, right=np.nan) for x, y in lines])
    band = None if is_faint else (np.nanmin(values, axis=0), np.nanmax(values, axis=0))
    return Curve(name, colour, grid, np.nanmean(values, axis=0), is_faint, band)


def metric(name: str) -> Measure:
    return lambda run, along: (run.history.curve(along), run.history.curve(name))


def share_of_answers(name: str) -> Measure:
    return lambda run, along: (run.history.curve(along), run.history.averaged(run.shares_won(name)))


def share_won(kind: str) -> Measure:
    """`kind` is `held_out_` or `forced_`."""

    def measure(run: Run, along: str) -> Points:
        curve = run.history.curve
        return curve(along), curve(f"{kind}wins") / np.maximum(curve(f"{kind}games"), 1)

    return measure


def share_lost(run: Run, along: str) -> Points:
    """In even steps along a logarithmic axis, whose left half means of stretches would lose."""
    rows = np.unique(np.geomspace(1, len(run.history), MOST_POINTS).round().astype(int)) - 1
    work, lost = run.history[along][rows], 1 - run.shares_won("wins")[rows]
    return np.where(work > 0, work, np.nan), np.maximum(lost, 0)


def speed(run: Run, along: str) -> Points:
    return run.history.curve(along), run.history.speed()


def _drawable(x: Column, y: Column) -> Points:
    """The points that are known, in the order of x, and with one for each x."""
    known = np.isfinite(x) & np.isfinite(y)
    distinct, rows = np.unique(x[known][::-1], return_index=True)
    return distinct, y[known][::-1][rows]


def _rounded(column: Column) -> list[float | None]:
    known = np.isfinite(column)
    # Whole numbers stay exact, so that neighbouring counts of games remain apart.
    largest = float(np.abs(column[known]).max(initial=0)) or 1.0
    rounded = column.round(max(DIGITS - int(np.ceil(np.log10(max(largest, 1e-100)))), 0))
    return [value if ok else None for value, ok in zip(rounded.tolist(), known, strict=True)]
