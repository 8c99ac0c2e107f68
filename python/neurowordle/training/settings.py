"""Everything that decides the result of training by gradients. It needs no PyTorch."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from neurowordle.game.words import WordSource
from neurowordle.runs.settings import RunSettings

LARGEST_BATCH = 2**16


@dataclass(frozen=True, kw_only=True)
class TrainingSettings(RunSettings):
    """A generation is one step of the optimiser."""

    batch: int | None = None
    learning_rate: float | None = None
    """At its peak. It falls to nothing over the run."""
    decay: float = 0.01
    """The share of each weight lost in a step, as a multiple of the learning rate."""

    def _disagreement(self) -> str | None:
        if (self.batch or 0) > LARGEST_BATCH:
            return f"batch must be at most {LARGEST_BATCH:,}, not {self.batch:,}"
        return super()._disagreement()


@dataclass(frozen=True, kw_only=True)
class Imitation(TrainingSettings):
    """Settings of `train imitate`. The `batch` is the most boards in a step."""

    algorithm: Literal["imitate"] = "imitate"
    actions: WordSource = "guesses"
    teacher: str | os.PathLike[str] = "optimal"
    """A player as the command line names one."""
    pupil_boards: bool = False
    """At each check, also learn what the teacher would play on the boards the network reaches."""
    margin: float = 0.1
    """The lead that the teacher's guess should have, in lengths of the policy vector."""

    def _defaults(self, device_kind: str, answer_count: int) -> dict[str, Any]:
        return {
            "batch": 4096 if device_kind == "cuda" else 512,
            "learning_rate": 0.005,
            "check_every": 20,
        }

    def _method(self) -> tuple[str, str]:
        return (f"distilled (from {Path(self.teacher).name})",) * 2


@dataclass(frozen=True, kw_only=True)
class Reinforcement(TrainingSettings):
    """Settings of `train reinforce`. The `batch` is the games in a step."""

    algorithm: Literal["reinforce"] = "reinforce"
    forced_openers: float = 0.8
    """The share of the games that open with an action drawn at random."""
    forced_guesses: float = 0.1
    """The share of the games whose second guess is drawn so."""
    temperature: float = 0.04
    """As a share of what the best action on a board saves over a useless one."""
    exploration: float = 0.9
    """How much of the policy's present preference the target forgets, at first. It fades."""
    loss_cost: float = 10.0
    """The guesses that a lost game counts as, in training alone."""

    def _defaults(self, device_kind: str, answer_count: int) -> dict[str, Any]:
        return {
            "batch": 4096 if device_kind == "cuda" else 256,
            "learning_rate": 0.004,
            "check_every": 100,
        }

    def _method(self) -> tuple[str, str]:
        return ("reinforced (all-actions policy gradient)",) * 2
