"""How strongly each part of a genome mutates as a run goes on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from neurowordle.genome import SEGMENT_SCALES
from neurowordle.runs import schedules


@dataclass(frozen=True)
class Mutation:
    """See `Settings`."""

    sigma_start: float
    sigma_end: float
    layer_sigmas: tuple[float, ...]
    tail_sigma: float
    tail_share: float

    def sigma(self, progress: float) -> float:
        return schedules.geometric(self.sigma_start, self.sigma_end, progress)

    def strengths(self, progress: float) -> NDArray[np.float32]:
        """The noise's standard deviation in each of the five layers and the tail."""
        return self.sigma(progress) * self._units

    @cached_property
    def _units(self) -> NDArray[np.float32]:
        shares = [*self.layer_sigmas, self.tail_sigma / self.sigma_start]
        return np.array(SEGMENT_SCALES * shares, np.float32)
