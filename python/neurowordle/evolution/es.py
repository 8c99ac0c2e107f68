"""The evolution strategy: mirrored pairs around a centre estimate a gradient, which AdamW follows.

The estimate needs only the pairs' fitness, so there is no backpropagation. The centre is kept in
float32, since most of its steps would vanish in float16.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurowordle.evolution.algorithm import Fitness, Grades, Room, Slots, mean_of, mirrored_pairs
from neurowordle.evolution.mutation import Mutation
from neurowordle.evolution.settings import ResolvedSettings, Utility
from neurowordle.genome import LAYERS, NETWORK_SIZE, SEGMENT_SCALES, Halves
from neurowordle.network.population import Population
from neurowordle.runs import schedules
from neurowordle.system.formats import Tensors

Floats = NDArray[np.float32]

CENTRE = 0  # its slot; the children have the others
ROOM = Room(slots=1, saved=6)  # three arrays of float32
LARGEST_WEIGHT = float(np.finfo(np.float16).max)
EPSILON = 1e-8
FULL_STEP_UNTIL = 0.2
LAST_STEP = 0.02  # as a share of the first


@dataclass(frozen=True)
class State:
    centre: Floats
    momentum: Floats
    """The gradient's running mean, and its running square."""
    square: Floats
    generation: int
    fittest: int = CENTRE
    """The slot of the latest generation's best."""


class EvolutionStrategy:
    def __init__(self, population: Population, settings: ResolvedSettings) -> None:
        self.population, self.settings = population, settings
        self._mutation = Mutation(settings)
        self._pair, self._sign = mirrored_pairs(settings.population)
        starts = [*(layer.offset for layer in LAYERS), NETWORK_SIZE, population.genome_size]
        moves = self._mutation.strengths(0) > 0
        self._units = np.repeat(moves * SEGMENT_SCALES, np.diff(starts)).astype(np.float32)

    def start(self, parents: Halves) -> State:
        zeros = np.zeros(parents.shape[1], np.float32)
        return self._placed(State(mean_of(parents), zeros, zeros, generation=0))

    def ask(self, state: State, progress: float) -> Slots:
        settings = self.settings
        children = np.arange(1, settings.population + 1)
        self.population.breed(
            children,
            np.full((len(children), 1), CENTRE),
            sigma=self._mutation.strengths(progress),
            seed=settings.seed,
            generation=state.generation,
            noise_streams=self._pair,
            noise_scales=self._sign,
        )
        return children

    def tell(self, state: State, children: Slots, grades: Grades, progress: float) -> State:
        fitness = grades.fitness
        # The centre cancels between mirror images, which leaves their noise. So a pair counts whole
        # or not at all.
        weights = pair_slopes(fitness, self.settings.utility)[self._pair] * self._sign
        whole = self.population.finite(children).reshape(-1, 2).all(axis=1).repeat(2)
        if not whole.any():
            return replace(state, generation=state.generation + 1, fittest=CENTRE)
        gradient = self.population.combine(children[whole], weights[whole])
        moved = self._descend(state, gradient, progress)
        return self._placed(replace(moved, fittest=int(children[fitness.argmin()])))

    def leaders(self, state: State) -> Slots:
        return np.array([[CENTRE, state.fittest]])

    def metrics(self, state: State, progress: float) -> dict[str, Any]:
        return {"sigma": self._mutation.sigma(progress)}

    def save(self, state: State) -> Tensors:
        return {"centre": state.centre, "momentum": state.momentum, "square": state.square}

    def restore(self, tensors: Tensors, generation: int) -> State:
        stored = tensors["centre"], tensors["momentum"], tensors["square"]
        return self._placed(State(*stored, generation))

    def _descend(self, state: State, gradient: Floats, progress: float) -> State:
        """A step of AdamW, in each layer's units."""
        settings, steps = self.settings, state.generation + 1
        first, second = settings.betas
        momentum = first * state.momentum + (1 - first) * gradient
        square = second * state.square + (1 - second) * gradient * gradient
        fading = schedules.held_then_linear(FULL_STEP_UNTIL, LAST_STEP, progress)
        step = settings.step * fading * (1 - second**steps) ** 0.5 / (1 - first**steps)
        change = step * self._units * momentum / (np.sqrt(square) + EPSILON)
        centre = state.centre - settings.decay * fading * state.centre * (self._units > 0) - change
        return State(centre.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT), momentum, square, steps)

    def _placed(self, state: State) -> State:
        self.population.write([CENTRE], state.centre[None])
        return state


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
