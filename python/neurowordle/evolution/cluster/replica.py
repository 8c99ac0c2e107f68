"""The copy of a run that the driver and every worker keep.

A generation follows from the seed, the progress and the fitness of the one before. So copies that
are told the same few numbers hold the same genomes, and no weights need to travel.
"""

import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurowordle.evolution.algorithm import Fitness
from neurowordle.evolution.cluster.lazy_population import LazyPopulation
from neurowordle.evolution.trainer import Trainer
from neurowordle.network.population import Population
from neurowordle.system.storage import Tensors


class News(NamedTuple):
    """What brings a copy from the last generation to this one."""

    fitness: Fitness
    difficulty: NDArray[np.float64] | None
    """Of each answer, if a check has changed it."""


class Snapshot(NamedTuple):
    """What brings a new copy to this generation. No other message of a run holds weights."""

    values: dict[str, Any]
    tensors: Tensors


class Replica(Trainer):
    def catch_up(self, update: News | Snapshot) -> None:
        if isinstance(update, Snapshot):
            self.restore(*update)
            return
        self.tell(update.fitness)
        if update.difficulty is not None:
            self._difficulty = update.difficulty

    def grade(self, part: slice) -> Fitness:
        """A part of the generation plays, and gets the usual fitness."""
        return self._graded(self._play(part, shaping=True, keep_games=False))

    def fingerprint(self) -> int:
        """Of the generation's first genome, which descends from all that went before."""
        return zlib.crc32(self.population.read(self._asked()[:1]).data)

    def _kind_of_population(self) -> type[Population]:
        # The gradient of ES sums every child, so they are best built while the workers play.
        return Population if self.settings.algorithm == "es" else LazyPopulation
