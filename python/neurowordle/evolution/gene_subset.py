"""Some of a genome's genes as one flat vector, for an optimiser from outside."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurowordle.genome import LAYERS, NETWORK_SIZE, Halves, scales_of
from neurowordle.network.gpu_arrays import gpu_interface
from neurowordle.network.population import Population
from neurowordle.runs.values import Choice, Several
from neurowordle.system.errors import InputError


def _parts() -> dict[str, slice]:
    parts = {"all": slice(None), "network": slice(NETWORK_SIZE), "tail": slice(NETWORK_SIZE, None)}
    for name, inputs, outputs, offset in LAYERS:
        biases = offset + inputs * outputs
        parts[name] = slice(offset, biases + outputs)
        parts[f"{name}.bias"] = slice(biases, biases + outputs)
    return parts


PARTS = _parts()
GENES = Several(Choice(PARTS, shown="all|network|tail|LAYER|LAYER.bias"), "parts of the genome")


class GeneSubset:
    """The genes of the named `parts`, in the genome's order. The others are those of `genome`."""

    def __init__(self, genome: Halves, parts: Sequence[str]) -> None:
        is_chosen = np.zeros(len(genome), bool)
        for part in parts:
            is_chosen[PARTS[part]] = True
        self._genome, self._genes = genome, np.flatnonzero(is_chosen)
        if not self._genes.size:
            raise InputError("genes must name at least one part of the genome")
        self.has_tail = bool(self._genes[-1] >= NETWORK_SIZE)
        self.start: NDArray[np.float32] = genome[self._genes].astype(np.float32)
        """Where the search begins."""
        self.scales = scales_of(self._genes).astype(np.float32)
        """Each gene's typical size. Mutations of 0.05 to 0.3 times this suit the network."""

    def genomes(self, rows: ArrayLike, size: int | None = None) -> Halves:
        """[rows, size]: whole genomes, or their first `size` genes."""
        values = np.asarray(rows)
        genomes = np.tile(self._genome[:size], (len(values), 1))
        with np.errstate(over="ignore"):  # what overflows is marked as not finite
            genomes[:, self._genes] = values
        return genomes

    def write(self, population: Population, slots: NDArray[np.int64], rows: ArrayLike) -> None:
        """An array on the GPU stays there if it holds all the genes that the population does."""
        shape, wanted = (
            tuple(getattr(rows, "shape", None) or np.shape(rows)),
            (len(slots), len(self.start)),
        )
        if shape != wanted:
            raise InputError(f"the genomes must have shape {list(wanted)}, not {list(shape)}")
        if len(self.start) < population.genome_size:
            rows = self.genomes(rows, population.genome_size)
        elif population.device.kind == "cpu" and gpu_interface(rows):
            rows = np.asarray(rows)
        population.write(slots, rows)
