"""AdamW on a population's device, so that a step moves no weights to or from it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurowordle.network.population import Grading, Plan, Population

Floats = NDArray[np.float32]


class Moments(NamedTuple):
    """Each has a value for every gene."""

    centre: Floats
    momentum: Floats
    """The gradient's running mean."""
    square: Floats
    """Its running square."""


class Step(NamedTuple):
    """centre -= decay * centre + size * momentum / (sqrt(square) + 1e-8)"""

    first_beta: float
    second_beta: float
    sizes: Floats
    """One for each of the five layers and the tail."""
    decays: Floats


class AdamW:
    """Keeps the centre in float32, and a float16 copy of it in `slot`. A population has one."""

    def __init__(self, population: Population, slot: int, moments: Moments) -> None:
        self._native, self._slot = population._native, slot
        population.write([slot], moments.centre[None])
        self._native.write_moments(np.stack(moments, axis=1, dtype=np.float32))

    def moments(self) -> Moments:
        return Moments(*self._native.read_moments().T.copy())

    def descend(self, slots: NDArray[np.int64], weights: NDArray[np.float64], step: Step) -> None:
        """The gradient is the weighted sum of some genomes. On a GPU this does not wait."""
        self._native.descend(self._slot, slots, weights.astype(np.float32), step)

    def breed_after(self, step: Step, plan: Plan, grading: Grading) -> None:
        """Queues a trial step for the latest evaluation that is under way, and a plan after it.

        The plan's parent is a spare slot, which gets the trial's centre. The moments stay as they
        are until `descend`, which has nothing left to compute if it is given the same step.
        """
        self._native.breed(*plan, grading, step)
