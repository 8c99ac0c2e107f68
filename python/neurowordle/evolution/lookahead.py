"""Keeps a GPU one generation ahead of Python, so that it never waits between two.

While a generation plays, the next is queued behind it, and the device works out its parents from
the results. Python still grades and selects as in any run. The queued generation is used only if it
is the one that Python then asks for, so no result depends on this.
"""

from contextlib import suppress
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from neurowordle.evolution.algorithm import Algorithm, Fitness, Slots, State
from neurowordle.evolution.grader import shaping_weight
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.evolution.trainer import Trainer
from neurowordle.network.population import Grading
from neurowordle.runs.initialisation import Start
from neurowordle.system.device import Device
from neurowordle.system.memory import NoRoomError

MOST_GENOMES = 2048  # a second generation needs room, which a longer one would not repay


def trainer_for_run(settings: ResolvedSettings, start: Start, device: Device) -> Trainer:
    """One that looks ahead, if that would gain time and there is room for two generations."""
    task, ancestor, parents = start
    if _can_be_foreseen(settings) and _is_worth_it(settings, device):
        with suppress(NoRoomError):
            return LookaheadTrainer(settings, task, ancestor, device, parents=parents)
    return Trainer(settings, task, ancestor, device, parents=parents)


def _can_be_foreseen(settings: ResolvedSettings) -> bool:
    is_plain_ga = (
        settings.algorithm == "ga"
        and settings.selection == "truncation"
        and not (settings.elites or settings.migrants)
    )
    is_plain_es = settings.algorithm == "es" and settings.utility == "differences"
    is_graded = settings.fitness is None and settings._plays_whole_games()
    return (is_plain_ga or is_plain_es) and is_graded


def _is_worth_it(settings: ResolvedSettings, device: Device) -> bool:
    return device.kind == "cuda" and settings.population <= MOST_GENOMES and not settings.tail_sigma


class Foreseeable(Algorithm[State], Protocol[State]):
    def ask_ahead(
        self, state: State, children: Slots, grading: Grading, progress: float, following: float
    ) -> Slots:
        """Queues the generation that `ask` will make once `children` are told, and gives its slots.

        `progress` will be that of `tell`, and `following` that of `ask`.
        """

    def confirms(self, state: State) -> bool:
        """Whether that generation is still under way, and has the parents of this state."""


class Queued(NamedTuple):
    """A generation that the device has been given, and what was assumed about it."""

    children: Slots
    generation: int
    progress: float
    difficulty: NDArray[np.float64]


class LookaheadTrainer(Trainer):
    _holds_two_generations = True
    algorithm: Foreseeable[Any]
    _queued: Queued | None = None

    def step_ahead(self, progress: float, following: float | None) -> Fitness:
        """As `step`. The next generation is queued too, if its progress `following` is given."""
        self.progress, self._unchecked = progress, None
        self.children = children = self._started_children()
        if following is not None:
            self._queue_next(children, following)
        results = self.population._finish()
        self.games += int(results.histogram[0].sum()) * len(children)
        grades = self.grader.grades(results, progress)
        self.advance(grades)
        return grades.fitness

    def _started_children(self) -> Slots:
        """As the algorithm's `ask`, but the generation also starts to play, if it has not yet."""
        queued, self._queued = self._queued, None
        if (
            queued
            and (queued.generation, queued.progress) == (self.generation, self.progress)
            and queued.difficulty is self.batches.difficulty
            and self.algorithm.confirms(self.state)
        ):
            return queued.children
        children = self.algorithm.ask(self.state, self.progress)
        self._start(children, self.generation, self.progress)
        return children

    def _queue_next(self, children: Slots, following: float) -> None:
        settings, generation = self.settings, self.generation + 1
        weight = shaping_weight(settings, self.progress)
        grading = Grading(weight, settings.opener_weight, settings.split_weights)
        later = self.algorithm.ask_ahead(self.state, children, grading, self.progress, following)
        self._start(later, generation, following)
        self._queued = Queued(later, generation, following, self.batches.difficulty)

    def _start(self, children: Slots, generation: int, progress: float) -> None:
        batch = self.batches.draw(generation, progress, len(children))
        openers = self.race.forced_on(len(children))
        self.population._start(
            children, batch.answers, openers, batch.action_count, self.settings.mask
        )
