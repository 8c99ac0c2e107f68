"""The game as one plain function, for an optimiser that runs its own loop."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurowordle.evolution.batches import Batches
from neurowordle.evolution.gene_subset import GENES, GeneSubset
from neurowordle.evolution.grader import Grader
from neurowordle.evolution.settings import Settings
from neurowordle.network.model import Model
from neurowordle.network.population import Population
from neurowordle.runs.preparation import prepare
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice, as_device
from neurowordle.system.errors import InputError


@checked
class Objective:
    """A function from an array of genomes, [count, genes], to a fitness for each. Lower is better.

    The settings give the game, the starting network, the batch and the fitness. `genes` names the
    parts of the genome that a row holds, as the setting of that name does.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        genes: str | Sequence[str] = "network",
        device: Device | DeviceChoice = "auto",
    ) -> None:
        parts = GENES.checked("genes", [genes] if isinstance(genes, str) else genes)
        self._device = as_device(device)
        self._settings, self._start = prepare(settings or Settings(), self._device)
        if self._settings.algorithm != "ga" or self._settings._island_count() > 1:
            raise InputError("an objective has no algorithm and no islands of its own")
        self._subset = GeneSubset(self._start.ancestor.genome, parts)
        self._batches = Batches(self._settings, self._start.task)
        self._grader: Grader | None = None
        self._calls = 0
        self.start = self._subset.start.copy()
        """The starting network's genes."""
        self.scales = self._subset.scales.copy()
        """Each gene's typical size. Mutations of 0.05 to 0.3 times this suit the network."""
        self.answers = self._start.task.answers

    def __call__(self, genomes: ArrayLike, progress: float = 0.0) -> NDArray[np.float64]:
        """All rows play one batch, drawn anew for each call. The shaping follows `progress`."""
        shape = getattr(genomes, "shape", None) or np.shape(genomes)
        if len(shape) != 2 or not shape[0] or not 0 <= progress <= 1:
            raise InputError(
                f"an objective takes genomes of shape [count, {len(self.start)}] and a progress "
                f"from 0 to 1, not shape {list(shape)} and {progress}"
            )
        slots, opener = np.arange(shape[0]), self._settings.opener
        grader = self._grader_for(len(slots))
        self._subset.write(grader.population, slots, genomes)
        batch = self._batches.draw(self._calls, progress, len(slots))
        self._calls += 1
        results = grader.play(slots, batch, [opener] * len(slots) if opener else None)
        return grader.fitness(results, progress)

    def model(self, genes: ArrayLike, method: str = "an outside optimiser") -> Model:
        """One row as a network that can be saved and played. `method` says how it was found."""
        if np.shape(genes) != self.start.shape:
            raise InputError(
                f"a row is {len(self.start)} genes, not of shape {list(np.shape(genes))}"
            )
        ancestor = self._start.ancestor
        if self._settings.start_from is not None:
            method = f"{ancestor.method.removesuffix(', then ga')}, then {method}"
        opener = {"opener": self._settings.opener} if self._settings.opener else {}
        metadata = {**ancestor.metadata, "method": method, **opener}
        genome = self._subset.genomes(np.asarray(genes)[None])[0]
        return Model(genome, ancestor.actions, ancestor.mask, metadata)

    def _grader_for(self, genomes: int) -> Grader:
        if self._grader is None or self._grader.population.size < genomes:
            task, tail = self._start.task, self._start.ancestor.tail
            population = Population(
                genomes,
                task.answers,
                task.actions,
                shared_tail=None if self._subset.has_tail else tail,
                guesses=task.game.guesses,
                device=self._device,
            )
            self._grader = Grader(self._settings, population)
        return self._grader
