"""Workers as Ray's actors. Ray places them, and restarts them when they die."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

import ray
from ray.exceptions import GetTimeoutError, RayError, RayTaskError

from neurowordle.evolution.cluster.own_code import carrying_own_code
from neurowordle.evolution.cluster.placement import placement
from neurowordle.evolution.cluster.worker import Job, Order, Scores, Worker
from neurowordle.system.errors import InputError, warn

MOST_RESTARTS = 10  # of one worker, after which the run does without it
SECONDS_TO_START = 120.0


class ActorLink:
    """A `Link` to an actor."""

    _state: Literal["starting", "ready", "gone"]
    reply: "ray.ObjectRef[Any]"
    """To the latest call."""

    def __init__(self, actor: Any, job: "ray.ObjectRef[Any]") -> None:
        self.actor, self._job = actor, job
        self._prepare()

    def is_ready(self) -> bool:
        if self._state == "starting" and ray.wait([self.reply], timeout=0)[0]:
            try:
                ray.get(self.reply)
                self._state = "ready"
            except RayError as error:
                warn(f"a lost worker can't come back; the run goes on. {_reason(error)}")
                self._state = "gone"
        return self._state == "ready"

    def send(self, order: Order) -> None:
        self.reply = self.actor.play.remote(order)

    def receive(self, seconds: float) -> Scores | None:
        scores: Scores | None = None
        try:
            scores = ray.get(self.reply, timeout=seconds)
        except GetTimeoutError:
            ray.kill(self.actor, no_restart=False)
        except RayTaskError as error:  # our own code raised it, and would again
            raise error.cause from error
        except RayError:
            pass
        if scores is None:
            self._prepare()
        return scores

    def _prepare(self) -> None:
        # With retries, this call waits out a restart. One to play has none, so it fails at once.
        self._state = "starting"
        self.reply = self.actor.prepare.options(max_task_retries=-1).remote(self._job)


@contextmanager
def hired(job: Job, workers: int | None) -> Iterator[list[ActorLink]]:
    nodes = ray.nodes()  # type: ignore[no-untyped-call]
    machines = [node["Resources"] for node in nodes if node["Alive"]]
    workers, threads, gpus = placement(machines, workers, job.device)
    actor = ray.remote(num_cpus=threads, num_gpus=gpus, max_restarts=MOST_RESTARTS)(Worker)
    with carrying_own_code(job.settings) as settings:
        device = replace(job.device, threads=threads)
        stored_job = ray.put(job._replace(settings=settings, device=device))
    links = [ActorLink(actor.remote(), stored_job) for _ in range(workers)]
    try:
        _await_start(links)
        yield links
    finally:
        for link in links:
            ray.kill(link.actor)


def _await_start(links: list[ActorLink]) -> None:
    replies = [link.reply for link in links]
    done, late = ray.wait(replies, num_returns=len(links), timeout=SECONDS_TO_START)
    try:
        ray.get(done)
    except RayTaskError as error:
        raise error.cause from error
    except RayError as error:
        raise InputError(
            f"a worker could not start; is neurowordle on every machine? {_reason(error)}"
        ) from error
    if late:
        raise InputError(
            f"only {len(done)} of {len(links)} workers started in {SECONDS_TO_START:.0f} seconds; "
            "are other jobs using the cluster?"
        )


def _reason(error: RayError) -> str:
    return f"Ray says: {str(error).strip().splitlines()[-1]}"
