"""One generation after another, with checks of the leaders. It knows nothing of clocks or files."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurowordle.evolution.algorithm import Algorithm, Fitness, Slots
from neurowordle.evolution.assembly import assemble
from neurowordle.evolution.batches import draw_batch, draw_batches, updated_difficulty
from neurowordle.evolution.checks import Centre, Check, distance
from neurowordle.evolution.curriculum import stage_at
from neurowordle.evolution.fitness import NO_SPLITS, graded_fitness
from neurowordle.evolution.ga import GeneticAlgorithm
from neurowordle.evolution.metrics import metrics_of
from neurowordle.evolution.selection import Selection
from neurowordle.evolution.settings import Settings
from neurowordle.network.model import Model
from neurowordle.network.population import Population, Results
from neurowordle.players.evaluation import Evaluation
from neurowordle.players.network_player import games_of, word_of
from neurowordle.runs import initialisation, schedules
from neurowordle.runs.best import Best, evaluation_of, provenance
from neurowordle.runs.randomness import Dice, Purpose
from neurowordle.runs.task import Task
from neurowordle.system.device import Device, DeviceChoice, as_device
from neurowordle.system.errors import InputError
from neurowordle.system.storage import Tensors


class Trainer:
    """A generation is `ask`, `play` and `tell`. Make one with `Trainer.create`."""

    def __init__(
        self,
        settings: Settings,
        task: Task,
        ancestor: Model,
        device: Device,
        selection: Selection | None = None,
    ) -> None:
        self.settings, self.task, self.ancestor, self.device = settings, task, ancestor, device
        kind = self._kind_of_population()
        algorithm = assemble(settings, task.answers, ancestor, device, selection, kind)
        self.algorithm: Algorithm[Any] = algorithm
        self.population, self.mutation = algorithm.population, algorithm.params.mutation
        self.state = self.algorithm.start(ancestor.genome[: self.population.genome_size])
        self.games = 0
        """Played for selection so far; checks are not counted."""
        self.progress = 0.0
        # What is forced on each island.
        self._openers = [*(settings.openers or [settings.opener] * (settings.islands or 1))]
        self._difficulty = np.zeros(len(task.answers))
        self._dice = Dice(settings.seed, Purpose.BATCH)
        self._children: Slots | None = None
        self._results: Results | None = None
        self._fitness: Fitness = np.full(1, np.inf)
        first = replace(ancestor, metadata=self._metadata(self._openers[0]))
        self.best = Best.of(first, task, device)

    @classmethod
    def create(
        cls,
        settings: Settings | None = None,
        *,
        device: Device | DeviceChoice = "auto",
        selection: Selection | None = None,
    ) -> "Trainer":
        """`selection` is a rule of your own for the GA, in place of the settings'."""
        if not (selection is None or callable(selection)):
            raise InputError(f"selection must be a function; {selection!r} belongs in the Settings")
        if not isinstance(settings, Settings | None):
            raise InputError(f"a trainer takes Settings, not {type(settings).__name__}")
        settings, device = settings or Settings(), as_device(device)
        task = Task.of(settings)
        settings = settings.with_defaults(device.kind, len(task.answers))
        return cls(settings, task, initialisation.ancestor(task, settings), device, selection)

    @property
    def generation(self) -> int:
        return int(self.state.generation)

    def ask(self, progress: float) -> Slots:
        """Makes a generation, and returns its slots. The schedules follow `progress`, 0 to 1."""
        if not 0 <= progress <= 1:
            raise InputError(f"progress must be from 0 to 1, not {progress}")
        self.progress, self._results = progress, None
        self._children = self.algorithm.ask(self.state, progress)
        return self._children

    def play(self, *, shaping: bool = True, keep_games: bool = False) -> Results:
        """The generation plays its batch of answers."""
        self._results = self._play(slice(None), shaping, keep_games)
        return self._results

    def tell(self, fitness: ArrayLike) -> None:
        """Lower is better. A fitness or a genome that is not finite ranks last."""
        children = self._asked()
        finite = self._results.finite if self._results else self.population.finite(children)
        self._select(_ranked(fitness, finite))

    def step(self, progress: float) -> Fitness:
        """One generation with the usual fitness, which it returns."""
        self.ask(progress)
        fitness = self._graded(self.play())
        self._select(fitness)
        return fitness

    def check(self) -> Check:
        """Plays the leaders on every answer, keeps a new `best`, and notes the hard answers."""
        if self._children is not None:
            raise InputError("tell the generation's fitness before a check")
        leaders = self.algorithm.leaders(self.state)
        slots, forced = leaders.ravel(), self._forced(leaders.size) or [None] * leaders.size
        results = self.population.evaluate(
            slots, mask=self.settings.mask, opener=forced, shaping=True, keep_games=True
        )
        wins, totals = results.wins.tolist(), results.total_guesses.tolist()
        top = max(range(len(slots)), key=lambda row: (wins[row], -totals[row]))
        if (wins[top], -totals[top]) > self.best.strength:
            self._crown(slots[top], results, top, forced[top])

        rows = range(0, len(slots), leaders.shape[1])
        fitness = self._graded(results)
        centres = [
            Centre(
                wins=wins[row],
                mean_guesses=totals[row] / len(self.task.answers),
                opener=word_of(results.opener[row], self.population, forced[row]),
                fitness=float(fitness[row]),
            )
            for row in rows
        ]
        leading = int(fitness[rows].argmin())
        assert results.games is not None
        self._difficulty = updated_difficulty(
            self._difficulty, results.games.guesses[rows[leading]]
        )
        return Check(centres, leading, distance(self.population, leaders[leading]))

    def report(self) -> dict[str, Any]:
        """A `check`, with the latest generation's fitness, as a run's metrics have them."""
        return metrics_of(self.check(), self._fitness, self.mutation.sigma(self.progress))

    def save(self) -> tuple[dict[str, Any], Tensors]:
        """All that `restore` needs: values for JSON, and tensors."""
        best = self.best.model
        values = {
            "generation": self.generation,
            "games": self.games,
            "openers": self._openers,
            "best": dict(best.metadata),
        }
        tensors: Tensors = {"difficulty": self._difficulty, "best": best.genome}
        return values, self.algorithm.save(self.state) | tensors

    def restore(self, values: dict[str, Any], tensors: Tensors) -> None:
        self.state = self.algorithm.restore(tensors, values["generation"])
        self.games, self._openers = values["games"], values["openers"]
        self._difficulty = tensors["difficulty"]
        model = replace(self.ancestor, genome=tensors["best"], metadata=values["best"])
        self.best = Best.of(model, self.task, self.device)

    def _kind_of_population(self) -> type[Population]:
        return Population

    def _asked(self) -> Slots:
        if self._children is None:
            raise InputError("ask for a generation first")
        return self._children

    def _play(self, part: slice, shaping: bool, keep_games: bool) -> Results:
        """A part of the generation plays just as it would within the whole."""
        children, stage = self._asked(), stage_at(self.progress, self.settings, self.task)
        answers = self._draw_answers(stage.answers, len(children))
        forced = self._forced(len(children))
        results = self.population.evaluate(
            children[part],
            answers if answers.ndim == 1 else answers[part],
            mask=self.settings.mask,
            opener=forced[part] if forced else None,
            action_count=stage.actions,
            shaping=shaping,
            keep_games=keep_games,
        )
        self.games += len(results.wins) * answers.shape[-1]
        return results

    def _select(self, fitness: Fitness) -> None:
        self.state = self.algorithm.tell(self.state, self._asked(), fitness, self.progress)
        self._children, self._fitness = None, fitness
        if len(self._openers) > 1 and self._is_race_over():
            assert isinstance(self.algorithm, GeneticAlgorithm)
            winner = self.check().leading
            self.state = self.algorithm.take_over(self.state, winner)
            self._openers = [self._openers[winner]]

    def _is_race_over(self) -> bool:
        until = self.settings.race_until
        return (
            self.generation == self.settings.race_for if until is None else self.progress >= until
        )

    def _draw_answers(self, among: int, genomes: int) -> Slots:
        """The GA compares all its genomes, so they share a batch. ES compares only within pairs."""
        settings, difficulty = self.settings, self._difficulty[:among]
        size, boost = min(settings.batch or among, among), settings.hard_answer_boost
        random = self._dice.at(self.generation)
        if settings.algorithm == "ga" or size == among:
            return draw_batch(difficulty, size, boost, random)
        return draw_batches(difficulty, (genomes // 2, size), boost, random).repeat(2, axis=0)

    def _forced(self, genomes: int) -> list[str | None] | None:
        each = genomes // len(self._openers)
        return [word for word in self._openers for _ in range(each)] if self._openers[0] else None

    def _graded(self, results: Results) -> Fitness:
        settings = self.settings
        weight = schedules.linear(settings.shaping_start or 0, settings.shaping_end, self.progress)
        splits = settings.split_weights or NO_SPLITS
        return graded_fitness(results, weight, settings.opener_weight, splits)

    def _crown(self, slot: int, results: Results, row: int, opener: str | None) -> None:
        population, held_out = self.population, self.task.held_out
        model = population.model(slot, self.settings.mask, self._metadata(opener))
        games = Evaluation(
            games_of(population, results, row, opener), self.best.evaluation.conditions
        )
        self.best = Best(
            model, games, evaluation_of(model, held_out, population.device) if held_out else None
        )

    def _metadata(self, opener: str | None) -> dict[str, str]:
        return provenance(self.ancestor, self.settings, self.generation, opener)


def _ranked(values: ArrayLike, finite: NDArray[np.bool_]) -> Fitness:
    """Whatever is not finite, fitness or genome, gets plus infinity."""
    try:
        fitness = np.asarray(values, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"the fitness must be numbers, not {type(values).__name__}") from None
    if fitness.shape != finite.shape:
        raise InputError(
            f"the fitness must be one number for each of {len(finite)} genomes, "
            f"not of shape {list(fitness.shape)}"
        )
    return np.where(np.isfinite(fitness) & finite, fitness, np.inf)
