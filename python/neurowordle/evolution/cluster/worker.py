"""A worker: it follows a run, and plays a part of each generation."""

from typing import NamedTuple

from neurowordle import _native
from neurowordle.evolution.algorithm import Grades
from neurowordle.evolution.cluster.replica import News, Replica, Snapshot
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.network.model import Model
from neurowordle.network.results import Results
from neurowordle.runs.task import Task
from neurowordle.system.device import SIMD_VARIABLE, Device, select_device
from neurowordle.system.errors import InputError


class Job(NamedTuple):
    """All that a worker needs to begin. It reads no file."""

    settings: ResolvedSettings
    task: Task
    ancestor: Model
    device: Device


class Order(NamedTuple):
    update: News | Snapshot
    progress: float
    part: slice
    wants_fingerprint: bool


class Scores(NamedTuple):
    outcome: Grades | Results
    """A user's own code may compare genomes, so the driver runs it on the results of them all."""
    games: int
    fingerprint: int | None


class Worker:
    def __init__(self) -> None:
        self._replica: Replica | None = None

    def prepare(self, job: Job) -> None:
        self._replica = None  # there may be no room for two
        self._replica = Replica(job.settings, job.task, job.ancestor, own_device(job.device))

    def play(self, order: Order) -> Scores | None:
        """None from a worker that was restarted, and must be prepared again."""
        if (replica := self._replica) is None:
            return None
        replica.catch_up(order.update)
        replica.ask(order.progress)
        games_before = replica.games
        outcome = replica.outcome_of(order.part)
        fingerprint = replica.fingerprint() if order.wants_fingerprint else None
        return Scores(outcome, replica.games - games_before, fingerprint)


def own_device(wanted: Device) -> Device:
    """The driver's model of GPU, or its SIMD level: any other may round differently."""
    if wanted.kind == "cpu":
        if wanted.name not in (levels := _native.simd_levels()):
            raise InputError(
                f"a worker's processor has no {wanted.name}; set {SIMD_VARIABLE}={levels[0]}"
            )
        return wanted
    own = select_device("cuda")
    if own.name != wanted.name:
        raise InputError(f"all GPUs must be alike, but a worker has {own}, and this has {wanted}")
    return own
