"""Evolution as a whole run."""

import os
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from neurowordle.evolution.cluster import Cluster
from neurowordle.evolution.default_algorithm import with_default_algorithm
from neurowordle.evolution.lookahead import trainer_for_run
from neurowordle.evolution.move_es import MoveStrategy
from neurowordle.evolution.settings import ResolvedSettings, Settings
from neurowordle.evolution.trainer import Trainer
from neurowordle.players.evaluation import Evaluation
from neurowordle.runs import launch
from neurowordle.runs.config import Kind, settings_in, toml_table
from neurowordle.runs.initialisation import Start
from neurowordle.runs.loop import Learner, Observer
from neurowordle.runs.methods import Machines, Method
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice, as_device
from neurowordle.system.errors import InputError, warn


@checked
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

    Whatever ends the run, it writes a checkpoint first. A signal such as Ctrl-C acts after that.
    """
    given = with_default_algorithm(settings._given() if settings else {}, ray)
    return launch.start(
        out, Settings, given, Machines(as_device(device), ray, workers), on_progress
    )


@checked
def read_config(
    source: str | os.PathLike[str], kind: Kind = Settings, others: Collection[str] = ()
) -> dict[str, Any]:
    """Keywords for a kind of settings, and any keys `others`. Paths start at the file's folder."""
    path = Path(source)
    with toml_table(path) as table:
        return settings_in(table, kind, path.parent, others)


@contextmanager
def _learning(settings: ResolvedSettings, start: Start, machines: Machines) -> Iterator[Learner]:
    working: AbstractContextManager[Trainer]
    if settings.algorithm == "move-es" and machines.ray:  # before any advice to install Ray
        raise InputError("move-es runs on one device; Ray is for ga, es and map-elites")
    cluster = Cluster.of(machines.ray, machines.workers)
    if settings.algorithm == "move-es":
        yield MoveStrategy(settings, start, machines.device)
        return
    if cluster:
        working = cluster.trainer(settings, start, machines.device)
    else:
        working = nullcontext(trainer_for_run(settings, start, machines.device))
    with working as trainer:
        yield trainer
    if trainer.race.is_undecided:
        warn(
            f"the run ended with generation {trainer.generation:,}, before its race was decided, "
            "so no island took over; give it a larger budget, or a shorter race"
        )


EVOLUTION = Method("evolve", Settings, _learning)
