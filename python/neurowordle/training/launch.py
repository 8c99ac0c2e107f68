"""Training by gradients as a whole run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Never

from neurowordle.players.evaluation import Evaluation
from neurowordle.runs import launch
from neurowordle.runs.initialisation import Start
from neurowordle.runs.loop import Learner, Observer
from neurowordle.runs.methods import Machines, Method
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice, as_device
from neurowordle.system.errors import InputError
from neurowordle.training import require_torch
from neurowordle.training.settings import Imitation, Reinforcement


@checked
def train(
    out: str | os.PathLike[str],
    settings: Imitation | Reinforcement,
    *,
    device: Device | DeviceChoice = "auto",
    on_progress: Observer | None = None,
) -> Evaluation:
    """Trains a network by gradients, and is otherwise like `evolve`. It needs PyTorch."""
    machines = Machines(as_device(device))
    return launch.start(out, type(settings), settings._given(), machines, on_progress)


@contextmanager
def _learning(
    settings: Imitation[Never] | Reinforcement[Never], start: Start, machines: Machines
) -> Iterator[Learner]:
    if machines.ray or machines.workers:
        raise InputError(f"Ray is for evolution, not for a run of {settings.algorithm}")
    require_torch()
    import torch

    from neurowordle.training.imitate import Imitator
    from neurowordle.training.reinforce import Reinforcer

    device, callers_threads = machines.device, torch.get_num_threads()
    try:
        if device.kind == "cpu":
            torch.set_num_threads(device.threads)
        if isinstance(settings, Imitation):
            yield Imitator(settings, start.task, start.ancestor, device)
        else:
            yield Reinforcer(settings, start.task, start.ancestor, device)
    finally:
        torch.set_num_threads(callers_threads)


IMITATION = Method("train imitate", Imitation, _learning)
REINFORCEMENT = Method("train reinforce", Reinforcement, _learning)
