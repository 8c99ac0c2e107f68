"""Behaviours: how a genome plays, each as a number from 0 to 1. They are the axes of MAP-Elites."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurowordle.network.results import Results

Shares = NDArray[np.float64]

MOST_PATTERNS = 243

# The columns of a genome's traits. The last two only describe it on the map.
PLACE, WIN_SHARE, OPENER = slice(0, 2), 2, 3
TRAITS = 4


class Behaviour(NamedTuple):
    meaning: str
    measure: Callable[[Results, int], Shares]
    """Also gets the number of the run's answers."""


def opener_information(results: Results, answer_count: int) -> Shares:
    assert results.by_turn is not None
    opened = results.by_turn.games[:, 0]
    left = np.where(opened, results.log_answers_left / np.maximum(opened, 1), np.log(answer_count))
    return np.asarray((np.log(answer_count) - left) / np.log(min(answer_count + 1, MOST_PATTERNS)))


def possible_guesses(results: Results, _: int) -> Shares:
    assert results.by_turn is not None
    guesses, impossible = results.by_turn.games[:, 1:], results.by_turn.inconsistent[:, 1:]
    return np.asarray(1 - impossible.sum(axis=1) / np.maximum(guesses.sum(axis=1), 1))


def second_guess_splits(results: Results, _: int) -> Shares:
    assert results.by_turn is not None
    return np.asarray(
        1 - results.by_turn.unsplit[:, 1] / np.maximum(results.by_turn.games[:, 1], 1)
    )


BEHAVIOURS = {
    "opener": Behaviour(
        "What its opener tells, as a share of the most that one guess could", opener_information
    ),
    "possible": Behaviour(
        "The share of its later guesses that could be the answer", possible_guesses
    ),
    "second": Behaviour(
        "The share of games that its second guess wins or tells apart", second_guess_splits
    ),
}


def traits_of(results: Results, behaviours: list[Shares]) -> NDArray[np.float64]:
    """[genomes, TRAITS]"""
    places = np.nan_to_num(np.column_stack(behaviours)).clip(0, 1)
    return np.column_stack([places, results.wins / results.histogram[0].sum(), results.opener])
