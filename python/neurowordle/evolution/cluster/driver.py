"""The trainer that shares each generation among workers.

It keeps a copy of the run like theirs. So checks, the best network and checkpoints need nothing
from them, and it can stand in for any that is lost.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

import numpy as np

from neurowordle.evolution.algorithm import Fitness
from neurowordle.evolution.checks import Check
from neurowordle.evolution.cluster.replica import News, Replica, Snapshot
from neurowordle.evolution.cluster.worker import Order, Scores
from neurowordle.system.errors import InputError, warn


class Link(Protocol):
    """The way to one worker."""

    def is_ready(self) -> bool:
        """False from when it is lost until it is back and prepared. This never waits."""

    def send(self, order: Order) -> None:
        """This never waits either."""

    def receive(self) -> Scores | None:
        """None if the worker was lost."""


class Driver(Replica):
    links: Sequence[Link] = ()
    _in_step: frozenset[Link] = frozenset()
    """Those that played the last generation, and need only its news."""
    _has_checked = False
    """Since the last orders went out."""

    def step(self, progress: float) -> Fitness:
        assert self.settings.population
        ready = [link for link in self.links if link.is_ready()]
        parts = dict(zip(ready, shares(self.settings.population, len(ready)), strict=False))
        self._send(parts, progress)
        self.ask(progress)  # while they play
        fitness = self._collect(parts) if parts else self.grade(slice(None))
        self.tell(fitness)
        return fitness

    def check(self) -> Check:
        self._has_checked = True
        return super().check()

    def _send(self, parts: dict[Link, slice], progress: float) -> None:
        news = News(self._fitness, self._difficulty if self._has_checked else None)
        snapshot = Snapshot(*self.save()) if parts.keys() - self._in_step else None
        for link, part in parts.items():
            if snapshot and link not in self._in_step:
                link.send(Order(snapshot, progress, part, wants_fingerprint=True))
            else:
                link.send(Order(news, progress, part, wants_fingerprint=self._has_checked))
        self._in_step, self._has_checked = frozenset(parts), False

    def _collect(self, parts: dict[Link, slice]) -> Fitness:
        fitness, fingerprints = [], set()
        for link, part in parts.items():
            if scores := link.receive():
                self.games += scores.games
                fingerprints.add(scores.fingerprint)
                fitness.append(scores.fitness)
            else:
                warn(f"a worker was lost in generation {self.generation + 1:,}; the run goes on")
                self._in_step -= {link}
                fitness.append(self.grade(part))
        fingerprints.discard(None)
        if fingerprints and fingerprints != {self.fingerprint()}:
            raise InputError(
                "a worker has bred other genomes than this process; "
                "every machine needs the same builds of neurowordle and NumPy"
            )
        return np.concatenate(fitness)


def shares(genomes: int, workers: int) -> list[slice]:
    """Nearly equal, and none empty. Mirrored pairs stay together, since they share their noise."""
    pairs = (genomes + 1) // 2
    count = min(workers, pairs)
    starts = [2 * (pairs * share // count) for share in range(count)]
    return [slice(start, end) for start, end in pairwise([*starts, genomes])]
