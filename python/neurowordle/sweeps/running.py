"""Carrying out a sweep, from wherever it was stopped."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from neurowordle.evolution.cluster import Cluster
from neurowordle.reporting import report
from neurowordle.runs.folder import SWEEP_FILE
from neurowordle.runs.loop import Progress
from neurowordle.sweeps.plan import Plan
from neurowordle.sweeps.summary import Outcome, SweepRow, as_csv, rows_of
from neurowordle.sweeps.trial import STOPPED, Trial
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice, as_device
from neurowordle.system.errors import InputError, warn
from neurowordle.system.formats import SWEEP
from neurowordle.system.locks import locked
from neurowordle.system.storage import save_json, write_atomically

SUMMARY, REPORT = "summary.csv", "report.html"

SweepObserver = Callable[[str, Progress], object]
"""Gets a run's folder within the sweep's, and its progress."""


@checked
def sweep(
    source: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    seconds: float | None = None,
    generations: int | None = None,
    games: float | None = None,
    task_seed: int | None = None,
    device: Device | DeviceChoice = "auto",
    ray: str | None = None,
    workers: int | None = None,
    on_progress: SweepObserver | None = None,
) -> list[SweepRow]:
    """Makes every run of a sweep's TOML file in `out`, and writes `summary.csv` and `report.html`.

    A budget or a `task_seed` overrides the file's. Called again, it goes on where it stopped, and
    tries again the runs that failed. With `ray`, so many `workers` make one run each at a time.
    """
    flags = {"seconds": seconds, "generations": generations, "games": games, "task_seed": task_seed}
    plan = Plan.read(Path(source), {name: flag for name, flag in flags.items() if flag is not None})
    out, device, cluster = Path(out), as_device(device), Cluster.of(ray, workers)
    _require_own_folder(out)
    every_trial = [
        Trial(name := case.folder_of(seed), out / name, case.kind, case.settings | {"seed": seed})
        for seed in plan.seeds  # so that every case has a result early on
        for case in plan.cases
    ]
    for trial in every_trial:
        trial.require_own_folder()
    trials = [trial for trial in every_trial if not trial.is_finished]
    errors = {trial.name: STOPPED for trial in trials}
    with locked(out, "sweep"):
        save_json(out / SWEEP_FILE, SWEEP, plan.as_json())
        for trial, error in _carried_out(trials, device, cluster, on_progress):
            if error == STOPPED:
                break
            del errors[trial.name]
            if error:
                errors[trial.name] = error
                warn(f"the run {trial.name} failed, and the sweep goes on: {error}")
        outcomes = [
            Outcome.of(case, seed, out / case.folder_of(seed), errors.get(case.folder_of(seed)))
            for case in plan.cases
            for seed in plan.seeds
        ]
        write_atomically(out / SUMMARY, as_csv(outcomes).encode())
        if len(errors) < len(every_trial):
            report([out], out / REPORT)
    return rows_of(plan, outcomes)


def _carried_out(
    trials: list[Trial], device: Device, cluster: Cluster | None, observer: SweepObserver | None
) -> Iterator[tuple[Trial, str | None]]:
    if cluster and trials:
        from neurowordle.sweeps.on_ray import carried_out  # Ray is optional, and slow to import

        yield from carried_out(trials, device, cluster, observer)
        return
    for trial in trials:
        yield trial, trial.run(device, observer and partial(observer, trial.name))


def _require_own_folder(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file, not a folder for a sweep")
    for name in (SUMMARY, REPORT, "settings.json"):
        if (out / name).exists() and not (out / SWEEP_FILE).exists():
            raise InputError(f"{out} holds {name}, but no sweep; choose another folder")
