"""Carrying out a sweep, from wherever it was stopped."""

import os
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from neurowordle.evolution.cluster import Cluster
from neurowordle.reporting import report
from neurowordle.runs import launch
from neurowordle.runs.config import Given, Kind
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.loop import Observer, Progress
from neurowordle.runs.methods import Machines
from neurowordle.sweeps.plan import Plan
from neurowordle.sweeps.summary import Outcome, SweepRow, as_csv, rows_of
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice, as_device
from neurowordle.system.errors import InputError, warn
from neurowordle.system.formats import SWEEP
from neurowordle.system.locks import locked
from neurowordle.system.storage import load_json, save_json, write_atomically

PLAN, SUMMARY, REPORT = "sweep.json", "summary.csv", "report.html"
FINISHED, ERROR = "finished", "error.txt"  # in a run's folder

SweepObserver = Callable[[str, Progress], object]
"""Gets a run's folder within the sweep's, and its progress."""


class Trial(NamedTuple):
    """One run of a sweep."""

    name: str
    path: Path
    kind: Kind
    settings: Given

    def run(self, device: Device, observer: Observer | None = None) -> str | None:
        """Returns why it failed, if it did."""
        failures: list[Exception] = []

        def observe(progress: Progress) -> None:
            try:
                if observer:
                    observer(progress)
            except Exception as error:  # the caller's own, which ends the sweep
                failures.append(error)
                raise

        (self.path / ERROR).unlink(missing_ok=True)
        try:
            launch.start_or_go_on(self.path, self.kind, self.settings, Machines(device), observe)
        except Exception as error:
            if failures:
                raise
            self.path.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path / ERROR, traceback.format_exc().encode(errors="replace"))
            return " ".join("".join(traceback.format_exception_only(error)).split())
        (self.path / FINISHED).touch()
        return None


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
    _require_own_folder(out, plan)
    runs = [(case, seed) for seed in plan.seeds for case in plan.cases]  # every case early on
    trials = [
        Trial(name, out / name, case.kind, case.settings | {"seed": seed})
        for case, seed in runs
        if not (out / (name := case.folder_of(seed)) / FINISHED).exists()
    ]
    errors: dict[str, str] = {}
    with locked(out, "sweep"):
        save_json(out / PLAN, SWEEP, plan.as_json())
        for trial, error in _carried_out(trials, device, cluster, on_progress):
            if error:
                errors[trial.name] = error
                warn(f"the run {trial.name} failed, and the sweep goes on: {error}")
        outcomes = [
            Outcome.of(case, seed, out / case.folder_of(seed), errors.get(case.folder_of(seed)))
            for case in plan.cases
            for seed in plan.seeds
        ]
        write_atomically(out / SUMMARY, as_csv(outcomes).encode())
        if len(errors) < len(outcomes):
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


def _require_own_folder(out: Path, plan: Plan) -> None:
    """A sweep may gain seeds, and cases at its end. Its earlier runs must stay what they were."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file, not a folder for a sweep")
    if not (out / PLAN).exists():
        for name in (SUMMARY, REPORT, "settings.json"):
            if (out / name).exists():
                raise InputError(f"{out} holds {name}, but no sweep; choose another folder")
        return
    stored = load_json(out / PLAN, SWEEP).get("cases", [])
    for old, new in zip(stored, plan.as_json()["cases"], strict=False):
        was, now = _comparable(old), _comparable(new)
        has_begun = any(RunFolder(out / folder).holds_run() for folder in old["folders"])
        if was != now and has_begun:
            name = next(name for name in was | now if was.get(name) != now.get(name))
            raise InputError(
                f"{out} holds another sweep: in its case {old['name']!r}, {name} was "
                f"{was.get(name, 'unset')!r}, not {now.get(name, 'unset')!r}; choose another folder"
            )


def _comparable(case: Given) -> Given:
    return {**case["given"], "the name": case["name"]}
