"""One generation after another: it draws the batches and drives an algorithm."""

import zlib
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from neurowordle.evolution.algorithm import Fitness, Grades, Slots
from neurowordle.evolution.assembly import assemble
from neurowordle.evolution.batches import Batches
from neurowordle.evolution.checks import Check, Checker
from neurowordle.evolution.ga import GeneticAlgorithm
from neurowordle.evolution.grader import Grader, one_number_each, ranked
from neurowordle.evolution.mutation import Mutation
from neurowordle.evolution.race import Race
from neurowordle.evolution.selection import Selection
from neurowordle.evolution.settings import ResolvedSettings, Settings
from neurowordle.genome import Halves
from neurowordle.network.model import Model
from neurowordle.network.population import Population
from neurowordle.network.results import Results
from neurowordle.runs.preparation import prepare
from neurowordle.runs.records import FITTEST, Best, Records
from neurowordle.runs.task import Task
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice, as_device
from neurowordle.system.errors import InputError
from neurowordle.system.formats import Tensors


class Trainer:
    """A generation is `ask`, `play` and `tell`. Make one with `Trainer.create`."""

    _holds_two_generations = False

    @checked
    def __init__(
        self,
        settings: ResolvedSettings,
        task: Task,
        ancestor: Model,
        device: Device,
        selection: Selection | None = None,
        *,
        parents: Halves | None = None,
        population_type: type[Population] | None = None,
    ) -> None:
        if settings.algorithm == "move-es":
            raise InputError("move-es has no population to ask for or to grade; use evolve")
        self.settings, self.task, self.ancestor, self.device = settings, task, ancestor, device
        kind = population_type or Population
        self.algorithm = assemble(
            settings, task, ancestor, device, selection, kind, self._holds_two_generations
        )
        self.population, self.mutation = self.algorithm.population, Mutation(settings)
        self.state = self.algorithm.start(_founders(ancestor, parents, self.population))
        self.batches, self.race = Batches(settings, task), Race(settings)
        self.population._meanwhile = self.batches.draw_ahead
        self.grader = Grader(settings, self.population)
        self.records = Records(settings, task, ancestor, device)
        self.checker = Checker(self.grader, self.batches, self.records)
        self.checker.enter_ancestor(ancestor, self.race.openers[0])

        self.games = 0
        """Played for selection so far; checks are not counted."""
        self.progress, self.can_save = 0.0, True
        self.children: Slots | None = None
        """The generation that was asked for, until its fitness is told."""
        self.grades = Grades(np.full(1, np.inf))
        """Of the latest generation that was told."""
        self._results: Results | None = None
        self._games_told = 0
        self._unchecked: Halves | None = None
        """The best child, if a check of it has failed."""

    @classmethod
    def create(
        cls,
        settings: Settings | None = None,
        *,
        device: Device | DeviceChoice = "auto",
        selection: Selection | None = None,
    ) -> Self:
        """`selection` is a rule of your own for the GA, in place of the settings'."""
        if not (selection is None or callable(selection)):
            raise InputError(f"selection must be a function; {selection!r} belongs in the Settings")
        if not isinstance(settings, Settings | None):
            raise InputError(f"a trainer takes Settings, not {type(settings).__name__}")
        device = as_device(device)
        whole, start = prepare(settings or Settings(), device)
        return cls(whole, start.task, start.ancestor, device, selection, parents=start.parents)

    @property
    def generation(self) -> int:
        return int(self.state.generation)

    @property
    def best(self) -> Best:
        """The best network that a `check` has found. It has a `model` and an `evaluation`."""
        return self.records.best

    @property
    def fittest(self) -> Best:
        """The network with the lowest fitness that `tell` was given, in any generation."""
        if FITTEST not in self.records.holders:
            raise InputError("no fitness has been told yet")
        return self.records.holders[FITTEST]

    def ask(self, progress: float) -> Slots:
        """Makes a generation, and returns its slots. The schedules follow `progress`, 0 to 1."""
        if not isinstance(progress, Real) or not 0 <= float(progress) <= 1:
            raise InputError(f"progress must be from 0 to 1, not {progress!r}")
        self.progress, self._results, self._unchecked = progress, None, None
        self.children = self.algorithm.ask(self.state, progress)
        return self.children

    def play(
        self, *, shaping: bool = True, keep_games: bool = False, part: slice | None = None
    ) -> Results:
        """The generation plays its batch. A `part` of it plays just as it would among the rest."""
        children, rows = self._asked(), part or slice(None)
        batch = self.batches.draw(self.generation, self.progress, len(children))
        if batch.answers.ndim > 1:
            batch = batch._replace(answers=batch.answers[rows])
        openers = self.race.forced_on(len(children))
        options = {"shaping": shaping, "keep_games": keep_games or self.settings.keep_games}
        results = self.grader.play(children[rows], batch, openers and openers[rows], **options)
        self.games += len(results.wins) * batch.answers.shape[-1]
        self._results = None if part else results
        return results

    def tell(self, fitness: ArrayLike) -> None:
        """Lower is better. A fitness or a genome that is not finite ranks last."""
        children = self._asked()
        finite = self._results.finite if self._results else self.population.finite(children)
        told = ranked(one_number_each(fitness, len(children), "the fitness"), finite)
        grades, row = Grades(told, self.grader.traits(self._results)), int(told.argmin())
        if told[row] < np.inf and self.records.is_beaten_by(FITTEST, (-told[row],)):
            openers = self.race.forced_on(len(children))
            self.records.holders[FITTEST] = self.checker.entry(
                children[row], self.generation + 1, openers[row] if openers else None, told[row]
            )
        self.advance(grades)

    def step(self, progress: float) -> Fitness:
        """One generation with the settings' fitness, which it returns."""
        self.ask(progress)
        grades = self.grader.grades(self.play(), progress)
        self.advance(grades)
        return grades.fitness

    def advance(self, grades: Grades) -> None:
        """Ends the generation with the grades of all its genomes."""
        children, self.can_save = self._asked(), False
        try:
            self.state = self.algorithm.tell(self.state, children, grades, self.progress)
        except Exception:  # a user's code failed, and the state is still the old one
            self.can_save = True
            raise
        self.children, self.grades, self._games_told = None, grades, self.games
        self.can_save = True
        self._end_race_if_due()

    def check(self) -> Check:
        """Plays the leaders on every answer, keeps a new `best`, and notes the hard answers."""
        if self.children is not None:
            raise InputError("tell the generation's fitness before a check")
        leaders = self.algorithm.leaders(self.state)
        if self._unchecked is not None and leaders[0, 0] == leaders[0, 1]:
            # An algorithm that keeps only its centre has lost its best child by being restored.
            leaders[0, 1] = self.population.size - 1
            self.population.write(leaders[0, 1:], self._unchecked)
        try:
            openers = self.race.forced_on(leaders.size)
            check = self.checker.check(leaders, openers, self.generation, self.progress)
        except BaseException:
            self._unchecked = self.population.read(leaders[0, 1:])
            raise
        self._unchecked = None
        return check

    def report(self) -> dict[str, Any]:
        """A `check`, with the latest generation's fitness, as a run's metrics have them."""
        checked = self.check().metrics(self.grades.fitness)
        return checked | self.algorithm.metrics(self.state, self.progress)

    def save(self) -> tuple[dict[str, Any], Tensors]:
        """All that `restore` needs: values for JSON, and tensors."""
        values, tensors = self.records.save()
        values |= {
            "generation": self.generation,
            "games": self._games_told,
            "openers": self.race.openers,
            "actions": self._actions_checksum(),
            "progress": self.progress,
            "fitness": [
                value if value < np.inf else None for value in self.grades.fitness.tolist()
            ],
        }
        tensors["difficulty"] = self.batches.difficulty
        if self._unchecked is not None:
            tensors["unchecked"] = self._unchecked
        return values, self.algorithm.save(self.state) | tensors

    @checked
    def restore(self, values: dict[str, Any], tensors: Tensors) -> None:
        """Takes what `save` gave in this run. Its budget may differ, but no other setting."""
        self.records.require_own(values)
        if values.get("actions", self._actions_checksum()) != self._actions_checksum():
            raise InputError("this checkpoint is of another run: it has other actions")
        self.state = self.algorithm.restore(tensors, values["generation"])
        self.records.restore(values, tensors)
        self.race.openers, self.batches.difficulty = values["openers"], tensors["difficulty"]
        self.games = self._games_told = values["games"]
        latest = np.array(values.get("fitness", [None]), np.float64)
        self.grades = Grades(np.nan_to_num(latest, nan=np.inf))
        self.children, self.progress = None, values.get("progress", 0.0)
        self._unchecked = tensors.get("unchecked")
        self._end_race_if_due()

    def _asked(self) -> Slots:
        if self.children is None:
            raise InputError("ask for a generation first")
        return self.children

    def _end_race_if_due(self) -> None:
        if self.generation and self.race.is_due(self.generation, self.progress):
            assert isinstance(self.algorithm, GeneticAlgorithm)
            winner = self.check().leading
            self.state = self.algorithm.take_over(self.state, winner)
            self.race.decide(winner)

    def _actions_checksum(self) -> int:
        return zlib.crc32(" ".join(self.task.actions).encode())


def _founders(ancestor: Model, parents: Halves | None, population: Population) -> Halves:
    """The first parents, in the population's size. One with no tail gets the ancestor's."""
    founders = np.tile(
        ancestor.genome[: population.genome_size], (1 if parents is None else len(parents), 1)
    )
    if parents is not None:
        founders[:, : parents.shape[1]] = parents[:, : population.genome_size]
    return founders
