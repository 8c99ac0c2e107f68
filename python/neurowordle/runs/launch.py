"""Starting a run of any kind, and going on with one."""

import inspect
import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from neurowordle.players.evaluation import Evaluation
from neurowordle.runs.config import Given, Kind, require_known, with_hard_as_mask
from neurowordle.runs.declaration import declarations
from neurowordle.runs.expectations import require_same, taken_on_resuming
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.loop import Observer, Run
from neurowordle.runs.methods import Machines, load_settings, method_for
from neurowordle.runs.preparation import prepare, rehearse
from neurowordle.runs.settings import resolved
from neurowordle.runs.staged import StagedRun
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice, as_device
from neurowordle.system.errors import InputError, InputWarning


def start(
    out: str | os.PathLike[str],
    kind: Kind,
    given: Mapping[str, Any],
    machines: Machines,
    on_progress: Observer | None,
) -> Evaluation:
    """`given` holds the settings that the user chose. Nothing is written until all is checked."""
    folder = _checked_folder(out, on_progress)
    require_known(given, kind, ["hard"])
    folder.require_unused()
    if given.get("recipe") is not None:
        return _start_recipe(StagedRun.new(folder, kind, given), machines, on_progress)
    settings, start = prepare(kind(**with_hard_as_mask(given)), machines.device, given)
    learning = method_for(settings.algorithm).learning(settings, start, machines)
    with learning as learner, folder.locked():
        folder.require_unused()  # another run may have started meanwhile
        folder.save_settings(settings)
        folder.save_start(start)
        return Run(learner, folder).finish(on_progress)


@checked
def resume(
    out: str | os.PathLike[str],
    expected: Mapping[str, Any] | None = None,
    *,
    device: Device | DeviceChoice = "auto",
    ray: str | None = None,
    workers: int | None = None,
    on_progress: Observer | None = None,
) -> Evaluation:
    """Goes on from the folder's checkpoint, or from the start if none was reached.

    `expected` holds settings that must be the run's own. `ray` and `workers` need not be. Code of
    your own that can't be imported by its name, such as a lambda, is given again in `expected`.
    """
    machines = Machines(as_device(device), ray, workers)
    return go_on(out, expected or {}, machines, on_progress)


def go_on(
    out: str | os.PathLike[str],
    expected: Mapping[str, Any],
    machines: Machines,
    on_progress: Observer | None,
) -> Evaluation:
    folder = _checked_folder(out, on_progress)
    if not folder.holds_run():
        raise InputError(f"{folder.path} holds no run to resume")
    if folder.recipe.exists():
        staged = StagedRun.stored(folder, expected)
        with folder.locked():
            return staged.finish(partial(_run_stage, machines), on_progress)
    stored = load_settings(folder)
    with folder.locked():
        if not folder.ancestor.exists() and not folder.metrics.exists():  # it was cut off at once
            with warnings.catch_warnings(action="ignore", category=InputWarning):
                folder.save_start(prepare(stored, machines.device, declarations(type(stored)))[1])
        start = folder.load_start(stored)
        settings = resolved(stored, machines.device.kind, len(start.task.answers))
        require_same(settings, start.task, expected)
        settings = replace(settings, **taken_on_resuming(type(settings), expected))
        with method_for(settings.algorithm).learning(settings, start, machines) as learner:
            return Run(learner, folder).finish(on_progress)


def start_or_go_on(
    out: Path,
    kind: Kind,
    given: Mapping[str, Any],
    machines: Machines,
    on_progress: Observer | None,
) -> Evaluation:
    if RunFolder(out).holds_run():
        return go_on(out, given, machines, on_progress)
    return start(out, kind, given, machines, on_progress)


def _start_recipe(
    staged: StagedRun, machines: Machines, on_progress: Observer | None
) -> Evaluation:
    folder = staged.folder
    rehearse(staged.kind, staged.stages, machines.device)
    with folder.locked():
        folder.require_unused()
        staged.save()
        try:
            return staged.finish(partial(_run_stage, machines), on_progress)
        finally:
            if not folder.stages.exists():  # it was refused, and must not block the next try
                folder.recipe.unlink()


def _run_stage(
    machines: Machines, folder: RunFolder, kind: Kind, given: Given, on_progress: Observer
) -> Evaluation:
    if folder.holds_run():  # its settings are the recipe's, but its folder may have moved
        return go_on(folder.path, taken_on_resuming(kind, given), machines, on_progress)
    return start(folder.path, kind, given, machines, on_progress)


def _checked_folder(out: str | os.PathLike[str], on_progress: Observer | None) -> RunFolder:
    try:
        if on_progress is not None:
            inspect.signature(on_progress).bind("a Progress")
    except TypeError:
        raise InputError(
            f"on_progress must be a function of one argument, a Progress, not {on_progress!r}"
        ) from None
    except ValueError:  # some built-in functions have no signature
        pass
    return RunFolder(out)
