"""A batch of answers for each genome, at the price of one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Stretches:
    """Stands for the array [genomes, games] whose row i is `answers[firsts[i]:][:games]`.

    `Population.evaluate` takes it as it is. For thousands of genomes, writing the rows out and
    sending them to a GPU would take a third as long as playing them.
    """

    answers: NDArray[np.int64]
    firsts: NDArray[np.int64]
    games: int

    ndim = 2

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.firsts), self.games

    def __getitem__(self, genomes: slice) -> "Stretches":
        return Stretches(self.answers, self.firsts[genomes], self.games)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[np.int64]:
        return np.asarray(self.answers[self.firsts[:, None] + np.arange(self.games)], dtype)
