"""Every random choice of a run follows from the seed, its purpose and the generation.

So there is no generator to save, and a resumed run draws what the whole one would have.
"""

from enum import IntEnum
from hashlib import blake2b
from typing import Any, TypeAlias

import numpy as np

Random: TypeAlias = "np.random.Generator"  # by name, since NumPy imports that module on demand


class Purpose(IntEnum):
    SAMPLE = 0
    NETWORK = 1
    TAIL = 2
    MATING = 3
    BATCH = 4
    HELD_OUT = 5
    CURRICULUM = 6
    CHECK = 7
    FORCED_SAMPLE = 8


def generator(seed: int, purpose: Purpose) -> Random:
    """For what is drawn once in a run."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(purpose, 0)))


class Dice:
    """For what is drawn in every generation: setting a state is far quicker than seeding."""

    def __init__(self, seed: int, purpose: Purpose) -> None:
        self._name = f"{seed} {purpose.value}"
        self._generator = np.random.Generator(np.random.PCG64(0))
        self._state: Any = self._generator.bit_generator.state

    def at(self, generation: int) -> Random:
        """It is good until the next call."""
        digest = blake2b(f"{self._name} {generation}".encode(), digest_size=16).digest()
        self._state["state"]["state"] = int.from_bytes(digest)
        self._generator.bit_generator.state = self._state
        return self._generator
