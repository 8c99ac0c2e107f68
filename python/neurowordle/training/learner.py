"""What imitation and reinforcement share: the network, its optimiser and its checks."""

from abc import ABC, abstractmethod
from typing import Any, Generic, Never, TypeVar

import numpy as np
import torch

from neurowordle.genome import LAYERS, TAIL_TENSOR
from neurowordle.network.model import Model
from neurowordle.runs import schedules
from neurowordle.runs.randomness import Dice, Purpose
from neurowordle.runs.records import BEST, Best, Records
from neurowordle.runs.task import Task
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError
from neurowordle.system.formats import Tensors
from neurowordle.training.arena import Arena
from neurowordle.training.optimiser import Soap
from neurowordle.training.settings import TrainingSettings
from neurowordle.training.torch_network import Network

WARM_UP = 30  # steps
FULL_RATE_UNTIL = 0.3
TAIL_RATE = 4  # as a multiple of the layers': a word's row is seldom moved
FIRST_SCALE = 0.05  # of a random last layer: its scores would make a softmax all but certain
LARGEST_GRADIENT = 1.0

Kind = TypeVar("Kind", bound=TrainingSettings[Never])


class GradientLearner(ABC, Generic[Kind]):
    def __init__(self, settings: Kind, task: Task, ancestor: Model, device: Device) -> None:
        self.settings, self.task, self.ancestor, self.device = settings, task, ancestor, device
        if device.kind == "cuda" and not torch.cuda.is_available():
            raise InputError(
                "PyTorch can't use the GPU; install its CUDA build, or give --device cpu"
            )
        self.arena = Arena(task, settings.mask, settings.opener, device)
        self.network = Network(ancestor).to(device.kind)
        self.generation = self.games = 0
        self.can_save = True
        self.records = Records(settings, task, ancestor, device)
        self.records.holders[BEST] = self._checked()
        if settings.start_from is None:
            with torch.no_grad():
                self.network.get_parameter("trunk.2.weight").mul_(FIRST_SCALE)

        parameter = self.network.get_parameter
        self._optimisers = {
            name: Soap([parameter(f"{name}.weight"), parameter(f"{name}.bias")])
            for name, *_ in LAYERS
        } | {TAIL_TENSOR: Soap([parameter(TAIL_TENSOR)])}
        self._dice = Dice(settings.seed, Purpose.BATCH)
        self._loss = 0.0

    @abstractmethod
    def add_gradients(self, progress: float, random: np.random.Generator) -> float:
        """Of one batch. Returns its loss."""

    @abstractmethod
    def review(self, current: Best) -> dict[str, Any]:
        """At a check: the method's own metrics."""

    @abstractmethod
    def own_state(self) -> Tensors: ...

    @abstractmethod
    def restore_own(self, tensors: Tensors) -> None: ...

    def step(self, progress: float) -> None:
        self.can_save = False
        try:
            self._loss = self.add_gradients(progress, self._dice.at(self.generation))
        except torch.cuda.OutOfMemoryError as error:
            raise MemoryError("on the GPU") from error
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), LARGEST_GRADIENT)
        self.generation += 1
        warmth = min(self.generation / WARM_UP, 1)
        fading = schedules.held_then_linear(FULL_RATE_UNTIL, 0, progress)
        rate, decay = warmth * fading * self.settings.learning_rate, self.settings.decay
        for name, optimiser in self._optimisers.items():
            factor = TAIL_RATE if name == TAIL_TENSOR else 1
            optimiser.step(self.generation, factor * rate, decay / factor)
        self.can_save = True

    def report(self) -> dict[str, Any]:
        try:
            current = self._checked()
        except InputError as error:  # the network that it started from passed this check
            raise InputError(
                f"training diverged by generation {self.generation:,}, "
                f"so try a lower learning_rate: {error}"
            ) from None
        # Of two networks that play equally well, the later has the wider margins.
        if current.strength >= self.records.best.strength:
            self.records.holders[BEST] = current
        return {
            "current_wins": current.evaluation.wins,
            "current_mean_guesses": current.evaluation.mean_guesses,
            "opener": current.evaluation.opener,
            "loss": self._loss,
            **self.review(current),
        }

    def save(self) -> tuple[dict[str, Any], Tensors]:
        record_values, record_tensors = self.records.save()
        tensors = {name: value.cpu().numpy() for name, value in self.network.state_dict().items()}
        for name, optimiser in self._optimisers.items():
            tensors |= optimiser.save(name)
        values = {"generation": self.generation, "games": self.games} | record_values
        return values, tensors | self.own_state() | record_tensors

    def restore(self, values: dict[str, Any], tensors: Tensors) -> None:
        self.generation, self.games = values["generation"], values["games"]
        names = self.network.state_dict()
        self.network.load_state_dict({name: torch.tensor(tensors[name]) for name in names})
        for name, optimiser in self._optimisers.items():
            optimiser.restore(name, tensors)
        self.restore_own(tensors)
        self.records.restore(values, tensors)

    def _checked(self) -> Best:
        """The network as its file would hold it, played by the native evaluator."""
        model = self.network.to_model(self.settings.mask)
        return self.records.entry(model, self.generation, self.settings.opener).played()
