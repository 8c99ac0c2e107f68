"""Times whole runs with a fitness of one's own against runs with the built-in one.

python benchmarks/own_fitness.py [cpu|cuda] [SECONDS]
"""

import statistics
import sys
from tempfile import TemporaryDirectory
from typing import Any

import neurowordle as nw

ROUNDS = 3


def fewer_losses(results: nw.Results) -> Any:
    games = results.histogram[0].sum()
    losses = results.histogram[:, -1]
    shaping = 2 * results.log_answers_left + results.log_rank
    return (results.total_guesses + 3 * losses + 0.3 * shaping) / games


def by_turn(results: nw.Results) -> Any:
    assert results.by_turn is not None
    return fewer_losses(results) + results.by_turn.unsplit[:, 1] / results.histogram[0].sum()


CASES: dict[str, dict[str, Any]] = {
    "The built-in fitness": {},
    "Five lines of one's own": {"fitness": fewer_losses},
    "The same with the figures by turn": {"fitness": by_turn, "by_turn": True},
}


def games_per_second(settings: nw.Settings, device: Any) -> float:
    seen: list[nw.Progress] = []
    with TemporaryDirectory() as folder:
        nw.evolve(folder, settings, device=device, on_progress=seen.append)
    return seen[-1].games_per_second


def main(device: str = "auto", seconds: str = "1") -> None:
    """All start from a trained network, so that their games are about equally long."""
    rates: dict[str, list[float]] = {name: [] for name in CASES}
    for _ in range(ROUNDS):
        for name, changes in CASES.items():
            settings = nw.Settings(start_from="evolved", seconds=float(seconds), **changes)
            rates[name].append(games_per_second(settings, device))
    medians = {name: statistics.median(each) for name, each in rates.items()}
    for name, rate in medians.items():
        print(
            f"{name}: {rate:,.0f} games a second, {rate / next(iter(medians.values())):.2f} times"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
