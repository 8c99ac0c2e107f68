"""Which answers a generation plays. Many genomes on few games learn fastest."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from neurowordle._native import MAX_TURNS

MEMORY = 0.5  # the share of an answer's difficulty that outlasts a check


def draw_batch(
    difficulty: NDArray[np.float64], size: int, boost: float, random: "np.random.Generator"
) -> NDArray[np.int64]:
    """Distinct answers. One of difficulty 1 has `boost` times the weight of one of difficulty 0."""
    lots = random.random(len(difficulty)) / (1 + (boost - 1) * difficulty)
    return np.flatnonzero(lots <= np.partition(lots, size - 1)[size - 1])[:size]


def draw_batches(
    difficulty: NDArray[np.float64],
    shape: tuple[int, int],
    boost: float,
    random: "np.random.Generator",
) -> NDArray[np.int64]:
    """Many batches for the price of one: cuts of a deck that holds hard answers several times."""
    batches, size = shape
    copies = 1 + (boost - 1) * difficulty + random.random(len(difficulty))
    deck = random.permutation(np.arange(len(difficulty)).repeat(copies.astype(int)))
    cuts = sliding_window_view(np.concatenate([deck, deck[: size - 1]]), size)
    return cuts[random.integers(len(cuts), size=batches)]


def updated_difficulty(
    difficulty: NDArray[np.float64], guesses: NDArray[np.uint8]
) -> NDArray[np.float64]:
    """A fading record, from 0 to 1, of how often each answer took six guesses or was lost."""
    return MEMORY * difficulty + (1 - MEMORY) * (guesses >= MAX_TURNS)
