"""From raw results to the one number that selection sees."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from neurowordle._native import MAX_TURNS
from neurowordle.network.results import Results
from neurowordle.runs.values import Number, Several
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError, warn

SPLIT_GUESSES = range(2, MAX_TURNS)
SPLIT_WEIGHTS = Several(Number(0.0, 1000.0), "numbers", len(SPLIT_GUESSES))
NO_SPLITS = (0.0,) * len(SPLIT_GUESSES)


@checked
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
    split_weights = SPLIT_WEIGHTS.checked("split_weights", split_weights)
    if shaping_weight and not results.has_shaping:
        warn("these results have no shaping, so the fitness lacks it; evaluate with shaping=True")
    return graded(results, shaping_weight, opener_weight, split_weights)


def graded(
    results: Results, shaping_weight: float, opener_weight: float, split_weights: Sequence[float]
) -> NDArray[np.float64]:
    """The same with no checks, for a run. `csrc/population/grading.hpp` mirrors it."""
    games = sum(results.histogram[0].tolist())
    shaping = opener_weight * results.log_answers_left + results.log_rank
    if any(split_weights):
        shaping = shaping + _unsplit(results, games, split_weights)
    fitness = results.total_guesses + shaping_weight * shaping
    fitness[~results.finite] = np.inf
    return np.asarray(fitness / games)


def win_score(results: Results) -> NDArray[np.float64]:
    """Minus the mean score, as a share of the most: 15 for a win in one, 10 in six, 0 if lost."""
    points = np.array([15, 14, 13, 12, 11, 10, 0])
    return np.asarray(-(results.histogram @ points) / (points[0] * results.histogram.sum(axis=1)))


OTHER_FITNESSES = {"wins": win_score}


def _unsplit(results: Results, games: int, weights: Sequence[float]) -> NDArray[np.float64]:
    """The sum over guesses of `weight * (games not yet won - distinct boards among them)`."""
    if len(results.boards_by_turn) != len(results.finite):
        raise InputError("split_weights need results with boards_by_turn")
    unwon, total = games - results.histogram[:, 0], np.zeros(len(results.finite))
    for guess, weight in zip(SPLIT_GUESSES, weights, strict=True):
        unwon -= results.histogram[:, guess - 1]
        if len(results.stopped):  # those that a limit stopped earlier have no board any more
            unwon -= results.stopped[:, guess - 2]
        total += weight * (unwon - results.boards_by_turn[:, guess])
    return total
