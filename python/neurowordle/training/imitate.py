"""Imitation: the teacher's guess must lead every other allowed action by a margin."""

from typing import Any, Never

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from neurowordle.network.model import Model
from neurowordle.runs.records import Best
from neurowordle.runs.task import Task
from neurowordle.system.device import Device
from neurowordle.system.formats import Tensors
from neurowordle.training.learner import GradientLearner
from neurowordle.training.lessons import Lessons, Teacher
from neurowordle.training.settings import Imitation


class Imitator(GradientLearner[Imitation[Never]]):
    def __init__(
        self, settings: Imitation[Never], task: Task, ancestor: Model, device: Device
    ) -> None:
        super().__init__(settings, task, ancestor, device)
        self.teacher = Teacher(settings, task, self.arena, device)
        self.lessons = self.teacher.own_games()

    def add_gradients(self, progress: float, random: np.random.Generator) -> float:
        batch = self.lessons[random.permutation(len(self.lessons))[: self.settings.batch]]
        loss = 0.0
        for part in self.arena.parts(len(batch)):
            scores, lengths, labels = self._scored(batch[part])
            handicap = -self.settings.margin * lengths
            scores = scores.scatter_add(1, labels[:, None], handicap[:, None])
            part_loss = cross_entropy(scores, labels, reduction="sum") / len(batch)
            torch.autograd.backward(part_loss)
            loss += part_loss.item()
        self.games += len(batch)
        return loss

    def review(self, current: Best) -> dict[str, Any]:
        leads = torch.cat([self._leads(part) for part in self.arena.parts(len(self.lessons))])
        metrics = {
            "boards": len(self.lessons),
            "agreement": (leads > 0).float().mean().item(),
            "least_margin": leads.min().nan_to_num(posinf=0).item(),
        }
        if self.settings.pupil_boards:
            self.lessons = self.teacher.extended(self.lessons, current.evaluation.strategy)
        return metrics

    def own_state(self) -> Tensors:
        return self.lessons.as_tensors()

    def restore_own(self, tensors: Tensors) -> None:
        self.lessons = Lessons.of_tensors(tensors)

    def _scored(self, lessons: Lessons) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The masked scores, the policy vectors' lengths, and the teacher's actions."""
        policy = self.network.policy(self.arena.features(lessons.boards))
        allowed = self.arena.tensor(self.arena.allowed(lessons.boards))
        scores = self.network.embedding.scores(policy).where(allowed, -torch.inf)
        return scores, policy.norm(dim=1), self.arena.tensor(lessons.actions).long()

    @torch.no_grad()
    def _leads(self, part: slice) -> torch.Tensor:
        scores, lengths, labels = self._scored(self.lessons[part])
        own = scores.gather(1, labels[:, None])[:, 0]
        return (own - scores.scatter_(1, labels[:, None], -torch.inf).amax(1)) / lengths
