"""The copy of a run that the driver and every worker keep.

A generation follows from the seed, the progress and the fitness of the one before. So copies that
are told the same few numbers hold the same genomes, and no weights need to travel.
"""

import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurowordle.evolution.algorithm import Grades
from neurowordle.evolution.cluster.lazy_population import LazyPopulation
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.evolution.trainer import Trainer
from neurowordle.network.population import Population
from neurowordle.network.results import Results
from neurowordle.system.formats import Tensors


class News(NamedTuple):
    """What brings a copy from the last generation to this one."""

    grades: Grades
    difficulty: NDArray[np.float64] | None
    """Of each answer, if a check has changed it."""


class Snapshot(NamedTuple):
    """What brings a new copy to this generation. No other message of a run holds weights."""

    values: dict[str, Any]
    tensors: Tensors


class Replica(Trainer):
    def __init__(self, settings: ResolvedSettings, *arguments: Any, **options: Any) -> None:
        # Only the GA can do without most children. The gradient of ES, for one, sums them all.
        kind = LazyPopulation if settings.algorithm == "ga" else Population
        super().__init__(settings, *arguments, **options, population_type=kind)

    def catch_up(self, update: News | Snapshot) -> None:
        if isinstance(update, Snapshot):
            self.restore(*update)
            return
        self.advance(update.grades)
        if update.difficulty is not None:
            self.batches.difficulty = update.difficulty

    def outcome_of(self, part: slice) -> Grades | Results:
        results, is_own = self.play(part=part), self.settings._has_own_grading()
        return results if is_own else self.grader.grades(results, self.progress)

    def joined(self, outcomes: list[Any]) -> Grades:
        """The grades of a generation, from the outcomes of its parts."""
        if isinstance(outcomes[0], Results):
            return self.grader.grades(Results.join(outcomes), self.progress)
        fitness, traits = zip(*outcomes, strict=True)
        return Grades(
            np.concatenate(fitness), None if traits[0] is None else np.concatenate(traits)
        )

    def fingerprint(self) -> int:
        """Of the generation's first genome, which descends from all that went before."""
        assert self.children is not None
        return zlib.crc32(self.population.read(self.children[:1]).data)
