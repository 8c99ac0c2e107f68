"""From a user's settings to what a run begins with, which may come from an earlier run."""

import os
import warnings
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from neurowordle.game.spec import raised_mask
from neurowordle.genome import NETWORK_SIZE, Halves
from neurowordle.network.model import Model
from neurowordle.network.winner_files import load_winner
from neurowordle.runs import initialisation
from neurowordle.runs.config import Given, Kind, with_code_loaded, with_hard_as_mask
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.initialisation import Start
from neurowordle.runs.methods import load_settings
from neurowordle.runs.settings import RunSettings, as_plain, resolved
from neurowordle.runs.task import Task
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError, InputWarning, warn

# The settings that decide a run's answers, and those that decide what it may play.
OF_ANSWERS = ("answers", "column", "length", "exclude", "sample", "held_out", "task_seed")
OF_ACTIONS = ("guesses", "actions", "mask", "opener")


class EarlierRun(NamedTuple):
    game: dict[str, Any]
    """Its settings that are OF_ANSWERS and OF_ACTIONS."""
    task: Task
    best: Model
    genomes: Halves | None
    """What its last checkpoint has of its population."""

    @classmethod
    def of(cls, path: Path) -> "EarlierRun":
        """None of its code is imported."""
        folder = RunFolder(path).latest_stage()
        if not folder.best.exists():
            raise InputError(f"{path} is a folder, but it holds no run's {folder.best.name}")
        settings, best = load_settings(folder), Model.load(folder.best)
        game = _game_of(settings) | {
            "opener": best.metadata.get("opener")
        }  # it may have won a race
        tensors = checkpoint.tensors if (checkpoint := folder.load_checkpoint()) else {}
        genomes = tensors.get("genomes", tensors["centre"][None] if "centre" in tensors else None)
        return cls(game, folder.load_task(settings), best, genomes)

    def lend_game(self, settings: RunSettings[Any], given: Collection[str]) -> RunSettings[Any]:
        """The settings, with this run's choice for each part of the game that was not given."""
        own = {*given}
        if "answers" in own:  # naming a list asks for all of it
            own |= {"sample", "column", "length"}
        if settings._openers():
            own.add("opener")
        lent = {name: value for name, value in self.game.items() if name not in own}
        if "mask" in lent:  # `hard` may have been given
            lent["mask"] = raised_mask(lent["mask"], settings.mask != "repeat")
        return replace(settings, **lent)

    def task_for(self, settings: RunSettings[Any]) -> Task:
        """It keeps this run's own lists where it can, since their files may have changed."""
        if self._differs(settings, OF_ANSWERS):
            trained_on = self.best.metadata.get("answers", "").split()
            return Task.of(settings, trained_on=trained_on)
        if self._differs(settings, OF_ACTIONS) or len(settings._openers()) > 1:
            return Task.of(settings, self.task)
        return self.task.in_order_for(settings)

    def parents_for(self, task: Task) -> Halves | None:
        """The tails are left out unless the actions are the same, in the same order."""
        if self.genomes is None:
            return None
        size = None if task.actions == self.task.actions else NETWORK_SIZE
        return self.genomes[:, :size].astype(np.float16)

    def _differs(self, settings: RunSettings[Any], names: Collection[str]) -> bool:
        return any(as_plain(getattr(settings, name)) != as_plain(self.game[name]) for name in names)


def prepare(
    settings: RunSettings[Any],
    device: Device,
    given: Collection[str] | None = None,
    earlier: EarlierRun | None = None,
) -> tuple[Any, Start]:
    """The settings with no gaps, and the run's start.

    `given` names what the user chose, and `earlier` stands in for the folder of `start_from`.
    """
    if settings.recipe is not None:
        raise InputError("a recipe has several stages, so it needs a whole run; use evolve")
    given = settings._given() if given is None else given
    if not earlier and (path := settings._earlier_run()):
        earlier = EarlierRun.of(path)
    model: Model | None
    if earlier:
        settings = earlier.lend_game(settings, given)
        task = earlier.task_for(settings)
        model, parents = earlier.best, None if settings.only_best else earlier.parents_for(task)
    else:
        task = Task.of(settings)
        model, parents = _model_in(settings.start_from), None
    whole = resolved(settings, device.kind, len(task.answers))
    ancestor = initialisation.ancestor(task, whole, model)
    for message in whole._idle(given):
        warn(message)
    return whole, Start(task, ancestor, parents)


def rehearse(kind: Kind, stages: list[Given], device: Device) -> None:
    """Finds the faults in the words and the code of every stage, before the first one runs."""
    earlier = None
    for number, given in enumerate(stages, start=1):
        chosen = with_hard_as_mask(given)
        if earlier:
            chosen["start_from"] = "the stage before"
        try:
            with warnings.catch_warnings(action="ignore", category=InputWarning):  # given later
                with_code_loaded(kind, given)
                settings, start = prepare(kind(**chosen), device, given, earlier)
        except InputError as error:
            raise InputError(f"stage {number}: {error}") from None
        earlier = EarlierRun(_game_of(settings), start.task, start.ancestor, None)


def _game_of(settings: RunSettings[Any]) -> dict[str, Any]:
    game = {name: getattr(settings, name) for name in (*OF_ANSWERS, *OF_ACTIONS)}
    return game | {"task_seed": settings.seed if settings.task_seed is None else settings.task_seed}


def _model_in(source: str | os.PathLike[str] | None) -> Model | None:
    if source is None:
        return None
    return load_winner(Path(source)) if Path(source).suffix == ".bin" else Model.load(source)
