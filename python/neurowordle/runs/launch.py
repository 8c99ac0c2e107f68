"""Starting a run of any kind, and going on with one."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from neurowordle.evolution.cluster import Cluster
from neurowordle.evolution.settings import Settings
from neurowordle.evolution.trainer import Trainer
from neurowordle.network.model import Model
from neurowordle.players.evaluation import Evaluation
from neurowordle.runs import initialisation
from neurowordle.runs.config import require_known
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.limits import WORD_LISTS
from neurowordle.runs.loop import Learner, Observer, Run
from neurowordle.runs.settings import RunSettings, plain_setting
from neurowordle.runs.task import Task
from neurowordle.system.device import Device, DeviceChoice, as_device
from neurowordle.system.errors import InputError
from neurowordle.training import require_torch
from neurowordle.training.settings import Imitation, Reinforcement

KINDS: dict[str, type[RunSettings]] = {
    "ga": Settings,
    "es": Settings,
    "imitate": Imitation,
    "reinforce": Reinforcement,
}


def evolve(
    out: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    device: Device | DeviceChoice = "auto",
    ray: str | None = None,
    workers: int | None = None,
    on_progress: Observer | None = None,
) -> Evaluation:
    """Evolves a network into the folder `out`, and says how the best plays.

    `ray` shares the games among `workers`, which changes no result. It is `local`, for a private
    instance of Ray, or a cluster's address. By default each GPU, or else each machine, has one.

    Ctrl-C and SIGTERM act once the generation has ended and a checkpoint is written.
    """
    if not isinstance(settings, Settings | None):
        raise InputError(f"evolve takes Settings, not {type(settings).__name__}")
    cluster = Cluster.of(ray, workers)
    return start(out, settings or Settings(), as_device(device), on_progress, cluster)


def train(
    out: str | os.PathLike[str],
    settings: Imitation | Reinforcement,
    *,
    device: Device | DeviceChoice = "auto",
    on_progress: Observer | None = None,
) -> Evaluation:
    """Trains a network by gradients, and is otherwise like `evolve`. It needs PyTorch."""
    if not isinstance(settings, Imitation | Reinforcement):
        raise InputError(f"train takes Imitation or Reinforcement, not {type(settings).__name__}")
    return start(out, settings, as_device(device), on_progress)


def start(
    out: str | os.PathLike[str],
    settings: RunSettings,
    device: Device,
    on_progress: Observer | None,
    cluster: Cluster | None = None,
) -> Evaluation:
    folder = RunFolder(out)
    folder.require_unused()
    task = Task.of(settings)
    settings = settings.with_defaults(device.kind, len(task.answers))
    ancestor = initialisation.ancestor(task, settings)
    with _learning(settings, task, ancestor, device, cluster) as learner, folder.locked():
        folder.require_unused()  # another run may have started meanwhile
        folder.save_settings(settings)
        folder.save_start(task, ancestor)
        return Run(learner, folder).finish(on_progress)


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

    `expected` holds settings that must be the run's own. `ray` and `workers` need not be.
    """
    folder, device, cluster = RunFolder(out), as_device(device), Cluster.of(ray, workers)
    settings = folder.load_settings(KINDS)
    with folder.locked():
        task, ancestor = folder.load_start(settings)
        settings = settings.with_defaults(device.kind, len(task.answers))
        _require_same(settings, task, expected or {})
        with _learning(settings, task, ancestor, device, cluster) as learner:
            return Run(learner, folder).finish(on_progress)


@contextmanager
def _learning(
    settings: RunSettings, task: Task, ancestor: Model, device: Device, cluster: Cluster | None
) -> Iterator[Learner]:
    if cluster is None:
        yield _learner(settings, task, ancestor, device)
    elif isinstance(settings, Settings):
        with cluster.trainer(settings, task, ancestor, device) as trainer:
            yield trainer
    else:
        raise InputError(f"Ray is for evolution, not for a run of {settings.algorithm}")


def _learner(settings: RunSettings, task: Task, ancestor: Model, device: Device) -> Learner:
    if isinstance(settings, Settings):
        return Trainer(settings, task, ancestor, device)
    require_torch()
    from neurowordle.training.imitate import Imitator
    from neurowordle.training.reinforce import Reinforcer

    if isinstance(settings, Imitation):
        return Imitator(settings, task, ancestor, device)
    assert isinstance(settings, Reinforcement)
    return Reinforcer(settings, task, ancestor, device)


def _require_same(settings: RunSettings, task: Task, expected: Mapping[str, Any]) -> None:
    require_known(expected, type(settings))
    stored = settings.as_json()
    wanted = {name: plain_setting(settings, name, value) for name, value in expected.items()}
    if wanted.get("batch") and isinstance(settings, Settings):
        wanted["batch"] = min(wanted["batch"], len(task.answers))
    differing = [name for name in wanted if not _is_same(name, stored[name], wanted[name])]
    lists = {name: expected[name] for name in differing if name in WORD_LISTS}
    if len(lists) == len(differing) and (not lists or Task.of(replace(settings, **lists)) == task):
        return  # at most the same words by another path
    was = {name: "unset" if stored[name] is None else repr(stored[name]) for name in differing}
    changed = "; ".join(f"{name} was {was[name]}, not {wanted[name]!r}" for name in differing)
    raise InputError(f"a run resumes only with its own settings and budget: {changed}")


def _is_same(name: str, stored: Any, wanted: Any) -> bool:
    if name in ("start_from", "teacher") and stored and wanted:
        stored, wanted = os.path.realpath(stored), os.path.realpath(wanted)
    return bool(stored == wanted)
