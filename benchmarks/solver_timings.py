"""Times the solvers as a user meets them: the whole process, Python's start-up included.

python benchmarks/solver_timings.py [--repeats N]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

from neurowordle.game.words import DATA
from neurowordle.solvers import HEURISTICS

EVERY_WORD = f"--answers {DATA / 'guesses-nyt.txt'} --guesses nyt"
CASES = [
    *((f"`{name}`", name, 1) for name in HEURISTICS),
    ("`optimal`, SALET", "optimal --opener salet", 1),
    ("`optimal`, RAISE", "optimal --opener raise", 1),
    ("`optimal`, SALET, hard mode", "optimal --opener salet --hard", 1),
    ("`optimal`, 10 openers", "optimal --openers 10", 1),
    ("`optimal`, 10 openers", "optimal --openers 10", 2),
    ("`optimal`, 100 openers", "optimal --openers 100", 1),
    ("`optimal`, 100 openers", "optimal --openers 100", 2),
    ("`buckets`, 14,855 answers and guesses", f"buckets {EVERY_WORD}", 2),
    ("`letters`, 14,855 answers and guesses", f"letters {EVERY_WORD}", 2),
]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    total_guesses: int


def run_once(arguments: str, threads: int) -> Run:
    command = [
        "-m",
        "neurowordle",
        "evaluate",
        *arguments.split(),
        f"--threads={threads}",
        "--json",
    ]
    cores = sorted(os.sched_getaffinity(0))[:threads]
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *command],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    ) as process:
        assert process.stdout
        result = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, result["total_guesses"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    print("| `evaluate` | Cores | Total | Seconds | Peak MB |\n|---|---|---|---|---|")
    for label, arguments, threads in CASES:
        runs = [run_once(arguments, threads) for _ in range(repeats)]
        seconds = statistics.median(run.seconds for run in runs)
        megabytes = max(run.megabytes for run in runs)
        print(
            f"| {label} | {threads} | {runs[0].total_guesses:,} | {seconds:.2f} | {megabytes:.0f} |"
        )


if __name__ == "__main__":
    main()
