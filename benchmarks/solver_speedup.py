"""The solvers' CPU time on one thread, as a ratio to another build of neurowordle in the same run.

python benchmarks/solver_speedup.py OTHER [--repeats N] [--poor]

OTHER is a folder that holds the other build, as for compare.py.
The two builds take turns, and the fastest of each one's runs counts. Each case loads its lists.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from neurowordle.solvers import HEURISTICS, Heuristic, HeuristicName, Puzzle, optimal, total_guesses

# Spread evenly over the 14,855 guesses in order of promise, but for the worst few hundred.
POOR_OPENERS = ["forge", "cursi", "rooty", "baisa", "whups", "kophs", "femmy"]


def play(name: HeuristicName, hard: bool = False) -> int:
    return total_guesses(Heuristic(name, Puzzle(hard=hard, threads=1)).play_all())


def prove(openers: str | int, hard: bool = False) -> int | None:
    return optimal(Puzzle(hard=hard, threads=1), openers=openers).total


def prove_poor_openers() -> int:
    solution = optimal(Puzzle("nyt", "nyt", threads=1), openers=POOR_OPENERS, prove_each=True)
    return sum(int(result.total or 0) for result in solution.openers)


CASES: dict[str, Callable[[], int | None]] = {
    **{f"`{name}`": partial(play, name) for name in HEURISTICS},
    "`buckets`, hard mode": partial(play, "buckets", hard=True),
    "SALET": partial(prove, "salet"),
    "SALET, hard mode": partial(prove, "salet", hard=True),
    "The best of 10 openers": partial(prove, 10),
    "The best of 10 openers, hard mode": partial(prove, 10, hard=True),
}


def timed(work: Callable[[], int | None]) -> tuple[float, int | None]:
    started = time.process_time()
    total = work()
    return time.process_time() - started, total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="?", help="the folder that holds the other build's package")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--poor", action="store_true", help="time poor openers instead")
    options = parser.parse_args()
    cases = {"Seven poor openers": prove_poor_openers} if options.poor else CASES
    if options.other is None:
        print(json.dumps({label: timed(work) for label, work in cases.items()}))
        return

    if not Path(options.other, "neurowordle").is_dir():
        parser.error(f"there is no neurowordle package in {options.other}")
    script = [__file__, *["--poor"] * options.poor]
    other_first = os.environ | {"PYTHONPATH": os.pathsep.join([options.other, *sys.path])}
    builds = (
        ([sys.executable, "-S", *script], other_first),  # -S, or an editable install would win
        ([sys.executable, *script], None),
    )
    runs = [
        [json.loads(subprocess.check_output(command, env=env)) for command, env in builds]
        for _ in range(options.repeats)
    ]
    print("| Case | Other's total | Total | Other's seconds | Seconds | Ratio |\n|" + "---|" * 6)
    for label in cases:
        (old, old_total), (new, total) = (min(run[at][label] for run in runs) for at in (0, 1))
        print(f"| {label} | {old_total:,} | {total:,} | {old:.3f} | {new:.3f} | {new / old:.2f} |")


if __name__ == "__main__":
    main()
