"""Times a depth limit, figures by turn and start boards, each against whole games in the same run.

python benchmarks/depth_limit.py [cpu|cuda]
"""

import statistics
import sys
from collections.abc import Iterator
from time import perf_counter
from typing import Any

import numpy as np

import neurowordle as nw
from neurowordle.network.benchmark import DEFAULT_POPULATION, mutated_copies

ROUNDS = {"cuda": 100, "cpu": 3}
BATCH = 256
MOST_START_ROWS = 4


def variants(answers: np.ndarray, action_count: int) -> dict[str, dict[str, Any]]:
    """Options of `evaluate`, the baseline first. The answers must be the actions."""
    random = np.random.default_rng(0)
    shifts = random.integers(1, action_count, (len(answers), MOST_START_ROWS))
    rows = (answers[:, None] + shifts) % action_count  # any word but the answer
    lengths = random.integers(1, MOST_START_ROWS + 1, (len(answers), 1))
    boards = np.where(np.arange(MOST_START_ROWS) < lengths, rows, -1)
    return {
        "Whole games": {},
        "`depth=2`": {"depth": 2},
        "`depth=3`": {"depth": 3},
        "With `shaping`": {"shaping": True},
        "With `by_turn`": {"by_turn": True},
        "A random first row for each game": {"starts": rows[:, :1]},
        "One to four random rows, `own_turns=1`": {"starts": boards, "own_turns": 1},
    }


def median_seconds(
    copies: nw.Population, genomes: int, answers: np.ndarray, rounds: int
) -> dict[str, float]:
    """The variants take turns, so that a change in the machine's speed falls on all of them."""
    options = variants(answers, len(copies.actions))
    slots, times = np.arange(genomes), {name: list[float]() for name in options}
    for _ in range(1 + rounds):  # the first warms up
        for name, option in options.items():
            started = perf_counter()
            copies.evaluate(slots, answers, **option)
            times[name].append(perf_counter() - started)
    return {name: statistics.median(seconds[1:]) for name, seconds in times.items()}


def table(device: nw.Device, genomes: int, rounds: int) -> Iterator[str]:
    model = nw.Model.load("evolved")
    copies = mutated_copies(model, genomes, tuple(model.actions), device, shares_tail=True)
    every = np.arange(len(model.actions))
    batch = np.random.default_rng(0).choice(every, BATCH, replace=False)
    columns = [median_seconds(copies, genomes, answers, rounds) for answers in (every, batch)]
    yield f"| {genomes} genomes | All answers, ms | Speed-up | {BATCH} answers, ms | Speed-up |"
    yield "|---" * 5 + "|"
    for name in columns[0]:
        cells = (f"{1e3 * c[name]:.3f} | {c['Whole games'] / c[name]:.2f}" for c in columns)
        yield f"| {name} | {' | '.join(cells)} |"


if __name__ == "__main__":
    chosen = nw.select_device(*sys.argv[1:2])  # type: ignore[arg-type]
    print(chosen, *table(chosen, DEFAULT_POPULATION[chosen.kind], ROUNDS[chosen.kind]), sep="\n")
