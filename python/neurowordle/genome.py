"""The flat genome layout.

A genome is the five layers in order, then the tail. A layer is an [inputs + 1, outputs] matrix: a
row of weights for each input, then the biases. The tail is [actions, 38].
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurowordle import _native
from neurowordle._native import NETWORK_SIZE, TAIL_SIZE
from neurowordle.system.arguments import checked

__all__ = [
    "LAYERS",
    "LAYER_SCALES",
    "NETWORK_SIZE",
    "TAIL_SCALE",
    "TAIL_SIZE",
    "Layer",
    "genome_size",
    "tensor_views",
]

Halves = NDArray[np.float16]


class Layer(NamedTuple):
    """One dense layer's size, and the index in a genome at which it starts."""

    name: str
    inputs: int
    outputs: int
    offset: int


LAYERS = tuple(Layer(*layer) for layer in _native.LAYERS)
"""The five dense layers, in the order of a genome."""
TAIL_TENSOR = "embedding.tail"

LAYER_SCALES = tuple((2 / fan_in) ** 0.5 for fan_in in (10, 128, 128, 256, 128))
"""The spread that each layer starts with, and the unit of its mutations: sqrt(2 / fan-in), where
the fan-in counts the inputs that are typically not zero."""
TAIL_SCALE = 0.5
"""The same for the tail."""
SEGMENT_SCALES = np.array([*LAYER_SCALES, TAIL_SCALE])
SEGMENT_STARTS = (*(layer.offset for layer in LAYERS), NETWORK_SIZE)
"""Where each layer begins, and then the tail."""


@checked
def genome_size(action_count: int) -> int:
    """How many weights a network with so many actions has, its tail included."""
    return NETWORK_SIZE + action_count * TAIL_SIZE


@checked
def tensor_views(genome: Halves) -> dict[str, Halves]:
    """The model file's tensors, by name, as views into a flat genome."""
    views = {}
    for name, inputs, outputs, offset in LAYERS:
        matrix = genome[offset : offset + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
        views[f"{name}.weight"] = matrix[:-1].T
        views[f"{name}.bias"] = matrix[-1]
    views[TAIL_TENSOR] = genome[NETWORK_SIZE:].reshape(-1, TAIL_SIZE)
    return views


def scales_of(genes: NDArray[np.int64]) -> NDArray[np.float64]:
    """For the genes at these places in a genome."""
    return SEGMENT_SCALES.take(np.searchsorted(SEGMENT_STARTS, genes, "right") - 1)


def segment_sigmas(sigma: float, tail_sigma: float = 0.0) -> NDArray[np.float32]:
    """Mutation strengths in units of each segment's scale, as the absolute ones of a plan."""
    return np.array(SEGMENT_SCALES * [*[sigma] * len(LAYERS), tail_sigma], np.float32)
