"""The solvers as a user meets them: the CPU time of the whole process, start-up included.

python benchmarks/solver_timings.py [--repeats N]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from typing import NamedTuple

from neurowordle.game.words import DATA
from neurowordle.solvers import HEURISTICS

EVERY_WORD = f"--answers {DATA / 'guesses-nyt.txt'} --guesses nyt"
CASES = [
    *((f"`{name}`", name) for name in HEURISTICS),
    ("`optimal`, SALET", "optimal --opener salet"),
    ("`optimal`, RAISE", "optimal --opener raise"),
    ("`optimal`, SALET, hard mode", "optimal --opener salet --hard"),
    ("`optimal`, 10 openers", "optimal --openers 10"),
    ("`optimal`, 100 openers", "optimal --openers 100"),
    ("`buckets`, 14,855 answers and guesses", f"buckets {EVERY_WORD}"),
    ("`letters`, 14,855 answers and guesses", f"letters {EVERY_WORD}"),
]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    total_guesses: int


def run_once(arguments: str) -> Run:
    command = [
        "-m",
        "neurowordle",
        "evaluate",
        *arguments.split(),
        "--threads=1",
        "--json",
    ]
    with subprocess.Popen(
        [sys.executable, *command],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        assert process.stdout
        result = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    return Run(
        usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, result["total_guesses"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    print("| `evaluate` | Total | Seconds | Peak MB |\n|---|---|---|---|")
    for label, arguments in CASES:
        runs = [run_once(arguments) for _ in range(repeats)]
        seconds = statistics.median(run.seconds for run in runs)
        megabytes = max(run.megabytes for run in runs)
        print(f"| {label} | {runs[0].total_guesses:,} | {seconds:.2f} | {megabytes:.0f} |")


if __name__ == "__main__":
    main()
