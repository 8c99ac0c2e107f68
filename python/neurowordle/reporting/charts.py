"""The charts of one run, or of several laid over each other. Each answers its title's question.

This decides what a chart holds. static/charts.js draws it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Literal, NamedTuple

import numpy as np

from neurowordle.reporting import curves
from neurowordle.reporting.curves import Curve, Measure, metric, share_of_answers, share_won
from neurowordle.reporting.history import ISLANDS
from neurowordle.reporting.run import Run
from neurowordle.reporting.subjects import Subject

MOST_OPENERS, OPENER_SAMPLES = 8, 100
MOST_STAGE_MARKS = 100
AXIS_NAMES = {"generation": "generation", "games": "games played"}
TRAINING, HELD_OUT, FORCED = "training answers", "held-out answers", "random first guesses"


class Line(NamedTuple):
    label: str
    measure: Measure
    is_faint: bool = False
    is_compared: bool = True
    """False for a line that would bury a comparison of several runs."""
    band: tuple[Measure, Measure] | None = None


@dataclass(frozen=True)
class Chart:
    question: str
    how_to_read: str
    lines: Sequence[Line]
    """The chart is left out unless some run has the figures for the first."""
    scale: Literal["number", "from zero", "share", "small share", "log share"] = "number"
    is_technical: bool = False
    along: str = "generation"
    curves: Sequence[Curve] = ()
    stage_starts: Sequence[float] = ()

    def as_json(self) -> dict[str, Any]:
        return {
            "along": AXIS_NAMES[self.along],
            "scale": self.scale,
            "curves": [curve.as_json() for curve in self.curves],
            "marks": list(self.stage_starts),
        }


class OpenerSpan(NamedTuple):
    start: float
    """As a share of the run, as is `length`."""
    length: float


def run_charts(subjects: Sequence[Subject]) -> list[Chart]:
    """Every chart that some run has the figures for."""
    trained = {place: subject for place, subject in enumerate(subjects) if subject.runs}
    runs = [run for subject in trained.values() for run in subject.runs if len(run.history)]
    if not runs:
        return []
    is_single = len(trained) == 1
    # A generation costs more in one algorithm than in another, so comparisons count games.
    by_games = len(runs) > 1 and all(run.history.has("games") for run in runs)
    charts = []
    for chart in (*_results(runs, is_single), *_workings(runs)):
        along = "games" if by_games else chart.along
        drawn = [
            [
                _curve(subject, place, chart.lines, at, along, is_single)
                for place, subject in trained.items()
            ]
            for at in range(len(chart.lines))
        ]
        if any(drawn[0]):
            shown = [curve for row in drawn for curve in row if curve]
            marks = _stage_starts(runs[0], along) if len(runs) == 1 else ()
            charts.append(replace(chart, along=along, curves=shown, stage_starts=marks))
    return charts


def _curve(
    subject: Subject, place: int, lines: Sequence[Line], at: int, along: str, is_single: bool
) -> Curve | None:
    """With one subject, colours tell its lines apart. With several, they tell the subjects."""
    label, measure, is_faint, is_compared, band = lines[at]
    name = label if is_single else f"{subject.name}, {label}" if lines[1:] else subject.name
    colour = place if not is_single else 0 if is_faint else at
    if not is_compared and not is_single:
        return None
    curve = curves.curve_of(subject.runs, measure, along, name, colour, is_faint)
    if curve and band and (run := subject.run):
        low, high = (np.interp(curve.x, *edge(run, along)) for edge in band)
        curve = replace(curve, band=(low, high))
    return curve


def _results(runs: Sequence[Run], is_single: bool) -> Iterator[Chart]:
    now = "the latest network" if runs[0].is_by_gradients else "the latest generation"
    training = Line(TRAINING, share_of_answers("wins"))
    held_out, forced = Line(HELD_OUT, share_won("held_out_")), Line(FORCED, share_won("forced_"))
    current = Line(now, share_of_answers("current_wins"), is_faint=True)
    yield Chart(
        "Is it learning to win?" if is_single else "Which learns to win sooner?",
        "The share of games that the best network so far wins. Higher is better.",
        [training, held_out, forced, current] if is_single else [training],
        "share",
    )
    if not is_single:
        faint = training._replace(is_faint=True)
        yield Chart(
            "Do they win on answers that they never trained on?",
            "Thick: held-out answers. Thin: training answers. A wide gap is learning by heart.",
            [held_out, faint],
            "share",
        )
        yield Chart(
            "Do they win when the first guess is not theirs?",
            "Thick: from random first guesses. Thin: from their own. A wide gap means that a "
            "network knows only the boards that its own opener leads to.",
            [forced, faint],
            "share",
        )
    means = [
        Line(TRAINING, metric("mean_guesses")),
        Line(HELD_OUT, metric("held_out_mean_guesses")),
        Line(FORCED, metric("forced_mean_guesses")),
        Line(now, metric("current_mean_guesses"), is_faint=True),
    ]
    yield Chart(
        "How many guesses does a game take?",
        "The mean of the best network so far. A lost game counts as 7, so lower is better.",
        means if is_single else means[:1],
    )
    yield Chart(
        "How much work do the last losses take?",
        "The share of its training answers that it still loses. Over a wide range the scales "
        "are logarithmic, so that the last few losses show. Lower is better.",
        [Line("lost", curves.share_lost)],
        "log share",
        along="games",
    )
    yield Chart(
        "Is the run's own fitness improving?",
        "The fitness of the best network so far, by the function that the run was given. "
        "Lower is better.",
        [Line("best so far", metric("best_fitness"))],
    )
    yield Chart(
        "How many kinds of player has it found?",
        "The share of the map's cells that hold a network.",
        [Line("cells filled", metric("coverage"))],
        "small share",
    )


def _workings(runs: Sequence[Run]) -> Iterator[Chart]:
    islands = [Line(f"island {at + 1}", share_of_answers(name)) for at, name in enumerate(ISLANDS)]
    middle_half = metric("lower_quartile"), metric("upper_quartile")
    charts = [
        Chart(
            "Is there anything to choose between its networks?",
            "Fitness is the score that picks the parents, and lower is better. Selection needs the "
            "best network to be clearly below the rest; the shading holds the middle half. Fitness "
            "may also fall with no better play, as its part for narrowing the answers is turned "
            "down during the run.",
            [
                Line("best network", metric("fitness")),
                Line(
                    "middle network",
                    metric("median"),
                    is_faint=True,
                    is_compared=False,
                    band=middle_half,
                ),
            ],
        ),
        Chart(
            "Is the population still varied?",
            "Thick: how far the best network's weights are from the average of the parents. Thin: "
            "sigma, the size of a mutation. Near 0, all are alike and learning stops.",
            [Line("diversity", metric("diversity")), Line("sigma", metric("sigma"), is_faint=True)],
            "from zero",
        ),
        Chart(
            "Which island leads?",
            "An island is a part of the population that breeds apart. Each line is the share of "
            "games that one wins.",
            [line for line, name in zip(islands, ISLANDS, strict=True) if _any_has(runs, name)]
            or islands[:1],
            "share",
        ),
        Chart(
            "How fast does it run?",
            "Games played each second. A drop usually means that the machine is busy.",
            [Line("games a second", curves.speed)],
            "from zero",
        ),
    ]
    for name in dict.fromkeys(name for run in runs for name in run.history.others):
        how = "A figure that this run writes to its metrics, shown as it is."
        charts.append(Chart(f"How does {name} change?", how, [Line(name, metric(name))]))
    return (replace(chart, is_technical=True) for chart in charts)


def _any_has(runs: Sequence[Run], name: str) -> bool:
    return any(run.history.has(name) for run in runs)


def _stage_starts(run: Run, along: str) -> list[float]:
    ends = run.history[along][np.flatnonzero(np.diff(run.history["stage"]) > 0)]
    return [float(end) for end in ends[np.isfinite(ends)][:MOST_STAGE_MARKS]]


def opener_spans(run: Run) -> dict[str, list[OpenerSpan]]:
    """When each of the commonest openers was in use, from a sample of the metrics lines."""
    count = min(len(run.history), OPENER_SAMPLES)
    sample = run.history.openers[np.linspace(0, len(run.history) - 1, count).astype(int)].tolist()
    common = dict(Counter(filter(None, sample)).most_common(MOST_OPENERS))
    spans: dict[str, list[OpenerSpan]] = {}
    start = 0
    for word, same in groupby(word if word in common or not word else "others" for word in sample):
        length = len(list(same))
        if word:
            spans.setdefault(word, []).append(OpenerSpan(start / count, length / count))
        start += length
    return spans
