"""Which games a generation plays. Many genomes on few games learn fastest."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurowordle._native import MAX_TURNS
from neurowordle.evolution.curriculum import Size, size_at
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.network.starts import Starts
from neurowordle.network.stretches import Stretches
from neurowordle.runs.random_starts import RandomStarts
from neurowordle.runs.randomness import Dice, Purpose, Random, generator
from neurowordle.runs.task import Task
from neurowordle.system.errors import InputError
from neurowordle.system.user_code import OwnCode

MEMORY = 0.5  # the share of an answer's difficulty that outlasts a check
VARIETY_AT_CHECKS = 50

Answers = NDArray[np.int64]
"""Indices into the task's answers."""


class Batch(NamedTuple):
    answers: Answers | Stretches
    """[games] for all genomes, or [genomes, games]."""
    starts: Starts | None
    action_count: int


class Draw(NamedTuple):
    """All that a batch depends on, but for the answers' difficulty."""

    generation: int
    in_play: Size
    genomes: int


class Batches:
    def __init__(self, settings: ResolvedSettings, task: Task) -> None:
        self.settings, self.task = settings, task
        self.difficulty = np.zeros(len(task.answers))
        """A fading record, from 0 to 1, of how often each answer took six guesses or was lost."""
        self._dice = Dice(settings.seed, Purpose.BATCH)
        self._random_starts = RandomStarts(task) if settings.forced_openers else None
        self._own_starts = None if settings.starts is None else OwnCode(settings.starts, "starts")
        self._latest: Draw | None = None
        self._ahead: tuple[Draw, NDArray[np.float64], Batch] | None = None

    def draw(self, generation: int, progress: float, genomes: int) -> Batch:
        wanted = self._latest = Draw(
            generation, size_at(progress, self.settings, self.task), genomes
        )
        if self._ahead:
            drawn, difficulty, batch = self._ahead
            if drawn == wanted and difficulty is self.difficulty:
                return batch
        return self._draw(*wanted)

    def draw_ahead(self) -> None:
        """Draws the next generation's batch while a GPU plays. It is used if nothing changes."""
        if self._latest and not self._own_starts:  # a user's code is called once a generation
            following = self._latest._replace(generation=self._latest.generation + 1)
            self._ahead, self._latest = (following, self.difficulty, self._draw(*following)), None

    def _draw(self, generation: int, in_play: Size, genomes: int) -> Batch:
        """ES compares genomes only within pairs, so each pair can play other answers."""
        settings = self.settings
        difficulty, size = self.difficulty[: in_play.answers], min(settings.batch, in_play.answers)
        boost, random = settings.hard_answer_boost, self._dice.at(generation)
        has_starts = self._random_starts or self._own_starts
        if settings.algorithm == "es" and size < in_play.answers and not has_starts:
            each = draw_batches(difficulty, (genomes // 2, size), boost, random)
            return Batch(
                Stretches(each.answers, each.firsts.repeat(2), size), None, in_play.actions
            )
        answers = draw_batch(difficulty, size, boost, random)
        return self._with_starts(answers, in_play.actions, settings.forced_variety, random)

    def for_checks(self) -> Batch:
        """Every answer, from the same starts at every check."""
        answers, random = (
            np.arange(len(self.difficulty)),
            generator(self.settings.seed, Purpose.CHECK),
        )
        variety = max(self.settings.forced_variety, VARIETY_AT_CHECKS)
        return self._with_starts(answers, len(self.task.actions), variety, random)

    def note_difficulty(self, guesses: NDArray[np.uint8]) -> None:
        """`guesses` is how many each answer took at a check."""
        self.difficulty = updated_difficulty(self.difficulty, guesses)

    def _with_starts(self, answers: Answers, actions: int, variety: int, random: Random) -> Batch:
        settings, starts = self.settings, None
        if self._random_starts:
            share, rows = settings.forced_openers, settings.forced_rows
            starts = self._random_starts.draw(answers, actions, share, rows, variety, random)
        elif self._own_starts:
            words = [self.task.answers[answer] for answer in answers]
            starts = self._own_starts(words, self.task.actions[:actions], random)
            if starts is None:
                raise InputError(
                    f"the starts {self._own_starts.name} must return a board for each game"
                )
        return Batch(answers, starts, actions)


def draw_batch(difficulty: NDArray[np.float64], size: int, boost: float, random: Random) -> Answers:
    """Distinct answers. One of difficulty 1 has `boost` times the weight of one of difficulty 0."""
    lots = random.random(len(difficulty)) / (1 + (boost - 1) * difficulty)
    return np.flatnonzero(lots <= np.partition(lots, size - 1)[size - 1])[:size]


def draw_batches(
    difficulty: NDArray[np.float64], shape: tuple[int, int], boost: float, random: Random
) -> Stretches:
    """Many batches, cheaply: each is a stretch of one shuffled list that repeats hard answers."""
    batches, size = shape
    copies = 1 + (boost - 1) * difficulty + random.random(len(difficulty))
    deck = random.permutation(np.arange(len(difficulty)).repeat(copies.astype(int)))
    answers = np.concatenate([deck, deck[: size - 1]])
    return Stretches(answers, random.integers(len(answers) - size + 1, size=batches), size)


def updated_difficulty(
    difficulty: NDArray[np.float64], guesses: NDArray[np.uint8]
) -> NDArray[np.float64]:
    return MEMORY * difficulty + (1 - MEMORY) * (guesses >= MAX_TURNS)
