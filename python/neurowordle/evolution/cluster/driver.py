"""The trainer that shares each generation among workers.

It keeps a copy of the run like theirs. So checks, the best network and checkpoints need nothing
from them, and it can stand in for any that is lost.
"""

from collections.abc import Sequence
from itertools import pairwise
from time import perf_counter
from typing import Protocol

from neurowordle.evolution.algorithm import Fitness, Grades
from neurowordle.evolution.checks import Check
from neurowordle.evolution.cluster.replica import News, Replica, Snapshot
from neurowordle.evolution.cluster.worker import Order, Scores
from neurowordle.network.results import Results
from neurowordle.system.errors import InputError, warn

# A worker counts as hung after so many seconds, plus a multiple of the slowest share so far.
PATIENCE, PATIENCE_AT_FIRST, SHARES_OF_PATIENCE = 30.0, 300.0, 10


class Link(Protocol):
    """The way to one worker."""

    def is_ready(self) -> bool:
        """False from when it is lost until it is back and prepared. This never waits."""

    def send(self, order: Order) -> None:
        """This never waits either."""

    def receive(self, seconds: float) -> Scores | None:
        """None if the worker was lost, or has not answered in that time. It is then restarted."""


class Driver(Replica):
    links: Sequence[Link] = ()
    _in_step: frozenset[Link] = frozenset()
    """Those that played the last generation, and need only its news."""
    _has_checked = False
    """Since the last orders went out."""
    _slowest_share: float | None = None
    """The most seconds that a part of a generation has taken."""

    def step(self, progress: float) -> Fitness:
        ready = [link for link in self.links if link.is_ready()]
        parts = dict(zip(ready, shares(self.settings.population, len(ready)), strict=False))
        self._send(parts, progress)
        self.ask(progress)  # while they play
        grades = self.joined(self._collect(parts) if parts else [self.outcome_of(slice(None))])
        self.advance(grades)
        return grades.fitness

    def check(self) -> Check:
        self._has_checked = True
        return super().check()

    def _send(self, parts: dict[Link, slice], progress: float) -> None:
        news = News(self.grades, self.batches.difficulty if self._has_checked else None)
        snapshot = Snapshot(*self.save()) if parts.keys() - self._in_step else None
        for link, part in parts.items():
            if snapshot and link not in self._in_step:
                link.send(Order(snapshot, progress, part, wants_fingerprint=True))
            else:
                link.send(Order(news, progress, part, wants_fingerprint=self._has_checked))
        self._in_step, self._has_checked = frozenset(parts), False

    def _collect(self, parts: dict[Link, slice]) -> list[Grades | Results]:
        outcomes, fingerprints = [], set()
        for link, part in parts.items():
            began, slowest = perf_counter(), self._slowest_share
            seconds = (
                PATIENCE_AT_FIRST if slowest is None else PATIENCE + SHARES_OF_PATIENCE * slowest
            )
            if scores := link.receive(seconds):
                self.games += scores.games
                fingerprints.add(scores.fingerprint)
                outcomes.append(scores.outcome)
            else:
                warn(f"a worker was lost in generation {self.generation + 1:,}; the run goes on")
                self._in_step -= {link}
                began = perf_counter()
                outcomes.append(self.outcome_of(part))
            self._slowest_share = max(slowest or 0, perf_counter() - began)
        fingerprints.discard(None)
        if fingerprints and fingerprints != {self.fingerprint()}:
            raise InputError(
                "a worker has bred other genomes than this process; "
                "every machine needs the same builds of neurowordle and NumPy, "
                "and code of your own must take all its randomness from the seed"
            )
        return outcomes


def shares(genomes: int, workers: int) -> list[slice]:
    """Nearly equal, and none empty. Mirrored pairs stay together, since they share their noise."""
    pairs = (genomes + 1) // 2
    count = min(workers, pairs)
    starts = [2 * (pairs * share // count) for share in range(count)]
    return [slice(start, end) for start, end in pairwise([*starts, genomes])]
