"""What the genetic algorithm and the evolution strategy have in common."""

from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from neurowordle.genome import Halves
from neurowordle.system.storage import Tensors

Slots = NDArray[np.int64]
Fitness = NDArray[np.float64]
"""One number for each genome. Lower is better, and plus infinity marks one that must not breed."""

State = TypeVar("State")


class Algorithm(Protocol[State]):
    """It keeps nothing but the genomes in its population's slots. All else is in the state.

    `progress` goes from 0 to 1 over the run. A state is good until the next one is asked from.
    """

    def start(self, ancestor: Halves) -> State: ...

    def ask(self, state: State, progress: float) -> Slots:
        """Makes a generation, and returns its slots."""

    def tell(self, state: State, children: Slots, fitness: Fitness, progress: float) -> State: ...

    def leaders(self, state: State) -> Slots:
        """A row for each island: the centre of its search, then its best genome."""

    def save(self, state: State) -> Tensors: ...

    def restore(self, tensors: Tensors, generation: int) -> State: ...


def mirrored_pairs(count: int) -> tuple[Slots, NDArray[np.float32]]:
    """Each child's pair, and the sign of its noise."""
    pair, side = np.divmod(np.arange(count), 2)
    return pair, (1 - 2 * side).astype(np.float32)
