"""Times workers on a private Ray, and projects many GPUs, for docs/cluster-methods.md.

unshare -rn sh -c 'ip link set lo up && python benchmarks/cluster_timings.py'

In a network namespace of its own, all that crosses loopback is this run's.
"""

import socket
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import ray

import neurowordle as nw
from neurowordle.evolution.algorithm import Grades
from neurowordle.evolution.cluster.actors import ActorLink
from neurowordle.evolution.cluster.driver import PATIENCE
from neurowordle.evolution.cluster.replica import News
from neurowordle.evolution.cluster.worker import Order, Scores
from neurowordle.genome import NETWORK_SIZE
from neurowordle.system.ray_session import connected

ONE_THREAD = nw.select_device("cpu", threads=1)
JOBS = {
    "GA, 64 x 1,024": nw.Settings(population=64, batch=1024, generations=8),
    "ES, 64 x 1,024": nw.Settings(algorithm="es", population=64, batch=1024, generations=8),
    "GA, 64 x 64 (the default)": nw.Settings(population=64, batch=64, generations=40),
}
ROUND_TRIPS = 500

# Measured on one H100, in milliseconds a generation of the GA.
H100_HOST = 0.21
H100_BREEDING = 0.08 / 512  # for each genome
H100_GENERATIONS = {
    (512, 256): 1.03,
    (512, 2315): 4.21,
    (4096, 256): 6.85,
}


class Cost(NamedTuple):
    """Of a generation."""

    milliseconds: float
    bytes: float


class FixedCost(NamedTuple):
    """Milliseconds that Ray adds to a generation."""

    round_trip: float
    each_worker: float
    """The driver's processor time for one, which it spends on them in turn."""


class Idler:
    """A worker that answers at once."""

    def prepare(self, job: None) -> None:
        pass

    def play(self, order: Order) -> Scores:
        return Scores(Grades(np.zeros(256)), 0, None)


def loopback_bytes() -> int:
    return int(Path("/proc/net/dev").read_text().partition("lo:")[2].split()[0])


def generation_cost(settings: nw.Settings, workers: int | None) -> Cost:
    """The mean over a real run with its checks, after the first generation."""
    marks = []
    with TemporaryDirectory() as folder:
        nw.evolve(
            folder,
            settings,
            device=ONE_THREAD,
            ray="auto" if workers else None,
            workers=workers,
            on_progress=lambda _: marks.append((1e3 * time.perf_counter(), loopback_bytes())),
        )
    return Cost(*np.diff(marks[1:], axis=0).mean(axis=0))


def fixed_cost() -> FixedCost:
    """With the messages of a population of 512, and no work."""
    link = ActorLink(ray.remote(Idler).remote(), ray.put(None))
    ray.get(link.reply)
    order, trips = Order(News(Grades(np.zeros(512)), None), 0.0, slice(256), False), []
    busy_before = time.process_time()
    for _ in range(ROUND_TRIPS):
        start = time.perf_counter()
        link.send(order)
        link.receive(PATIENCE)
        trips.append(time.perf_counter() - start)
    busy = (time.process_time() - busy_before) / ROUND_TRIPS
    return FixedCost(1e3 * statistics.median(trips), 1e3 * busy)


def projected(genomes: int, alone: float, gpus: int, fixed: FixedCost) -> float:
    """Milliseconds for a generation that takes `alone` in one process."""
    breeding = genomes * H100_BREEDING
    # The driver selects, and then each worker does. Building the parents costs up to half of all
    # breeding, and one GPU does it twice: for the driver and for its worker.
    repeated = 2 * H100_HOST + breeding
    messages = fixed.round_trip + (gpus - 1) * fixed.each_worker
    return (alone - H100_HOST) / gpus + repeated + messages


def print_speed_ups() -> None:
    print("| Genomes x answers | One process | 1 worker | 2 workers | Speed-up | Traffic | Share |")
    print("|---|---|---|---|---|---|---|")
    for name, settings in JOBS.items():
        alone, one, two = (generation_cost(settings, workers) for workers in (None, 1, 2))
        times = " | ".join(f"{cost.milliseconds:,.0f} ms" for cost in (alone, one, two))
        share = two.bytes / ((settings.population or 0) * 2 * NETWORK_SIZE)
        print(
            f"| {name} | {times} | {one.milliseconds / two.milliseconds:.2f} "
            f"| {two.bytes / 1e3:.0f} KB | {share:.2%} |"
        )


def print_projection(fixed: FixedCost) -> None:
    print(
        f"\nThe fixed cost of a generation is {fixed.round_trip:.2f} ms with one worker, "
        f"and {fixed.each_worker:.2f} ms more for each other.\n"
    )
    print("| Genomes x answers | One H100 | 8, projected | 64, projected | Fastest, projected |")
    print("|---|---|---|---|---|")
    jobs = H100_GENERATIONS | {(4096, 2315): 8 * H100_GENERATIONS[512, 2315]}
    jobs[32768, 2315] = 8 * jobs[4096, 2315]
    for (genomes, answers), alone in jobs.items():
        gains = {gpus: alone / projected(genomes, alone, gpus, fixed) for gpus in range(2, 1025)}
        best = max(gains, key=gains.__getitem__)
        fastest = f"{gains[best]:.1f} times, on {best}" if gains[best] > 1 else "One process"
        scaled = "" if (genomes, answers) in H100_GENERATIONS else ", scaled"
        print(
            f"| {genomes:,} x {answers:,} | {alone:.1f} ms{scaled} | {gains[8]:.2f} times "
            f"| {gains[64]:.2f} times | {fastest} |"
        )


def main() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit(__doc__)
    with connected("local", 2, ONE_THREAD):
        print_speed_ups()
        print_projection(fixed_cost())


if __name__ == "__main__":
    main()
