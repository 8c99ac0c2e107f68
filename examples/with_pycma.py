"""CMA-ES from pycma, on a small part of the genome, as a full run.

    pip install cma
    cd examples
    neurowordle evolve --out runs/cma --algorithm with_pycma:CMA --genes trunk.2.bias \
      --sample 20 --population 16 --generations 100

It has no `save`, so a run resumes by telling a new one every generation's fitness again.
"""

from typing import Any

import cma
import numpy as np

MOST_GENES_FOR_A_FULL_COVARIANCE = 1000


class CMA:
    def __init__(self, start: Any, scales: Any, settings: Any) -> None:
        random = np.random.default_rng(settings.seed)
        options = {
            "popsize": settings.population,
            "CMA_diagonal": len(start) > MOST_GENES_FOR_A_FULL_COVARIANCE,
            # pycma would otherwise seed and share NumPy's global generator.
            "randn": lambda *shape: random.standard_normal(shape),
            "seed": np.nan,
            "verbose": -9,
        }
        self.scales = scales
        self.strategy = cma.CMAEvolutionStrategy(start / scales, settings.sigma_start, options)

    def ask(self, progress: float) -> Any:
        self.asked = self.strategy.ask()
        return np.array(self.asked) * self.scales

    def tell(self, fitness: Any) -> None:
        self.strategy.tell(self.asked, fitness.tolist())

    def centre(self) -> Any:
        return self.strategy.mean * self.scales
