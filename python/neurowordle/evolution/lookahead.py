"""Keeps a GPU one generation ahead of Python, so that it never waits between two.

While a generation plays, the next is queued behind it, and the device works out its parents from
the results. Python still grades and selects as in any run. The queued generation is used only if it
is the one that Python then asks for, so no result depends on this.
"""

from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from neurowordle.evolution.algorithm import Algorithm, Slots, State
from neurowordle.evolution.batches import Batches
from neurowordle.evolution.grader import shaping_weight
from neurowordle.evolution.race import Race
from neurowordle.evolution.selection import Selection
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.network.population import Grading, Population
from neurowordle.network.results import Results
from neurowordle.system.device import Device

MOST_GENOMES = 2048  # a second generation needs room, which a longer one would not repay


def suits(
    settings: ResolvedSettings,
    device: Device,
    own_rule: Selection | None,
    kind: type[Population],
    genomes: int,
) -> bool:
    """Whether the device can foresee generations of so many genomes, and would gain by it."""
    is_plain_ga = (
        settings.algorithm == "ga"
        and settings.selection == "truncation"
        and not (own_rule or settings.elites or settings.migrants)
    )
    is_plain_es = settings.algorithm == "es" and settings.utility == "differences"
    return (
        (is_plain_ga or is_plain_es)
        and settings.fitness is None
        and settings._plays_whole_games()
        and kind is Population  # a cluster's worker plays only a part of a generation
        and genomes <= MOST_GENOMES
        and _is_worth_it(settings, device)
    )


def _is_worth_it(settings: ResolvedSettings, device: Device) -> bool:
    return device.kind == "cuda" and not settings.tail_sigma


@runtime_checkable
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


class Lookahead:
    def __init__(self, algorithm: Algorithm[Any], batches: Batches, race: Race) -> None:
        assert isinstance(algorithm, Foreseeable)
        self.algorithm: Foreseeable[Any] = algorithm
        self.batches, self.race = batches, race
        self.population, self.settings = algorithm.population, batches.settings
        self._queued: Queued | None = None

    def ask(self, state: Any, progress: float) -> Slots:
        """As the algorithm's `ask`, but the generation also starts to play, if it has not yet."""
        queued, self._queued = self._queued, None
        if (
            queued
            and (queued.generation, queued.progress) == (state.generation, progress)
            and queued.difficulty is self.batches.difficulty
            and self.algorithm.confirms(state)
        ):
            return queued.children
        children = self.algorithm.ask(state, progress)
        self._start(children, state.generation, progress)
        return children

    def play(self, state: Any, children: Slots, progress: float, following: float) -> Results:
        """Queues the next generation, for the progress `following`, and then waits for this one."""
        settings, generation = self.settings, state.generation + 1
        weight = shaping_weight(settings, progress)
        grading = Grading(weight, settings.opener_weight, settings.split_weights)
        later = self.algorithm.ask_ahead(state, children, grading, progress, following)
        self._start(later, generation, following)
        self._queued = Queued(later, generation, following, self.batches.difficulty)
        return self.population._finish()

    def _start(self, children: Slots, generation: int, progress: float) -> None:
        batch = self.batches.draw(generation, progress, len(children))
        openers = self.race.forced_on(len(children))
        self.population._start(
            children, batch.answers, openers, batch.action_count, self.settings.mask
        )
