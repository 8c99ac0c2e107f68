"""The evolution strategy: mirrored pairs around a centre estimate a gradient, which AdamW follows.

The estimate needs only the pairs' fitness, so there is no backpropagation. The centre is kept in
float32, since most of its steps would vanish in float16.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurowordle.evolution.algorithm import (
    Fitness,
    Grades,
    Room,
    Slots,
    free_slots,
    mean_of,
    mirrored_pairs,
)
from neurowordle.evolution.mutation import Mutation
from neurowordle.evolution.settings import ResolvedSettings, Utility
from neurowordle.genome import SEGMENT_SCALES, Halves
from neurowordle.network.adamw import AdamW, Floats, Moments, Step
from neurowordle.network.population import Grading, Plan, Population
from neurowordle.runs import schedules
from neurowordle.system.formats import Tensors

CENTRE = 0  # its slot; the children have the others
ROOM = Room(slots=1, saved=6)  # three arrays of float32
FULL_STEP_UNTIL = 0.2
LAST_STEP = 0.02  # as a share of the first


@dataclass(frozen=True)
class State:
    adamw: AdamW
    """It is on the device, and moves on with every generation that is told."""
    generation: int
    fittest: int = CENTRE
    """The slot of the latest generation's best."""

    @property
    def centre(self) -> Floats:
        return self.adamw.moments().centre

    @property
    def momentum(self) -> Floats:
        return self.adamw.moments().momentum

    @property
    def square(self) -> Floats:
        return self.adamw.moments().square


class EvolutionStrategy:
    def __init__(self, population: Population, settings: ResolvedSettings) -> None:
        self.population, self.settings = population, settings
        self._mutation = Mutation(settings)
        # The GPU waits while a plan is made, so what never changes is made once.
        self._pair, self._sign = mirrored_pairs(settings.population)
        self._shares = np.ones((settings.population, 1), np.float32)
        self._moves = (self._mutation.strengths(0) > 0).astype(np.float32)
        self._units = (self._moves * SEGMENT_SCALES).astype(np.float32)

    def start(self, parents: Halves) -> State:
        zeros = np.zeros(parents.shape[1], np.float32)
        return State(AdamW(self.population, CENTRE, Moments(mean_of(parents), zeros, zeros)), 0)

    def ask(self, state: State, progress: float) -> Slots:
        children = np.arange(1, self.settings.population + 1)
        self.population._carry_out(self._plan(children, CENTRE, state.generation, progress))
        return children

    def tell(self, state: State, children: Slots, grades: Grades, progress: float) -> State:
        fitness, steps = grades.fitness, state.generation + 1
        # The centre cancels between mirror images, which leaves their noise. So a pair counts whole
        # or not at all.
        slots, weights = (
            children,
            pair_slopes(fitness, self.settings.utility).repeat(2) * self._sign,
        )
        if not (finite := self.population.finite(children)).all():
            whole = finite.reshape(-1, 2).all(axis=1).repeat(2)
            if not whole.any():
                return State(state.adamw, steps)
            slots, weights = slots[whole], weights[whole]
        state.adamw.descend(slots, weights, self._step(steps, progress))
        return State(state.adamw, steps, int(children[fitness.argmin()]))

    def ask_ahead(
        self, state: State, children: Slots, grading: Grading, progress: float, following: float
    ) -> Slots:
        free, steps = (
            free_slots(self.population, children, np.array([CENTRE])),
            state.generation + 1,
        )
        later, trial_centre = free[:-1], free[-1]
        plan = self._plan(later, trial_centre, steps, following)
        state.adamw.breed_after(self._step(steps, progress), plan, grading)
        return later

    def confirms(self, state: State) -> bool:
        return self.population._is_ahead()

    def leaders(self, state: State) -> Slots:
        return np.array([[CENTRE, state.fittest]])

    def metrics(self, state: State, progress: float) -> dict[str, Any]:
        return {"sigma": self._mutation.sigma(progress)}

    def save(self, state: State) -> Tensors:
        return state.adamw.moments()._asdict()

    def restore(self, tensors: Tensors, generation: int) -> State:
        moments = Moments(*(tensors[name] for name in Moments._fields))
        return State(AdamW(self.population, CENTRE, moments), generation)

    def _plan(self, children: Slots, centre: int, generation: int, progress: float) -> Plan:
        sigma = self._mutation.strengths(progress)
        return Plan(
            children,
            np.full(self._shares.shape, centre),
            weights=self._shares,
            noise_streams=self._pair,
            noise_scales=self._sign,
            sigma=sigma,
            decay=np.zeros_like(sigma),
            seed=self.settings.seed,
            generation=generation,
            crossover="blend",
            tail_share=1,
            weight_share=1,
        )

    def _step(self, steps: int, progress: float) -> Step:
        """The size of a step is in each layer's units. Frozen parts don't decay."""
        settings = self.settings
        first, second = settings.betas
        fading = schedules.held_then_linear(FULL_STEP_UNTIL, LAST_STEP, progress)
        step = settings.step * fading * (1 - second**steps) ** 0.5 / (1 - first**steps)
        sizes, decays = step * self._units, settings.decay * fading * self._moves
        return Step(first, second, sizes, decays)


def pair_slopes(fitness: Fitness, utility: Utility) -> Fitness:
    """How much worse each pair's first child is than its mirror image, scaled to a spread of 1."""
    finite = np.isfinite(fitness)
    if utility == "ranks" or not finite.all():
        # Equals share a rank, so that a pair which ties moves nothing.
        ordered = np.sort(fitness)
        fitness = (ordered.searchsorted(fitness) + ordered.searchsorted(fitness, "right")) / 2
    slopes = fitness[0::2] / 2 - fitness[1::2] / 2
    slopes /= np.abs(slopes).max() or 1  # so that no square overflows
    return slopes / (float(np.sqrt(np.mean(slopes**2))) or 1)
