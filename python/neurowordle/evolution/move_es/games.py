"""The games in progress, whose boards the mutants are tried on."""

import math

import numpy as np
from numpy.typing import NDArray

from neurowordle._native import MAX_TURNS, NO_ACTION
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.runs.random_starts import RandomStarts
from neurowordle.runs.randomness import Dice, Purpose, Random
from neurowordle.runs.task import Task

EMPTY_BOARD_SHARE = 0.01


class GamesInProgress:
    """Each generation, the centre makes one move in each. A game that ends gives way to a new one.

    So a board comes up as often as the centre's own play reaches it. The empty board would take
    up a quarter of the places, so a few places hold it for good, and new games start after it.
    """

    def __init__(self, settings: ResolvedSettings, task: Task) -> None:
        self.settings, self._action_count = settings, len(task.actions)
        opener = settings.opener.split(",") if settings.opener else []
        self.other_words = [word for word in opener if word not in task.actions]
        """Forced guesses that are no actions. Their numbers follow the actions'."""
        number = {word: n for n, word in enumerate((*task.actions, *self.other_words))}
        self._opener = [number[word] for word in opener]
        self._winning_word = np.array([number.get(answer, NO_ACTION) for answer in task.answers])
        self.empty_boards = 0 if opener else math.ceil(EMPTY_BOARD_SHARE * settings.boards)
        """How many of the first places hold the empty board."""
        self._random_starts, self._dice = RandomStarts(task), Dice(settings.seed, Purpose.BATCH)

        self.difficulty = np.zeros(len(task.answers))
        """A fading record, from 0 to 1, of how often each answer took six guesses or was lost."""
        self.table = np.full((settings.boards, MAX_TURNS), NO_ACTION, np.int32)
        """A row for each game: its answer, then its guesses so far, then NO_ACTION."""
        self.table[:, 0] = 0
        self._start(np.arange(self.empty_boards, settings.boards), self._opener, self._dice.at(0))

    def advance(self, moves: NDArray[np.int32], generation: int) -> None:
        """Plays each game's move. `generation` is the one that the new boards are for."""
        table, places = self.table, np.arange(self.empty_boards, len(self.table))
        opener, moves = self._opener or [int(moves[0])], moves[places]
        lengths = 1 + np.count_nonzero(table[places, 1:] != NO_ACTION, axis=1)
        is_won = moves == self._winning_word[table[places, 0]]
        goes_on = ~is_won & (lengths < MAX_TURNS) & (moves != NO_ACTION)
        table[places[goes_on], lengths[goes_on]] = moves[goes_on]
        self._start(places[~goes_on], opener, self._dice.at(generation))

    def _start(self, places: NDArray[np.int64], opener: list[int], random: Random) -> None:
        settings, count = self.settings, len(places)
        lots = np.cumsum(1 + (settings.hard_answer_boost - 1) * self.difficulty)
        answers = np.searchsorted(lots, np.sort(random.random(count)) * lots[-1])
        guesses = np.full((count, MAX_TURNS - 1), NO_ACTION)
        guesses[:, : len(opener)] = opener[: MAX_TURNS - 1]
        # The board of a game that its opening wins is the one before the winning guess.
        is_won = guesses == self._winning_word[answers, None]
        guesses[np.logical_or.accumulate(is_won, axis=1)] = NO_ACTION
        if share := settings.forced_openers:
            starts = self._random_starts.draw(
                answers, self._action_count, share, settings.forced_rows, max(count, 1), random
            )
            is_forced = starts[:, 0] != NO_ACTION
            guesses[is_forced] = NO_ACTION
            guesses[is_forced, : starts.shape[1]] = starts[is_forced]
        self.table[places, 0], self.table[places, 1:] = answers, guesses
