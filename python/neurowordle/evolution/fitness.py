"""From raw results to the one number that selection sees."""

import numpy as np
from numpy.typing import NDArray

from neurowordle.population import Results


def graded_fitness(
    results: Results, shaping_weight: float = 1.0, opener_weight: float = 2.0
) -> NDArray[np.float64]:
    """Guesses plus shaping, for the mean game. Lower is better, and a non-finite genome is last.

    Wins alone are too rare to guide a random network. The shaping rewards an opener that splits
    the answers, and every later guess that at least ranks the answer high.
    """
    shaping = opener_weight * results.log_answers_left + results.log_rank
    fitness = results.total_guesses + shaping_weight * shaping
    fitness[~results.finite] = np.inf
    return np.asarray(fitness / sum(results.histogram[0].tolist()))
