"""Workers as Ray's actors. Ray places them, and restarts them when they die."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

import ray
from ray.exceptions import GetTimeoutError, RayError, RayTaskError

from neurowordle.evolution.cluster.own_code import carrying_own_code
from neurowordle.evolution.cluster.worker import Job, Order, Scores, Worker
from neurowordle.system.errors import warn
from neurowordle.system.placement import placement
from neurowordle.system.ray_session import await_start, machines, reason_of

MOST_RESTARTS = 10  # of one worker, after which the run does without it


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
                warn(f"a lost worker can't come back; the run goes on. {reason_of(error)}")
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
    workers, threads, gpus = placement(machines(), workers, job.device)
    actor = ray.remote(num_cpus=threads, num_gpus=gpus, max_restarts=MOST_RESTARTS)(Worker)
    with carrying_own_code(type(job.settings), vars(job.settings)) as carried:
        settings, device = replace(job.settings, **carried), replace(job.device, threads=threads)
        stored_job = ray.put(job._replace(settings=settings, device=device))
    links = [ActorLink(actor.remote(), stored_job) for _ in range(workers)]
    try:
        await_start([link.reply for link in links])
        yield links
    finally:
        for link in links:
            ray.kill(link.actor)
