"""A sweep's runs as Ray's tasks. Each writes its own folder, which all machines must share."""

from collections.abc import Iterator
from contextlib import ExitStack, chdir
from dataclasses import replace
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError

from neurowordle.evolution.cluster import Cluster
from neurowordle.evolution.cluster.own_code import carrying_own_code
from neurowordle.evolution.cluster.worker import own_device
from neurowordle.runs.loop import Progress
from neurowordle.sweeps.running import SweepObserver
from neurowordle.sweeps.trial import Trial
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError
from neurowordle.system.placement import placement
from neurowordle.system.ray_session import connected, machines, reason_of
from neurowordle.system.user_code import running_own_code

RETRIES = 2  # of a run whose worker died; it goes on from its checkpoint


def carried_out(
    trials: list[Trial], device: Device, cluster: Cluster, observer: SweepObserver | None
) -> Iterator[tuple[Trial, str | None]]:
    """The observer sees only the end of each run."""
    with connected(cluster.address, cluster.workers, device), ExitStack() as stack:
        workers, threads, gpus = placement(machines(), cluster.workers, device)
        task = ray.remote(num_cpus=threads, num_gpus=gpus, max_retries=RETRIES)(_run)
        waiting, running = trials[::-1], dict[Any, Trial]()
        stack.callback(lambda: [ray.cancel(reply) for reply in running])
        while waiting or running:
            while waiting and len(running) < workers:
                trial = waiting.pop()
                with carrying_own_code(trial.kind, trial.settings) as settings:
                    carried = trial._replace(settings=settings)
                    running[task.remote(carried, replace(device, threads=threads), Path.cwd())] = (
                        trial
                    )
            (reply,), _ = ray.wait(list(running))
            trial = running.pop(reply)
            try:
                error, last = ray.get(reply)
            except RayError as lost:
                error, last = reason_of(lost), None
            if observer and last:
                observer(trial.name, last)
            yield trial, error


def _run(trial: Trial, device: Device, folder: Path) -> tuple[str | None, Progress | None]:
    """`folder` is the driver's current one, from which relative paths start."""
    if not (folder / trial.path.parent.parent).is_dir():
        raise InputError(
            f"a worker can't see {trial.path.parent.parent}; every machine must share it"
        )
    latest: list[Progress] = []

    def keep(progress: Progress) -> None:
        latest[:] = [progress]

    with chdir(folder), running_own_code():
        return trial.run(own_device(device), keep), latest[0] if latest else None
