"""Many boards at once, under the native rules."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from neurowordle import _native, stages
from neurowordle._native import tiles_of_pattern
from neurowordle.game.board import Board
from neurowordle.game.rules import require_room_for_patterns
from neurowordle.network.model import Mask
from neurowordle.runs.task import Task
from neurowordle.system.device import Device, select_device
from neurowordle.training.torch_network import FEATURES, TURN_SLOTS

Indices = NDArray[np.int32]
Patterns = NDArray[np.uint8]

EMPTY = -1
WON = 0  # the pattern
LETTER_FEATURES = 130  # the others are the tiles'
PATTERNS = {tiles_of_pattern(pattern): pattern for pattern in range(243)}
SCORES_AT_ONCE = {"cpu": 2**21, "cuda": 2**26}  # on the CPU, few enough to stay in cache


@dataclass(frozen=True)
class Boards:
    """[boards, 5] each. A guess is one of an arena's `words`, or EMPTY."""

    guesses: Indices
    patterns: Patterns

    @classmethod
    def empty(cls, count: int) -> "Boards":
        shape = count, TURN_SLOTS
        return cls(np.full(shape, EMPTY, np.int32), np.zeros(shape, np.uint8))

    def __len__(self) -> int:
        return len(self.guesses)

    def __getitem__(self, rows: slice | NDArray[np.integer]) -> "Boards":
        return Boards(self.guesses[rows], self.patterns[rows])

    def keys(self) -> list[bytes]:
        """Equal for equal boards."""
        return [row.tobytes() for row in np.hstack([self.guesses, self.patterns])]


class Arena:
    """Its tensors are on the network's device."""

    def __init__(self, task: Task, mask: Mask, opener: str | None, device: Device) -> None:
        self.words = tuple(dict.fromkeys([*task.actions, *filter(None, [opener])]))
        """The actions, and a forced opener that is not one."""
        self.index_of = {word: index for index, word in enumerate(self.words)}
        self._boards_at_once = max(SCORES_AT_ONCE[device.kind] // len(task.actions), 256)
        self._device, self._action_count = device.kind, len(task.actions)
        cpu = device if device.kind == "cpu" else select_device("cpu")
        require_room_for_patterns(len(self.words), len(task.answers))
        self._native = _native.Arena(
            task.answers, self.words, len(task.actions), mask, cpu.threads, cpu.name
        )
        letters = np.array([stages.turn_features(word, "ggggg") for word in self.words])
        tiles = np.array([stages.turn_features("aaaaa", tiles) for tiles in PATTERNS])
        letters[:, LETTER_FEATURES:] = tiles[:, :LETTER_FEATURES] = 0
        # EMPTY picks the last row.
        self._letters, self._tiles = (
            self.tensor(np.vstack([table, np.zeros((1, FEATURES), np.float32)]))
            for table in (letters, tiles)
        )

    def tensor(self, array: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def parts(self, count: int) -> list[slice]:
        """So many boards, cut into runs whose scores fit in memory."""
        size = self._boards_at_once
        return [slice(first, first + size) for first in range(0, count, size)]

    def numbered(self, boards: Sequence[Board]) -> Boards:
        numbered = Boards.empty(len(boards))
        for row, board in enumerate(boards):
            for slot, (guess, tiles) in enumerate(board):
                numbered.guesses[row, slot] = self.index_of[guess]
                numbered.patterns[row, slot] = PATTERNS[tiles]
        return numbered

    def features(self, boards: Boards) -> Tensor:
        """As `Network.features` gives them."""
        patterns = np.where(boards.guesses == EMPTY, EMPTY, boards.patterns.astype(np.int32))
        return self._letters[self.tensor(boards.guesses)] + self._tiles[self.tensor(patterns)]

    def feedback(self, words: Indices, answers: Indices) -> Patterns:
        return self._native.feedback(words, answers)

    def allows(self, boards: Boards, actions: Indices) -> NDArray[np.bool_]:
        """An action for each board."""
        return self._native.allows(boards.guesses, boards.patterns, actions)

    def allowed(self, boards: Boards) -> NDArray[np.bool_]:
        """[boards, actions]"""
        return self._native.allowed(boards.guesses, boards.patterns)

    def costs(self, boards: Boards, values: NDArray[np.float32]) -> tuple[Tensor, Indices]:
        """The guesses to expect from each action, and how many answers fit each board.

        `values[t - 1, n - 1]` more follow a miss that leaves n answers after t turns. An action
        that the mask forbids costs infinity.
        """
        question = boards.guesses, boards.patterns, values
        if self._device == "cpu":
            table, counts = self._native.costs(*question)
            return self.tensor(table), counts
        costs = torch.empty(len(boards), self._action_count, dtype=torch.float32, device="cuda")
        return costs, self._native.costs_on_gpu(*question, costs.data_ptr())
