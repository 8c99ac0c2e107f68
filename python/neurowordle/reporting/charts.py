"""The charts of one run, or of several laid over each other."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, PercentFormatter

from neurowordle.reporting.history import MOST_POINTS, Column
from neurowordle.reporting.subjects import Run
from neurowordle.reporting.svg import chart, colour_of, dashes_of

MOST_OPENERS = 10
FEW_POINTS = 12  # a curve this short gets markers, since a line of one point would not show

Runs = Mapping[int, Run]
"""By their places in the report, which decide their colours."""


class Chart(NamedTuple):
    title: str
    caption: str
    svg: Markup


def run_charts(runs: Runs) -> list[Chart]:
    """Every chart that some run has the figures for."""
    kinds = (
        "the network as it stands" if run.is_by_gradients else "the population's centre"
        for run in runs.values()
    )
    best, current = "Bold: the best so far.", ", or ".join(dict.fromkeys(kinds))
    if any(run.history.has("current_wins") for run in runs.values()):
        best += f" Faint: {current}."
    plans: list[tuple[str, str, str, Callable[[Runs, Axes], None]]] = [
        ("wins", "Games won", best, _wins),
        ("mean_guesses", "Mean guesses", f"A loss counts as 7. {best}", _mean_guesses),
        (
            "held_out_wins",
            "Held-out answers won",
            "Bold: those that the best never trained on. Faint: those that it did.",
            _held_out,
        ),
        ("island_wins", "Islands", "Games won by each island's centre.", _islands),
        ("games", "Losses by work", "Both scales are logarithmic, to show the last few.", _losses),
        (
            "fitness",
            "Spread of fitness",
            "Lower is better. Bold: the best child. Faint and shaded: the median and the middle "
            "half. It falls as the shaping fades, too.",
            _fitness,
        ),
        (
            "diversity",
            "Diversity",
            "Bold: the best genome's distance from the centre. Faint: sigma.",
            partial(_pair, "diversity", "sigma"),
        ),
        ("opener", "Openers", f"The first guess of {current}.", _openers),
        ("seconds", "Speed", "Games a second, with the time of checks included.", _speed),
    ]
    others = dict.fromkeys(name for run in runs.values() for name in run.history.others)
    plans += [(name, name, "As the run reports it.", partial(_single, name)) for name in others]
    charts = []
    for column, title, caption, draw in plans:
        if shown := {place: run for place, run in runs.items() if run.history.has(column)}:
            charts.append(Chart(title, caption, chart(partial(draw, shown))))
    return charts


def _line(axes: Axes, place: int, x: Column, y: Column, faint: bool = False) -> None:
    known = np.isfinite(x) & np.isfinite(y)
    axes.plot(
        x[known],
        y[known],
        color=colour_of(place),
        linestyle="-" if faint else (0, dashes_of(place)),
        linewidth=0.8 if faint else 1.8,
        alpha=0.5 if faint else 1,
        marker="." if known.sum() <= FEW_POINTS else "",
    )


def _pair(bold: str, faint: str, runs: Runs, axes: Axes, per_answer: bool = False) -> None:
    for place, run in runs.items():
        generations, scale = run.history.curve("generation"), len(run.answers) if per_answer else 1
        _line(axes, place, generations, run.history.curve(faint) / scale, faint=True)
        _line(axes, place, generations, run.history.curve(bold) / scale)


def _single(name: str, runs: Runs, axes: Axes) -> None:
    for place, run in runs.items():
        _line(axes, place, run.history.curve("generation"), run.history.curve(name))


def _wins(runs: Runs, axes: Axes) -> None:
    _pair("wins", "current_wins", runs, axes, per_answer=True)
    _as_shares(axes)


def _held_out(runs: Runs, axes: Axes) -> None:
    for place, run in runs.items():
        curve = run.history.curve
        generations, games = curve("generation"), np.maximum(curve("held_out_games"), 1)
        _line(axes, place, generations, curve("wins") / len(run.answers), faint=True)
        _line(axes, place, generations, curve("held_out_wins") / games)
    _as_shares(axes)


def _islands(runs: Runs, axes: Axes) -> None:
    for place, run in runs.items():
        for wins in map(run.history.curve, run.history.islands):
            _line(axes, place, run.history.curve("generation"), wins / len(run.answers))
    _as_shares(axes)


def _as_shares(axes: Axes) -> None:
    axes.set_ylim(0, 1.03)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _mean_guesses(runs: Runs, axes: Axes) -> None:
    _pair("mean_guesses", "current_mean_guesses", runs, axes)


def _losses(runs: Runs, axes: Axes) -> None:
    for place, run in runs.items():
        games, wins = run.history["games"], run.history["wins"]
        # Even steps along a logarithmic axis; means of stretches would lose its left half.
        rows = np.unique(np.geomspace(1, len(games), MOST_POINTS).round().astype(int)) - 1
        _line(axes, place, games[rows], np.maximum(len(run.answers) - wins[rows], 0))
    axes.set_xscale("symlog", linthresh=1)
    axes.set_yscale("symlog", linthresh=1, linscale=0.3)
    axes.set(xlabel="games played", ylabel="answers lost")
    axes.set_ylim(-0.2, 1.5 * max(len(run.answers) for run in runs.values()))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(EngFormatter(sep=""))
    axes.minorticks_off()


def _fitness(runs: Runs, axes: Axes) -> None:
    _pair("fitness", "median", runs, axes)
    for place, run in runs.items():
        x, low, high = map(run.history.curve, ("generation", "lower_quartile", "upper_quartile"))
        axes.fill_between(x, low, high, color=colour_of(place), alpha=0.2, linewidth=0)


def _speed(runs: Runs, axes: Axes) -> None:
    for place, run in runs.items():
        _line(axes, place, run.history.curve("generation"), run.history.speed())
    axes.set_ylim(0, 1.1 * abs(axes.get_ylim()[1]))
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))


def _openers(runs: Runs, axes: Axes) -> None:
    """A row for each of the commonest openers, and in it a lane for each run."""
    shares: Counter[str] = Counter()
    for run in runs.values():
        counts = Counter(filter(None, run.history.openers))
        shares.update({word: 10**6 * count // len(run.history) for word, count in counts.items()})
    words = [word for word, _ in shares.most_common(MOST_OPENERS)]
    rows = {word: row for row, word in enumerate(words)}
    height = 0.8 / len(runs)
    for lane, (place, run) in enumerate(runs.items()):
        for word, start, end in _opener_spans(run):
            middle = rows.get(word, len(words)) - 0.4 + (lane + 0.5) * height
            axes.barh(middle, end - start, height, start, color=colour_of(place), linewidth=0)
    labels = [word.upper() for word in words] + ["others"] * (len(shares) > len(words))
    axes.set_yticks(range(len(labels)), labels, fontsize=8.5)
    axes.set_ylim(max(len(labels), 4) - 0.5, -0.5)


def _opener_spans(run: Run) -> list[tuple[str, float, float]]:
    """Each opener with the generations that it held, from a sample of the metrics lines."""
    history = run.history
    rows = np.unique(np.linspace(0, len(history) - 1, MOST_POINTS // 4).astype(int))
    edges = [0.0, *history["generation"][rows]]
    spans: list[tuple[str, float, float]] = []
    for row, (start, end) in zip(rows, pairwise(edges), strict=True):
        if word := history.openers[row]:
            continues = bool(spans) and spans[-1][0] == word
            spans.append((word, spans.pop()[1] if continues else start, end))
    return spans
