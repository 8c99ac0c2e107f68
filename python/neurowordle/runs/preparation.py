"""From a user's settings to what a run begins with, which may come from an earlier run."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from neurowordle.genome import NETWORK_SIZE, Halves
from neurowordle.network.model import BUNDLED_MODELS, Model
from neurowordle.runs import initialisation
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.initialisation import Start
from neurowordle.runs.methods import load_settings
from neurowordle.runs.settings import RunSettings, as_plain, resolved
from neurowordle.runs.task import Task
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError, warn

# The settings that decide a run's answers, and those that decide what it may play.
OF_ANSWERS = ("answers", "column", "length", "sample", "held_out", "task_seed")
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
        game = {name: getattr(settings, name) for name in (*OF_ANSWERS, *OF_ACTIONS)}
        game["task_seed"] = settings.seed if settings.task_seed is None else settings.task_seed
        game["opener"] = best.metadata.get("opener")  # which may have won a race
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
        return replace(settings, **lent)

    def task_for(self, settings: RunSettings[Any]) -> Task:
        """It keeps this run's own lists where it can, since their files may have changed."""
        if self._differs(settings, OF_ANSWERS):
            return Task.of(settings)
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
    settings: RunSettings[Any], device: Device, given: Collection[str] | None = None
) -> tuple[Any, Start]:
    """The settings with no gaps, and the run's start.

    `given` names the settings that the user chose. By default they are those that are not defaults.
    """
    if settings.recipe is not None:
        raise InputError("a recipe has several stages, so it needs a whole run; use evolve")
    given, source = settings._changed() if given is None else given, settings.start_from
    model: Model | None
    if source is not None and source not in BUNDLED_MODELS and Path(source).is_dir():
        earlier = EarlierRun.of(Path(source))
        settings = earlier.lend_game(settings, given)
        task = earlier.task_for(settings)
        model, parents = earlier.best, None if settings.only_best else earlier.parents_for(task)
    else:
        task = Task.of(settings)
        model, parents = None if source is None else Model.load(source), None
    whole = resolved(settings, device.kind, len(task.answers))
    ancestor = initialisation.ancestor(task, whole, model)
    for message in whole._idle(given):
        warn(message)
    return whole, Start(task, ancestor, parents)
