"""Start boards of random guesses, on which knowing one tree by heart is no help."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from neurowordle._native import NO_ACTION
from neurowordle.network.model import Model
from neurowordle.network.population import Population
from neurowordle.runs.randomness import Purpose, Random, generator
from neurowordle.runs.task import Task
from neurowordle.system.device import Device

# The sample that a run's metrics give: so many games, which share so many openers.
SAMPLE_GAMES, SAMPLE_OPENERS = 250, 25


class RandomStarts:
    def __init__(self, task: Task) -> None:
        place = {word: action for action, word in enumerate(task.actions)}
        self._action_of = np.array([place.get(answer, NO_ACTION) for answer in task.answers])

    def draw(
        self,
        answers: NDArray[np.int64],
        action_count: int,
        share: float,
        row_counts: Sequence[int],
        variety: int,
        random: Random,
    ) -> NDArray[np.int64]:
        """[games, rows] of actions, for `Population.evaluate`.

        A `share` of the games follow one of `variety` random sequences of actions, for one of the
        `row_counts`. A sequence ends before a word that it has played, and before the answer.
        """
        games, rows = len(answers), max(row_counts)
        sequences = random.integers(action_count, size=(variety, rows))
        repeats = np.tril(sequences[:, :, None] == sequences[:, None, :], -1).any(axis=2)
        followed = random.integers(variety, size=games)
        lengths = np.take(row_counts, random.integers(len(row_counts), size=games))
        lengths *= random.random(games) < share
        starts = sequences[followed]
        ends = repeats[followed] | (starts == self._action_of[answers, None])
        ends |= np.arange(rows) >= lengths[:, None]
        return np.where(np.logical_or.accumulate(ends, axis=1), NO_ACTION, starts)


class ForcedSample:
    """A fixed sample of a task's games, in each of which another answer is forced as the opener."""

    def __init__(self, task: Task, task_seed: int, device: Device) -> None:
        self._population = Population(1, task.answers, task.actions, device=device)
        place = {word: action for action, word in enumerate(task.actions)}
        playable = sorted(place.keys() & task.answers) or sorted(place)
        random = generator(task_seed, Purpose.FORCED_SAMPLE)
        openers = np.resize(random.choice(playable, SAMPLE_OPENERS), SAMPLE_GAMES)
        answers = np.argsort(task.answers)[random.integers(len(task.answers), size=SAMPLE_GAMES)]
        differ = np.take(task.answers, answers) != openers
        self._answers = answers[differ]
        self._starts = np.array([[place[opener]] for opener in openers[differ]])
        self._latest: tuple[Model, dict[str, float]] | None = None

    def metrics(self, model: Model) -> dict[str, float]:
        if self._latest is None or self._latest[0] is not model:
            self._latest = model, self._played(model) if self._answers.size else {}
        return self._latest[1]

    def _played(self, model: Model) -> dict[str, float]:
        self._population.write([0], [model.genome])
        results = self._population.evaluate(
            [0], self._answers, starts=self._starts, mask=model.mask
        )
        return {
            "forced_games": len(self._answers),
            "forced_wins": int(results.wins[0]),
            "forced_mean_guesses": int(results.total_guesses[0]) / len(self._answers),
        }
