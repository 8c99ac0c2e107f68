"""One generation after another. The trials and the step are native: see csrc/moves."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from neurowordle._native import MoveSearch
from neurowordle.evolution.batches import updated_difficulty
from neurowordle.evolution.move_es.checks import CentreChecker
from neurowordle.evolution.move_es.games import GamesInProgress
from neurowordle.evolution.mutation import Mutation
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.genome import LAYER_SCALES, LAYERS, NETWORK_SIZE
from neurowordle.network.model import Model
from neurowordle.runs import schedules
from neurowordle.runs.initialisation import Start
from neurowordle.runs.records import Records
from neurowordle.system.device import Device
from neurowordle.system.formats import Tensors

WARM_UP_GENERATIONS = 20  # until the momentum has averaged some noise away
FULL_STEP_GENERATIONS = 500
STEP_HELD_UNTIL, LAST_STEP = 0.2, 0.02
NO_FITNESS = (None,) * 4


def pace(generation: int, progress: float) -> float:
    """The share of the step that a generation takes.

    A long run needs smaller steps than a short one, and a budget in seconds does not say how long
    it will be. So the step falls with the square root of the generation, as well as with progress.
    """
    count = generation + 1
    by_count = min(count / WARM_UP_GENERATIONS, 1, math.sqrt(FULL_STEP_GENERATIONS / count))
    return by_count * schedules.held_then_linear(STEP_HELD_UNTIL, LAST_STEP, progress)


class MoveStrategy:
    """The `Learner` of a run of move ES. It counts a mutant's move as a game."""

    def __init__(self, settings: ResolvedSettings, start: Start, device: Device) -> None:
        task, ancestor, parents = start
        self.settings, self.mutation = settings, Mutation(settings)
        self.records = Records(settings, task, ancestor, device)
        self.checker = CentreChecker(settings, self.records)
        self.in_progress = GamesInProgress(settings, task)
        self.search = MoveSearch(
            task.answers,
            task.actions,
            self.in_progress.other_words,
            ancestor.tail,
            settings.mask,
            settings.boards,
            settings.mutants,
            cuda=device.kind == "cuda",
            threads=device.threads,
            simd=device.name,
        )
        founders = ancestor.genome[None] if parents is None else parents
        centre = founders[:, :NETWORK_SIZE].mean(axis=0, dtype=np.float32)
        self.search.write(centre, np.zeros_like(centre))

        self.generation, self.games, self.progress, self.can_save = 0, 0, 0.0, True
        self._known_fitness: Sequence[float | None] | None = NO_FITNESS
        factors = np.array(settings.layer_sigmas, np.float32)
        self._sizes = settings.step * factors * np.array(LAYER_SCALES, np.float32)
        layers = np.split(centre.astype(np.float64), [layer.offset for layer in LAYERS[1:]])
        self._radii = np.sqrt([np.square(layer).sum() for layer in layers]).astype(np.float32)
        self._split_weights = np.array([1, *settings.split_weights, 0], np.float32)

    def step(self, progress: float) -> None:
        settings, self.progress, self.can_save = self.settings, progress, False
        moves = self.search.advance(
            self.in_progress.table,
            seed=settings.seed,
            generation=self.generation,
            sigmas=self.mutation.strengths(progress)[: len(LAYERS)],
            sigma_exponent=settings.sigma_exponent,
            leap_share=settings.leap_share,
            leap_size=settings.leap_size,
            split_weights=self._split_weights,
            rank_weight=settings.rank_weight,
            crowded_rank_weight=settings.rank_weight * self._crowded_share(progress),
            temperature=settings.temperature,
            inertia=settings.inertia,
            sizes=pace(self.generation, progress) * self._sizes,
            radii=self._radii,
        )
        self.generation, self._known_fitness = self.generation + 1, None
        self.games += settings.boards * settings.mutants
        self.in_progress.advance(moves, self.generation)
        self.can_save = True

    def report(self) -> dict[str, Any]:
        metrics, guesses = self.checker.check(self._centre(), self.generation)
        self.in_progress.difficulty = updated_difficulty(self.in_progress.difficulty, guesses)
        (lowest, *quartiles), sigma = self._fitness(), self.mutation.sigma(self.progress)
        spread = {"fitness": lowest, "fitness_quartiles": quartiles, "diversity": sigma}
        return metrics | spread | {"sigma": sigma}

    def save(self) -> tuple[dict[str, Any], Tensors]:
        values, tensors = self.records.save()
        values |= {"generation": self.generation, "games": self.games, "progress": self.progress}
        values["fitness"] = self._fitness()
        tensors["centre"], tensors["momentum"] = self.search.read()
        tensors["in_progress"] = self.in_progress.table.copy()
        tensors["difficulty"] = self.in_progress.difficulty
        return values, tensors

    def restore(self, values: dict[str, Any], tensors: Tensors) -> None:
        self.records.require_own(values)
        self.records.restore(values, tensors)
        self.search.write(tensors["centre"], tensors["momentum"])
        self.in_progress.table = tensors["in_progress"].copy()
        self.in_progress.difficulty = tensors["difficulty"]
        self.generation, self.games = values["generation"], values["games"]
        self.progress, self._known_fitness = values["progress"], values.get("fitness", NO_FITNESS)

    def _fitness(self) -> Sequence[float | None]:
        """The lowest cost in a trial and its three quartiles, as means over the latest trials."""
        if self._known_fitness is None:
            costs = np.sort(self.search.costs()[self.in_progress.empty_boards :])
            ranked = costs[:, np.arange(4) * self.settings.mutants // 4]
            self._known_fitness = ranked.mean(axis=0, dtype=np.float64).tolist()
        return self._known_fitness

    def _crowded_share(self, progress: float) -> float:
        """The rank teaches a network to read the clues, but it opposes every probe."""
        until = self.settings.crowded_rank_until
        return 1 - progress / until if progress < until else 0.0

    def _centre(self) -> Model:
        ancestor, (centre, _) = self.records.ancestor, self.search.read()
        genome = np.concatenate([centre.astype(np.float16), ancestor.tail.ravel()])
        return replace(ancestor, genome=genome)
