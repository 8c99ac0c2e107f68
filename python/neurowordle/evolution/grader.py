"""Playing a batch as a run's settings ask, and grading the results by the run's fitness."""

from contextlib import nullcontext
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurowordle.evolution.algorithm import Fitness, Grades, Slots
from neurowordle.evolution.batches import Batch
from neurowordle.evolution.behaviours import BEHAVIOURS, Behaviour, traits_of
from neurowordle.evolution.fitness import OTHER_FITNESSES, graded
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.network.population import Population
from neurowordle.network.results import Results
from neurowordle.runs import schedules
from neurowordle.system.errors import InputError, warn
from neurowordle.system.user_code import OwnCode, UserCode


class Grader:
    def __init__(self, settings: ResolvedSettings, population: Population) -> None:
        self.settings, self.population = settings, population
        source = settings.fitness
        source = OTHER_FITNESSES.get(source, source) if isinstance(source, str) else source
        self._fitness = None if source is None else OwnCode(source, "fitness")
        self._has_warned = False
        axes = settings.behaviours if settings.algorithm == "map-elites" else ()
        self._behaviours = [_behaviour(source) for source in axes]
        self._starts = None if settings.starts is None else OwnCode(settings.starts, "starts")

    def play(
        self, slots: Slots, batch: Batch, openers: list[str | None] | None, **options: Any
    ) -> Results:
        """`options` are those of `Population.evaluate`, and override the settings."""
        settings = self.settings
        usual: dict[str, Any] = {
            "mask": settings.mask,
            "shaping": True,
            "by_turn": settings.by_turn or bool(self._behaviours),
            "keep_games": settings.keep_games,
            "depth": settings.depth,
            "own_turns": settings.own_turns,
        }
        # A start board that the evaluator refuses is the fault of the code that made it.
        with self._starts.blamed() if self._starts else nullcontext():
            return self.population.evaluate(
                slots,
                batch.answers,
                opener=openers,
                starts=batch.starts,
                action_count=batch.action_count,
                **usual | options,
            )

    def fitness(self, results: Results, progress: float) -> Fitness:
        settings = self.settings
        if self._fitness is None:
            weight = shaping_weight(settings, progress)
            return graded(results, weight, settings.opener_weight, settings.split_weights)
        numbers = _numbers_from(self._fitness, results)
        if not self._has_warned and not np.isfinite(numbers).any():
            self._has_warned = True
            warn(f"the fitness {self._fitness.name} gave no genome a finite number")
        return ranked(numbers, results.finite)

    def traits(self, results: Results | None) -> NDArray[np.float64] | None:
        if not self._behaviours:
            return None
        if results is None:
            raise InputError("MAP-Elites needs the behaviours, so play the generation first")
        count = len(self.population.answers)
        return traits_of(results, [axis.measure(results, count) for axis in self._behaviours])

    def grades(self, results: Results, progress: float) -> Grades:
        return Grades(self.fitness(results, progress), self.traits(results))


def shaping_weight(settings: ResolvedSettings, progress: float) -> float:
    return schedules.linear(settings.shaping_start, settings.shaping_end, progress)


def one_number_each(values: ArrayLike, genomes: int, subject: str) -> NDArray[np.float64]:
    try:
        numbers = np.array(values, np.float64) if values is not None else None
    except (TypeError, ValueError):
        numbers = None
    if numbers is None:
        raise InputError(f"{subject} must be numbers, not {type(values).__name__}")
    if numbers.shape != (genomes,):
        raise InputError(
            f"{subject} must be one number for each of {genomes} genomes, "
            f"not of shape {list(numbers.shape)}"
        )
    return numbers


def ranked(fitness: NDArray[np.float64], finite: NDArray[np.bool_]) -> Fitness:
    """Whatever is not finite, fitness or genome, gets plus infinity."""
    return np.where(np.isfinite(fitness) & finite, fitness, np.inf)


def _numbers_from(code: OwnCode, results: Results) -> NDArray[np.float64]:
    with code.blamed():
        try:
            values = code.function(results)
        except AttributeError as error:
            if error.obj is None and None in (results.by_turn, results.games):
                error.add_note("Results has by_turn with --by-turn, and games with --keep-games.")
            raise
        return one_number_each(values, len(results.finite), "its result")


def _behaviour(source: UserCode) -> Behaviour:
    if isinstance(source, str) and source in BEHAVIOURS:
        return BEHAVIOURS[source]
    code = OwnCode(source, "behaviour")

    def measure(results: Results, _: int) -> NDArray[np.float64]:
        shares = _numbers_from(code, results)
        if (outside := shares[(shares < 0) | (shares > 1)]).size:
            raise InputError(f"the behaviour {code.name} must be from 0 to 1, not {outside[0]:g}")
        return shares

    return Behaviour(code.name, measure)
