"""Evolves with one setting changed at a time, for equal time, into a Markdown table.

python benchmarks/ablations.py [--seconds 4] [--seeds 3] [--device cpu|cuda] [--only ROW...]
"""

import argparse
import statistics
from dataclasses import replace
from tempfile import TemporaryDirectory
from typing import Any

import neurowordle as nw
from neurowordle.cli.output import short_count

# These suit a run of seconds. The opener is forced, so that its luck does not blur the rows.
COMMON: dict[str, Any] = {
    "opener": "slate",
    "batch": 256,
    "hard_answer_boost": 16,
    "split_weights": (0, 0, 0, 0),
}
SHORT_GA = {"sigma_start": 0.35, "sigma_end": 0.09, "layer_sigmas": (1, 1, 1.4, 0.6, 0.6)}

CHANGES: dict[str, dict[str, Any]] = {
    "ga": {},
    "es": {"algorithm": "es"},
    "no crossover": {"crossover": "none"},
    "crossover by weight": {"crossover": "weight"},
    "crossover by neuron": {"crossover": "neuron"},
    "crossover by layer": {"crossover": "layer"},
    "grid": {"selection": "grid"},
    "tournament": {"selection": "tournament"},
    "equal layer sigmas": {"layer_sigmas": (1, 1, 1, 1, 1)},
    "split weights": {"split_weights": (30, 5, 5, 0)},
    "evolving tail": {"tail": "random", "tail_sigma": 0.35},
    "hard": {"mask": "hard"},
    "consistent": {"mask": "consistent"},
    "all guesses": {"actions": "guesses"},
}


def run(settings: nw.Settings, device: nw.Device) -> nw.Progress:
    latest: list[nw.Progress] = []
    with TemporaryDirectory() as folder:
        nw.evolve(folder, settings, device=device, on_progress=latest.append)
    return latest[-1]


def row(name: str, settings: nw.Settings, seeds: int, device: nw.Device) -> str:
    ends = [run(replace(settings, seed=seed), device) for seed in range(seeds)]
    cells = [
        name,
        f"`{settings.mask}`",
        f"{ends[0].best.conditions.actions:,}",
        f"{settings.tail}, {'evolving' if settings.tail_sigma else 'frozen'}",
        " / ".join(f"{end.best.wins:,}" for end in ends),
        " / ".join(f"{end.best.mean_guesses:.2f}" for end in ends),
        short_count(statistics.mean(end.games for end in ends)),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=4, help="for each run")
    parser.add_argument("--seeds", type=int, choices=range(1, 11), default=3)
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--only", nargs="+", choices=CHANGES, default=CHANGES, metavar="ROW")
    arguments = parser.parse_args()
    try:
        device = nw.select_device(arguments.device)
        usual = nw.Settings(seconds=arguments.seconds, **COMMON)
    except nw.InputError as error:
        parser.error(str(error))

    print("| Change | Mask | Actions | Tail | Wins | Mean | Games a run |")
    print("|---" * 7 + "|")
    for name in arguments.only:
        changes = CHANGES[name] if name == "es" else SHORT_GA | CHANGES[name]
        print(row(name, replace(usual, **changes), arguments.seeds, device), flush=True)


if __name__ == "__main__":
    main()
