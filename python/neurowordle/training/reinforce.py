"""Policy gradients over all actions at once, from the network's own games.

One sampled action tells little where there are thousands. But the rules say exactly how each action
would split the answers that are left, and the critic says what each part then costs. So on every
board the policy moves towards a target that is itself, tilted to the cheaper actions:

    log target = (1 - exploration) * log policy - cost / temperature + a constant
"""

import math
from typing import Any, Never

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from neurowordle.network.model import Model
from neurowordle.runs import schedules
from neurowordle.runs.records import Best
from neurowordle.runs.task import Task
from neurowordle.system.device import Device
from neurowordle.system.formats import Tensors
from neurowordle.training.arena import EMPTY, Boards, Indices
from neurowordle.training.critic import Critic
from neurowordle.training.learner import GradientLearner
from neurowordle.training.rollouts import Rollouts
from neurowordle.training.settings import Reinforcement

# Games that share an opener share boards, and a board of many answers is slow to cost.
GAMES_PER_FORCED_OPENER, FEWEST_OPENERS = 64, 8
SETTLE_OPENER_AT = 0.25  # of the budget; every later change would waste what was learned after it
LEAST_SPREAD = 1e-4  # of a board's costs, in guesses

# A random network repeats much the same word, so its boards would hold nothing to learn from.
# Random guesses stand in at first, and fade within so many steps or this share of the budget.
RANDOM_STEPS, RANDOM_UNTIL = 150, 0.3


class Reinforcer(GradientLearner[Reinforcement[Never]]):
    def __init__(
        self, settings: Reinforcement[Never], task: Task, ancestor: Model, device: Device
    ) -> None:
        super().__init__(settings, task, ancestor, device)
        self.critic = Critic(len(task.answers), settings.loss_cost)
        self.opener = self.arena.index_of[settings.opener] if settings.opener else EMPTY
        """Once it is forced or has settled."""

    def add_gradients(self, progress: float, random: np.random.Generator) -> float:
        """The loss is the guesses that a game's choices give away, by the critic."""
        games = self.settings.batch
        answers = random.integers(len(self.task.answers), size=games, dtype=np.int32)
        rollouts, values, loss = Rollouts(self.arena, answers), self.critic.values(), 0.0
        exploration = schedules.linear(self.settings.exploration, 0, progress)
        self.critic.fade()
        while not rollouts.is_over():
            learned = [
                self._learn(rollouts.boards[part], rollouts.turn, values, exploration)
                for part in self.arena.parts(len(rollouts.boards))
            ]
            choices, regrets = (np.concatenate(column) for column in zip(*learned, strict=True))
            loss += float(regrets[rollouts.board_of_game].sum()) / games
            if rollouts.turn == 0:
                choices = self._settled(choices, progress)
            guesses = choices[rollouts.board_of_game]
            self._force_some(guesses, rollouts, progress, random)
            rollouts.play(guesses)
        self.games += games
        return loss

    def review(self, current: Best) -> dict[str, Any]:
        return {}

    def own_state(self) -> Tensors:
        return {"critic": self.critic.experience, "opener": np.array([self.opener])}

    def restore_own(self, tensors: Tensors) -> None:
        self.critic.experience, self.opener = tensors["critic"].copy(), int(tensors["opener"][0])

    def _learn(
        self, boards: Boards, turn: int, values: NDArray[np.float32], exploration: float
    ) -> tuple[Indices, NDArray[np.float32]]:
        """The network's choices, and how much more each costs than the cheapest."""
        costs, counts = self.arena.costs(boards, values)
        useless = self.arena.tensor(1 + values[turn, counts - 1])  # a guess that tells nothing
        if turn == 0 and 0 <= self.opener < len(self.task.actions):
            costs[0, self.opener] = 0
        scores = self.network(self.arena.features(boards))
        with torch.no_grad():
            allowed_scores = scores.masked_fill(costs.isposinf(), -torch.inf)
            choices, least = allowed_scores.argmax(1), costs.amin(1)
            chosen, stuck = costs.gather(1, choices[:, None])[:, 0], least.isposinf()
            temperature = self.settings.temperature * (useless - least).clamp(min=LEAST_SPREAD)
            gradient = _towards_target(allowed_scores, costs, least, temperature, exploration)
            gradient[stuck] = 0
        torch.autograd.backward(scores, gradient.div_(self.settings.batch))
        if turn:
            self.critic.observe(turn, counts, chosen.where(~stuck, useless).cpu().numpy())
        regrets = (chosen - least).masked_fill(stuck | (turn == 0), 0)
        return choices.masked_fill(stuck, EMPTY).int().cpu().numpy(), regrets.cpu().numpy()

    def _settled(self, choices: Indices, progress: float) -> Indices:
        if self.opener == EMPTY and progress >= SETTLE_OPENER_AT:
            self.opener = int(choices[0])
        return choices if self.opener == EMPTY else np.array([self.opener], np.int32)

    def _force_some(
        self, guesses: Indices, rollouts: Rollouts, progress: float, random: np.random.Generator
    ) -> None:
        """A network knows only the boards that it meets, so some games are sent elsewhere."""
        settings, turn = self.settings, rollouts.turn
        share = {0: settings.forced_openers, 1: settings.forced_guesses}.get(turn, 0)
        if settings.start_from is None:
            share = max(share, 1 - max(self.generation / RANDOM_STEPS, progress / RANDOM_UNTIL))
        games = np.flatnonzero(random.random(len(guesses)) < share)
        words = random.integers(len(self.task.actions), size=len(games))
        if turn == 0:
            sharing = min(GAMES_PER_FORCED_OPENER, math.ceil(len(guesses) / FEWEST_OPENERS))
            words = words.repeat(sharing)[: len(games)]
        boards = rollouts.boards[rollouts.board_of_game[games]]
        fits = self.arena.allows(boards, words.astype(np.int32))
        guesses[games[fits]] = words[fits]


def _towards_target(
    scores: Tensor, costs: Tensor, least: Tensor, temperature: Tensor, exploration: float
) -> Tensor:
    """The gradient of the policy's cross-entropy with the target, by the scores."""
    tilt = (least[:, None] - costs).div_(temperature[:, None])
    return scores.softmax(1).sub_(tilt.add_(scores, alpha=1 - exploration).softmax(1))
