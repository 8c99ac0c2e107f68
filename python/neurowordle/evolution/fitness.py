"""From raw results to the one number that selection sees."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from neurowordle.network.population import Results
from neurowordle.runs.limits import SPLIT_GUESSES, checked
from neurowordle.system.errors import InputError

NO_SPLITS = (0.0,) * len(SPLIT_GUESSES)


def graded_fitness(
    results: Results,
    shaping_weight: float = 1.0,
    opener_weight: float = 2.0,
    split_weights: Sequence[float] = NO_SPLITS,
) -> NDArray[np.float64]:
    """Guesses plus shaping, for the mean game. Lower is better, and a non-finite genome is last.

    Wins alone are too rare to guide a random network. The shaping rewards an opener that splits
    the answers, and every later guess that at least ranks the answer high. With `split_weights`,
    it also rewards guesses 2 to 5 for telling the games apart.
    """
    split_weights = checked("split_weights", split_weights, tuple)
    games = sum(results.histogram[0].tolist())
    shaping = opener_weight * results.log_answers_left + results.log_rank
    if any(split_weights):
        shaping = shaping + _unsplit(results, games, split_weights)
    fitness = results.total_guesses + shaping_weight * shaping
    fitness[~results.finite] = np.inf
    return np.asarray(fitness / games)


def _unsplit(results: Results, games: int, weights: Sequence[float]) -> NDArray[np.float64]:
    """After each guess, unwon games less their distinct boards, by that guess's weight."""
    if len(results.boards_by_turn) != len(results.finite):
        raise InputError("split_weights need results with boards_by_turn")
    unwon, total = games - results.histogram[:, 0], np.zeros(len(results.finite))
    for guess, weight in zip(SPLIT_GUESSES, weights, strict=True):
        unwon -= results.histogram[:, guess - 1]
        if len(results.stopped):  # those that a limit stopped earlier have no board any more
            unwon -= results.stopped[:, guess - 2]
        total += weight * (unwon - results.boards_by_turn[:, guess])
    return total
