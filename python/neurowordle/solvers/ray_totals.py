"""Openers' totals from Ray's actors. An actor's threads each take one opener, and share a cache."""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from neurowordle import _native
from neurowordle.game.spec import GameSpec
from neurowordle.solvers.puzzle import Puzzle
from neurowordle.system.device import select_device
from neurowordle.system.errors import InputError, warn
from neurowordle.system.placement import placement
from neurowordle.system.ray_session import await_start, connected, machines, reason_of

MOST_RESTARTS = 10  # of one worker, after which the search does without it
SECONDS_BETWEEN_REPORTS = 0.1

Record = Callable[[Sequence[tuple[str, float | None, bool]]], None]


class Prover:
    def __init__(self, game: GameSpec, cache_bytes: int, threads: int) -> None:
        self._totals = _native.OpenerTotals(game.lexicon, cache_bytes, threads)

    def start(self) -> None:
        """Returns once the table is built."""

    def total_of(self, opener: str) -> float | None:
        return self._totals.total_of(opener)


def find_on_ray(
    puzzle: Puzzle,
    openers: Sequence[str],
    cache_bytes: int,
    seconds: float | None,
    record: Record,
    address: str,
    workers: int | None,
) -> None:
    deadline = time.monotonic() + (seconds or math.inf)
    device = select_device("cpu", puzzle.threads)
    with connected(address, workers, device):
        workers, threads, _ = placement(machines(), workers, device)
        prover: Any = ray.remote(Prover).options(
            num_cpus=threads,
            max_concurrency=threads,
            max_restarts=MOST_RESTARTS,
            max_task_retries=-1,
        )
        actors = [prover.remote(puzzle.game, cache_bytes, threads) for _ in range(workers)]
        try:
            await_start([actor.start.remote() for actor in actors])
            _deal(openers, actors, threads, deadline, record)
        finally:
            for actor in actors:
                ray.kill(actor)


def _deal(
    openers: Sequence[str], actors: Sequence[Any], threads: int, deadline: float, record: Record
) -> None:
    """Keeps every thread busy. At the end, idle workers repeat the openers that others still hold,
    so one that hangs or is slow can't hold up the search."""
    waiting, done = deque(openers), set[str]()
    idle_threads = dict.fromkeys(range(len(actors)), threads)
    running: dict[Any, tuple[int, str]] = {}

    def next_opener(worker: int) -> str | None:
        if waiting:
            return waiting.popleft()
        own = {word for holder, word in running.values() if holder == worker}
        return next(
            (word for _, word in running.values() if word not in done and word not in own), None
        )

    while len(done) < len(openers) and time.monotonic() < deadline:
        for worker in idle_threads:
            while idle_threads[worker] and (word := next_opener(worker)):
                running[actors[worker].total_of.remote(word)] = worker, word
                idle_threads[worker] -= 1
        if not running:
            raise InputError("every worker was lost; start again with the same --progress file")
        results = []
        for reply in ray.wait(list(running), timeout=SECONDS_BETWEEN_REPORTS)[0]:
            worker, word = running.pop(reply)
            try:
                total = ray.get(reply)
            except RayTaskError as error:  # our own code raised it, and would again
                raise error.cause from error
            except RayError as error:
                if idle_threads.pop(worker, None) is not None:
                    warn(f"a lost worker can't come back; the search goes on. {reason_of(error)}")
                waiting.appendleft(word)
                continue
            if worker in idle_threads:
                idle_threads[worker] += 1
            if word not in done:
                done.add(word)
                results.append((word, total, True))
        record(results)
