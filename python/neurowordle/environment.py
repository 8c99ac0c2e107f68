"""Wordle for other libraries of reinforcement learning, through Gymnasium.

`gymnasium.make("neurowordle.environment:Wordle-v0")` makes one.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurowordle import stages
from neurowordle._native import LOST_GAME, MAX_TURNS, feedback, parse_word
from neurowordle.game.board import Board, format_board
from neurowordle.game.spec import GameSpec, Mask
from neurowordle.game.words import WordSource
from neurowordle.genome import LAYERS
from neurowordle.network.actions import load_actions
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError, missing_extra, require_choice

try:
    import gymnasium
except ImportError as error:
    raise ImportError(missing_extra("the environment", "gymnasium")) from error

__all__ = ["WordleEnv"]

Bits = NDArray[np.int8]


@checked
class WordleEnv(gymnasium.Env[Bits, np.integer]):
    """An action is an index into `actions`. The observation is each row's 145 one-hot inputs.

    The rewards of a game add up to minus its guesses, and to -7 if it is lost. It is lost at once
    by an action that the mask forbids, or when the mask allows none.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        answers: WordSource = "original",
        guesses: WordSource = "original",
        actions: WordSource = "answers",
        mask: Mask = "repeat",
        render_mode: str | None = None,
    ) -> None:
        require_choice("render_mode", render_mode or "ansi", ["ansi"])
        game = GameSpec.load(answers, guesses, mask=mask, for_network=True)
        self.answers, self.mask, self.render_mode = game.answers, game.mask, render_mode
        self.actions = load_actions(actions, game)
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self.observation_space = gymnasium.spaces.MultiBinary([game.turns, LAYERS[0].inputs])
        # The state is plain Python values, so that the environment can be copied and pickled.
        self._answer = ""
        self._board: Board = ()
        self._allowed = np.zeros(len(self.actions), bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Bits, dict[str, Any]]:
        """`options` may hold the `answer`. Otherwise it is drawn."""
        super().reset(seed=seed)
        drawn = self.answers[self.np_random.integers(len(self.answers))]
        for name in options or ():
            require_choice("an option", name, ["answer"])
        self._answer, self._board = parse_word(str((options or {}).get("answer", drawn))), ()
        self._allowed = np.ones(len(self.actions), bool)
        return self._observe()

    def step(self, action: int | np.integer) -> tuple[Bits, float, bool, bool, dict[str, Any]]:
        if not self._allowed.any():
            raise InputError("there is no game going on; reset the environment")
        if not self.action_space.contains(action):
            raise InputError(f"an action is from 0 to {len(self.actions) - 1}, not {action!r}")
        turns, won, goes_on = len(self._board), False, False
        if self._allowed[int(action)]:
            guess = self.actions[action]
            self._board = (*self._board, (guess, feedback(guess, self._answer)))
            won = guess == self._answer
            goes_on = not won and len(self._board) < MAX_TURNS
        if goes_on:
            self._allowed = stages.allowed_actions(self.actions, self._board, self.mask)
        else:
            self._allowed = np.zeros(len(self.actions), bool)
        ended = not self._allowed.any()
        reward = turns - LOST_GAME if ended and not won else -1
        observation, info = self._observe()
        return observation, float(reward), ended, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are allowed, by the name that sb3-contrib looks for."""
        return self._allowed.copy()

    def render(self) -> Any:
        return format_board(self._board) if self.render_mode else ""

    def _observe(self) -> tuple[Bits, dict[str, Any]]:
        observation = np.zeros((MAX_TURNS, LAYERS[0].inputs), np.int8)
        for turn, row in enumerate(self._board):
            observation[turn] = stages.turn_features(*row)
        return observation, {"action_mask": self._allowed.astype(np.int8), "board": [*self._board]}


gymnasium.register("Wordle-v0", f"{__name__}:WordleEnv")
