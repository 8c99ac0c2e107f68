"""A check of move ES: the centre plays every answer, and may set a record."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.network.model import Model
from neurowordle.network.population import Population
from neurowordle.players.evaluation import Evaluation
from neurowordle.players.network_player import games_of, word_of
from neurowordle.runs.random_starts import RandomStarts
from neurowordle.runs.randomness import Purpose, generator
from neurowordle.runs.records import BEST, MOST_WINS, Records

FORCED_GAMES_FOR_EACH_ANSWER = 4


class CentreChecker:
    """The best network is the one with the most wins, then the fewest guesses.

    With forced openers, it is the one with the fewest guesses in a fixed sample of such games,
    which is its fitness, and the one with the most wins after its own opener is kept beside it.
    """

    def __init__(self, settings: ResolvedSettings, records: Records) -> None:
        self.settings, self.records, task = settings, records, records.task
        self._population = Population(
            1, task.answers, task.actions, guesses=task.game.guesses, device=records.device
        )
        self._title_for_wins = MOST_WINS if settings.forced_openers else BEST
        ancestor = records.entry(records.ancestor, 0, settings.opener).played()
        records.holders[self._title_for_wins] = ancestor
        if settings.forced_openers:
            records.holders[BEST] = records.entry(records.ancestor, 0, settings.opener, math.inf)

    def check(self, centre: Model, generation: int) -> tuple[dict[str, Any], NDArray[np.uint8]]:
        """The centre's metrics, and the guesses that it takes for each answer."""
        population, records, opener = self._population, self.records, self.settings.opener
        population.write([0], [centre.genome])
        results = population.evaluate([0], opener=opener, mask=centre.mask, keep_games=True)
        wins, guesses = int(results.wins[0]), int(results.total_guesses[0])
        if records.is_beaten_by(self._title_for_wins, (wins, -guesses)):
            winner = records.entry(centre, generation, opener)
            conditions = records.holders[self._title_for_wins].evaluation.conditions
            winner.evaluation = Evaluation(games_of(population, results, 0, opener), conditions)
            records.holders[self._title_for_wins] = winner

        metrics = {
            "current_wins": wins,
            "current_mean_guesses": guesses / len(population.answers),
            "opener": word_of(results.opener[0], population, opener),
        }
        if self.settings.forced_openers:
            fitness = metrics["current_fitness"] = self._mean_of_forced_games(centre)
            if records.is_beaten_by(BEST, (-fitness,)):
                records.holders[BEST] = records.entry(centre, generation, opener, fitness)
        assert results.games is not None
        return metrics, results.games.guesses[0]

    def _mean_of_forced_games(self, centre: Model) -> float:
        settings, task = self.settings, self.records.task
        random, starts = generator(settings.seed, Purpose.CHECK), RandomStarts(task)
        answers, total = np.arange(len(task.answers)), 0
        for _ in range(FORCED_GAMES_FOR_EACH_ANSWER):
            boards = starts.draw(
                answers,
                len(task.actions),
                settings.forced_openers,
                settings.forced_rows,
                len(answers),
                random,
            )
            results = self._population.evaluate(
                [0], answers, starts=boards, opener=settings.opener, mask=centre.mask
            )
            total += int(results.total_guesses[0])
        return total / (FORCED_GAMES_FOR_EACH_ANSWER * len(answers))
