"""A population that builds a child only once it is needed."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurowordle.genome import Halves
from neurowordle.network.population import Plan, Population, Results


class LazyPopulation(Population):
    """It gives what a `Population` gives, but a child that is replaced unseen costs nothing.

    So a worker builds the children that it plays and, a generation later, those that became
    parents. Only the latest plan ever waits, and its parents stay as they are until it is done.
    """

    _waiting: Plan | None = None

    def write(self, slots: ArrayLike, genomes: ArrayLike) -> None:
        self._build(None)
        super().write(slots, genomes)

    def read(self, slots: ArrayLike) -> Halves:
        self._build(slots)
        return super().read(slots)

    def finite(self, slots: ArrayLike) -> NDArray[np.bool_]:
        """Breeding saturates, so a child is finite before it is built."""
        unbuilt = self._among(self._waiting.children, slots) if self._waiting else False
        return super().finite(slots) | unbuilt

    def combine(self, slots: ArrayLike, weights: ArrayLike) -> NDArray[np.float32]:
        self._build(slots)
        return super().combine(slots, weights)

    def evaluate(
        self, genomes: ArrayLike | None = None, answers: ArrayLike | None = None, **options: Any
    ) -> Results:
        self._build(genomes)
        return super().evaluate(genomes, answers, **options)

    def _carry_out(self, plan: Plan) -> None:
        if earlier := self._waiting:
            is_replaced = self._among(plan.children, earlier.children)
            super()._carry_out(earlier.part(~is_replaced))
        self._waiting = plan

    def _build(self, slots: ArrayLike | None) -> None:
        """Those of the slots that are waiting. None stands for all."""
        if plan := self._waiting:
            is_needed = self._among(plan.children if slots is None else slots, plan.children)
            super()._carry_out(plan.part(is_needed))
            self._waiting = plan.part(~is_needed)

    def _among(self, members: ArrayLike, slots: ArrayLike) -> NDArray[np.bool_]:
        """Whether each of `slots` is one of `members`. `np.isin` is slow on short lists."""
        is_member = np.zeros(self.size, bool)
        is_member[np.asarray(members, np.int64)] = True
        return is_member[np.asarray(slots, np.int64)]
