"""What a trainer needs of an algorithm."""

from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from neurowordle.genome import Halves
from neurowordle.network.population import Population
from neurowordle.system.formats import Tensors

Slots = NDArray[np.int64]
Fitness = NDArray[np.float64]
"""One number for each genome. Lower is better, and plus infinity marks one that must not breed."""

NOBODY = -1  # in place of a slot

State = TypeVar("State")


class Grades(NamedTuple):
    """All that an algorithm learns of a generation."""

    fitness: Fitness
    traits: NDArray[np.float64] | None = None
    """For MAP-Elites, a row for each genome, as `behaviours.traits_of` gives them."""


class Room(NamedTuple):
    """What an algorithm needs besides its children's slots, counted in genomes."""

    slots: int
    saved: int
    """In a checkpoint."""


class Algorithm(Protocol[State]):
    """Its state has the `generation`, and names slots of its population.

    `progress` goes from 0 to 1 over the run. A state can be saved until `tell` returns the next.
    """

    population: Population

    def start(self, parents: Halves) -> State:
        """`parents` is [genomes, genes]: one ancestor, or an earlier run's population."""

    def ask(self, state: State, progress: float) -> Slots:
        """Makes a generation, and returns its slots."""

    def tell(self, state: State, children: Slots, grades: Grades, progress: float) -> State: ...

    def leaders(self, state: State) -> Slots:
        """A row for each island: the centre of its search, then its best genome."""

    def metrics(self, state: State, progress: float) -> dict[str, Any]:
        """What it adds to the metrics of a check."""

    def save(self, state: State) -> Tensors:
        """`genomes` or `centre` among them is what a later run can start from."""

    def restore(self, tensors: Tensors, generation: int) -> State: ...


def mirrored_pairs(count: int) -> tuple[Slots, NDArray[np.float32]]:
    """Each child's pair, and the sign of its noise."""
    pair, side = np.divmod(np.arange(count), 2)
    return pair, (1 - 2 * side).astype(np.float32)


def mean_of(genomes: Halves) -> NDArray[np.float32]:
    return np.asarray(genomes.mean(axis=0, dtype=np.float32))


def free_slots(population: Population, *in_use: Slots) -> Slots:
    is_used = np.zeros(population.size + 1, bool)  # the last is NOBODY
    for slots in in_use:
        is_used[slots] = True
    return (~is_used[:-1]).nonzero()[0]
