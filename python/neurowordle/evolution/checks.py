"""What a check of a run's leaders finds."""

from dataclasses import dataclass

import numpy as np

from neurowordle.evolution.algorithm import Slots
from neurowordle.genome import LAYER_SCALES, LAYERS, NETWORK_SIZE
from neurowordle.network.population import Population

# A few thousand genes measure a distance as well as all of them do.
SAMPLED_GENES = np.arange(0, NETWORK_SIZE, 37)
SAMPLED_SCALES = np.take(
    LAYER_SCALES, np.searchsorted([layer.offset for layer in LAYERS], SAMPLED_GENES, "right") - 1
)


@dataclass(frozen=True)
class Centre:
    """How an island's centre plays."""

    wins: int
    mean_guesses: float
    opener: str
    fitness: float


@dataclass(frozen=True)
class Check:
    islands: list[Centre]
    leading: int
    """The island whose centre has the best fitness."""
    diversity: float
    """How far that island's best lies from its centre, for the typical weight, in sigma's units."""


def distance(population: Population, pair: Slots) -> float:
    first, second = population.read(pair)[:, SAMPLED_GENES].astype(np.float64)
    return float(np.sqrt(np.mean(((first - second) / SAMPLED_SCALES) ** 2)))
