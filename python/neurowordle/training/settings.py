"""Everything that decides the result of training by gradients. It needs no PyTorch."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from neurowordle.game.words import WordSource
from neurowordle.network.model import BUNDLED_MODELS
from neurowordle.players.solver import SOLVERS
from neurowordle.runs.declaration import ByJob, setting
from neurowordle.runs.settings import (
    ACTIONS,
    ACTIONS_HELP,
    CHECK_EVERY_HELP,
    SHARE,
    Gap,
    RunSettings,
)
from neurowordle.runs.values import Choice, Number, Source, Switch

BATCH = Number(1, 2**16)
LEARNING_RATE = Number(1e-9, 1.0)
LEARNING_RATE_HELP = (
    "The peak of the learning rate. It rises for 30 steps, "
    "and falls to nothing over the last 70% of the budget."
)


@dataclass(frozen=True, kw_only=True)
class TrainingSettings(RunSettings[Gap]):
    """A generation is one step of the optimiser."""

    batch: int | Gap = setting(None, BATCH, "Each subclass has its own.")
    learning_rate: float | Gap = setting(None, LEARNING_RATE, "Each subclass has its own.")
    decay: float = setting(
        0.01, SHARE, "The share of each weight lost in a step, as a multiple of the learning rate."
    )

    def _problems(self) -> Iterator[str]:
        yield from super()._problems()
        if "," in (self.opener or ""):
            yield f"training can force one opener, not {self.opener}"


@dataclass(frozen=True, kw_only=True)
class Imitation(TrainingSettings[Gap]):
    """The settings of `train imitate`."""

    algorithm: Literal["imitate"] = setting("imitate", Choice(["imitate"]), "The method.")
    actions: WordSource = setting("guesses", ACTIONS, ACTIONS_HELP)
    check_every: int | Gap = setting(ByJob(20), Number(1), CHECK_EVERY_HELP)
    batch: int | Gap = setting(ByJob(512, gpu=4096), BATCH, "The most boards in a step.")
    learning_rate: float | Gap = setting(ByJob(0.005), LEARNING_RATE, LEARNING_RATE_HELP)
    teacher: str | os.PathLike[str] = setting(
        "optimal",
        Source((*BUNDLED_MODELS, *SOLVERS), shown="PLAYER", takes_code=True),
        "The player whose moves it learns.",
    )
    pupil_boards: bool = setting(
        False,
        Switch(),
        "At each check, also learn the teacher's moves on the pupil's boards.",
    )
    margin: float = setting(
        0.1,
        Number(0.0, 10.0),
        "The lead that the teacher's guess should have, in lengths of the policy vector.",
    )

    def _method(self) -> tuple[str, str]:
        return (f"distilled (from {Path(self.teacher).name})",) * 2


@dataclass(frozen=True, kw_only=True)
class Reinforcement(TrainingSettings[Gap]):
    """The settings of `train reinforce`."""

    algorithm: Literal["reinforce"] = setting("reinforce", Choice(["reinforce"]), "The method.")
    check_every: int | Gap = setting(ByJob(100), Number(1), CHECK_EVERY_HELP)
    batch: int | Gap = setting(ByJob(256, gpu=4096), BATCH, "The games in a step.")
    learning_rate: float | Gap = setting(ByJob(0.004), LEARNING_RATE, LEARNING_RATE_HELP)
    forced_openers: float = setting(
        0.8, SHARE, "The share of the games that open with an action drawn at random."
    )
    forced_guesses: float = setting(
        0.1, SHARE, "The share of the games whose second guess is drawn at random."
    )
    temperature: float = setting(
        0.04,
        Number(0.001, 100.0),
        "The target's temperature, as a share of what a board's best action saves.",
    )
    exploration: float = setting(
        0.9,
        Number(0.0, 0.9),
        "How much of the policy's present preference the target forgets. It falls to 0.",
    )
    loss_cost: float = setting(
        10.0, Number(7.0, 1000.0), "The guesses that a lost game counts as, in training alone."
    )

    def _method(self) -> tuple[str, str]:
        return ("reinforced (all-actions policy gradient)",) * 2
