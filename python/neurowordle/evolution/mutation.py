"""How children are made from their parents, and how strongly they mutate as a run goes on."""

import numpy as np
from numpy.typing import NDArray

from neurowordle.evolution.algorithm import Slots, mirrored_pairs
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.genome import SEGMENT_SCALES
from neurowordle.network.population import Plan, Population
from neurowordle.runs import schedules


class Mutation:
    def __init__(self, settings: ResolvedSettings) -> None:
        self._start, self._end = settings.sigma_start, settings.sigma_end
        shares = [*settings.layer_sigmas, settings.tail_sigma / settings.sigma_start]
        self._units = np.array(SEGMENT_SCALES * shares, np.float32)

    def sigma(self, progress: float) -> float:
        return schedules.geometric(self._start, self._end, progress)

    def strengths(self, progress: float) -> NDArray[np.float32]:
        """The noise's standard deviation in each of the five layers and the tail."""
        return self.sigma(progress) * self._units


class Breeder:
    """Makes families: two children with the same parents and opposite noise."""

    def __init__(self, population: Population, settings: ResolvedSettings) -> None:
        self.population, self.settings, self.mutation = population, settings, Mutation(settings)
        self.parents_each = 1 if settings.crossover == "none" else settings.parents_per_child
        # The GPU waits while a plan is made, so what never changes is made once.
        self._family, self._sign = mirrored_pairs(settings.population)
        moves = self.mutation.strengths(0) > 0  # frozen parts don't decay
        self._decays = (settings.decay * moves).astype(np.float32)
        shape = settings.population, self.parents_each
        self._shares = np.full(shape, 1 / self.parents_each, np.float32)

    def breed(self, children: Slots, mates: Slots, generation: int, progress: float) -> None:
        self.population._carry_out(self.plan(children, mates, generation, progress))

    def plan(self, children: Slots, mates: Slots, generation: int, progress: float) -> Plan:
        """`mates` has the parents of each family in its last axis."""
        settings, count = self.settings, len(children)
        return Plan(
            children,
            mates.reshape(-1, self.parents_each).take(self._family[:count], axis=0),
            weights=self._shares[:count],
            noise_streams=self._family[:count],
            noise_scales=self._sign[:count],
            sigma=self.mutation.strengths(progress),
            decay=self._decays * (self.mutation.sigma(progress) / settings.sigma_start),
            seed=settings.seed,
            generation=generation,
            crossover="blend" if settings.crossover == "none" else settings.crossover,
            tail_share=settings.tail_share,
            weight_share=settings.weight_share,
        )
