"""A check: the leaders of the search play every answer, and may set a record."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from neurowordle._native import MAX_TURNS
from neurowordle.evolution.algorithm import Fitness, Slots
from neurowordle.evolution.batches import Batch, Batches
from neurowordle.evolution.grader import Grader
from neurowordle.genome import NETWORK_SIZE, scales_of
from neurowordle.network.model import Model
from neurowordle.network.population import Population
from neurowordle.network.results import Results
from neurowordle.players.evaluation import Evaluation
from neurowordle.players.network_player import games_of, word_of
from neurowordle.runs.records import BEST, MOST_WINS, Best, Records

# A few thousand genes measure a distance as well as all of them do.
SAMPLED_GENES = np.arange(0, NETWORK_SIZE, 37)
SAMPLED_SCALES = scales_of(SAMPLED_GENES)


@dataclass(frozen=True)
class Centre:
    """How an island's centre plays."""

    wins: int
    mean_guesses: float
    opener: str
    fitness: float


@dataclass(frozen=True)
class Check:
    islands: list[Centre]
    leading: int
    """The island whose centre has the best fitness."""
    diversity: float
    """How far that island's best lies from its centre, for the typical weight, in sigma's units."""

    def metrics(self, latest: Fitness) -> dict[str, Any]:
        """`latest` is the fitness of the latest generation."""
        centre = self.islands[self.leading]
        ranked = np.sort(latest)[np.arange(4) * len(latest) // 4].tolist()
        lowest, *quartiles = (value if math.isfinite(value) else None for value in ranked)
        metrics = {
            "current_wins": centre.wins,
            "current_mean_guesses": centre.mean_guesses,
            "opener": centre.opener,
            "fitness": lowest,
            "fitness_quartiles": quartiles,
            "diversity": self.diversity,
        }
        if len(self.islands) > 1:
            metrics["island_wins"] = [island.wins for island in self.islands]
            metrics["island_openers"] = [island.opener for island in self.islands]
        return metrics


class Checker:
    """The best network is the one with the most wins, as long as wins are what a run trains for.

    A run with a fitness of its own, start boards or a limit on the turns asks another question.
    There the best has the lowest fitness, and the one with the most wins is kept beside it.
    """

    def __init__(self, grader: Grader, batches: Batches, records: Records) -> None:
        self.grader, self.batches, self.records = grader, batches, records
        self.population, settings = grader.population, grader.settings
        self._plays_whole_games = settings._plays_whole_games()
        self._best_is_fittest = settings.fitness is not None or not self._plays_whole_games
        self._title_for_wins = MOST_WINS if self._best_is_fittest else BEST

    def enter_ancestor(self, ancestor: Model, opener: str | None) -> None:
        """It holds every title until the first check."""
        records = self.records
        records.holders[self._title_for_wins] = records.entry(ancestor, 0, opener).played()
        if self._best_is_fittest:
            records.holders[BEST] = records.entry(ancestor, 0, opener, math.inf)

    def check(
        self, leaders: Slots, openers: list[str | None] | None, generation: int, progress: float
    ) -> Check:
        """`leaders` is as `Algorithm.leaders` gives them, and `openers` has one for each."""
        slots, grader, answers = leaders.ravel(), self.grader, self.population.answers
        every_game = Batch(np.arange(len(answers)), None, len(self.population.actions))
        whole = grader.play(
            slots, every_game, openers, keep_games=True, depth=MAX_TURNS, own_turns=MAX_TURNS
        )
        trained = whole if self._plays_whole_games else grader.play(slots, self._batch, openers)
        fitness = grader.fitness(trained, progress)
        forced = openers or [None] * len(slots)
        if self._best_is_fittest:
            # With the weights that the run ends with, so that all its checks can be compared.
            self._enter_fittest(slots, grader.fitness(trained, 1), forced, generation)
        self._enter_winner(slots, whole, forced, generation)

        rows = range(0, len(slots), leaders.shape[1])
        centres = [
            Centre(
                wins=int(whole.wins[row]),
                mean_guesses=int(whole.total_guesses[row]) / len(answers),
                opener=word_of(whole.opener[row], self.population, forced[row]),
                fitness=float(fitness[row]),
            )
            for row in rows
        ]
        leading = int(fitness[rows].argmin())
        assert whole.games is not None
        self.batches.note_difficulty(whole.games.guesses[rows[leading]])
        return Check(centres, leading, distance(self.population, leaders[leading]))

    def entry(
        self, slot: int, generation: int, opener: str | None, fitness: float | None = None
    ) -> Best:
        model = self.population.model(slot, self.grader.settings.mask)
        return self.records.entry(model, generation, opener, fitness)

    @cached_property
    def _batch(self) -> Batch:
        return self.batches.for_checks()

    def _enter_fittest(
        self, slots: Slots, fitness: Fitness, openers: list[str | None], generation: int
    ) -> None:
        row = int(fitness.argmin())
        if self.records.is_beaten_by(BEST, (-fitness[row],)):
            self.records.holders[BEST] = self.entry(
                slots[row], generation, openers[row], fitness[row]
            )

    def _enter_winner(
        self, slots: Slots, results: Results, openers: list[str | None], generation: int
    ) -> None:
        strengths = list(zip(results.wins.tolist(), (-results.total_guesses).tolist(), strict=True))
        row, holders = strengths.index(max(strengths)), self.records.holders
        if self.records.is_beaten_by(self._title_for_wins, strengths[row]):
            winner = self.entry(slots[row], generation, openers[row])
            games = games_of(self.population, results, row, openers[row])
            winner.evaluation = Evaluation(
                games, holders[self._title_for_wins].evaluation.conditions
            )
            holders[self._title_for_wins] = winner


def distance(population: Population, pair: Slots) -> float:
    first, second = population.read(pair)[:, SAMPLED_GENES].astype(np.float64)
    return float(np.sqrt(np.mean(((first - second) / SAMPLED_SCALES) ** 2)))
