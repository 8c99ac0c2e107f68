"""Who mates with whom. A rule sees one island's fitness, and names each family's parents."""

from collections.abc import Callable
from functools import cache
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike

from neurowordle.evolution.algorithm import Fitness, Slots
from neurowordle.runs.randomness import Random
from neurowordle.system.errors import InputError

Shape = tuple[int, int]

Selection = Callable[[Fitness, Shape, Random], ArrayLike]
"""`rule(fitness, (families, parents of each), random)` gives indices into `fitness`, so shaped."""


def best_first(fitness: Fitness, count: int) -> Slots:
    """The indices of the best so many. Of equals, the earlier comes first."""
    last = min(count, len(fitness)) - 1
    (leading,) = (fitness <= np.partition(fitness, last)[last]).nonzero()
    return np.asarray(leading[fitness[leading].argsort(kind="stable")[:count]])


def truncation(parents: int) -> Selection:
    """The best so many breed equally often. Places that are left over go to the very best."""

    def select(fitness: Fitness, shape: Shape, _: Random) -> Slots:
        return best_first(fitness, parents).take(deal(parents, shape))

    return select


def tournament(size: int) -> Selection:
    """Each parent is the best of so many, drawn at random."""

    def select(fitness: Fitness, shape: Shape, random: Random) -> Slots:
        rivals = random.integers(len(fitness), size=(shape[0] * shape[1], size))
        winners: Slots = rivals[np.arange(len(rivals)), fitness[rivals].argmin(axis=1)]
        return winners.reshape(shape)

    return select


def by_rank(exponent: float, radius: int | None) -> Selection:
    """Roulette with the weight `rank ** exponent`, where the worst has rank 1.

    A family's parents differ, and equals are ranked at random. With a `radius` they come from the
    neighbourhood of the family's cell, as in `grid`.
    """

    def select(fitness: Fitness, shape: Shape, random: Random) -> Slots:
        everyone = np.arange(len(fitness))[None]
        rivals = everyone if radius is None else _neighbours(len(fitness), radius)
        places = np.empty(len(fitness), np.int64)
        places[np.lexsort((random.random(len(fitness)), -fitness))] = everyone[0]
        worst_first = np.take_along_axis(rivals, places[rivals].argsort(axis=1), axis=1)
        # Each rival waits an exponential time at the rate of its weight. The earliest are drawn.
        weights = np.arange(1, rivals.shape[1] + 1) ** exponent
        waits = random.standard_exponential((shape[0], len(weights)), np.float32) / weights
        drawn = waits.argsort(axis=1)[:, np.arange(shape[1]) % len(weights)]
        return np.take_along_axis(worst_first, drawn, axis=1)

    return select


def grid(radius: int) -> Selection:
    """Each family has a cell on a torus. Its parents are the best within `radius` cells of it."""

    def select(fitness: Fitness, shape: Shape, _: Random) -> Slots:
        neighbours = _neighbours(len(fitness), radius)
        order = np.argsort(fitness[neighbours], axis=1, kind="stable")
        places = np.arange(shape[1]) % neighbours.shape[1]
        return np.take_along_axis(neighbours, order[:, places], axis=1)

    return select


def checked(rule: Selection) -> Selection:
    """A user's rule, whose mistakes get a clear error."""

    def select(fitness: Fitness, shape: Shape, random: Random) -> Slots:
        chosen = np.asarray(rule(fitness, shape, random))
        if chosen.shape != shape or chosen.dtype.kind not in "iu":
            raise InputError(
                f"a selection rule must return integers of shape {list(shape)}, "
                f"not {chosen.dtype} of shape {list(chosen.shape)}"
            )
        if not 0 <= chosen.min() <= chosen.max() < len(fitness):
            raise InputError(f"a selection rule must return indices from 0 to {len(fitness) - 1}")
        return chosen

    return select


@cache
def deal(parents: int, shape: Shape) -> Slots:
    """Families dealt from shuffled decks of ranks. One deal serves, as the ranks change hands."""
    cards, random = shape[0] * shape[1], np.random.default_rng(0)
    decks = random.permuted(np.tile(np.arange(parents), (cards // parents, 1)), axis=1)
    return np.append(decks, random.permutation(cards % parents)).reshape(shape)


@cache
def _neighbours(genomes: int, radius: int) -> Slots:
    """[cells, genomes near each]. A cell holds a mirrored pair, and the torus is nearly square."""
    cells = (genomes + 1) // 2
    height = max(rows for rows in range(1, isqrt(cells) + 1) if cells % rows == 0)
    torus = np.arange(2 * cells).clip(max=genomes - 1).reshape(height, -1, 2)
    steps = np.arange(-radius, radius + 1)
    downs, rights = (np.unique(steps % length) for length in torus.shape[:2])
    shifted = [np.roll(torus, (down, right), (0, 1)) for down in downs for right in rights]
    return np.concatenate(shifted, axis=2).reshape(cells, -1)
