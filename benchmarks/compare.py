"""Times this checkout against another, in turns on one device, and prints the ratios.

    git worktree add ../old c1fc30a && pip install --no-deps --target ../old/built ../old
    python benchmarks/compare.py ../old/built [--device cpu|cuda] [--only CASE...]

Both sides make the same seeded runs, of a fixed number of generations. The last column says whether
they ended with the same tensors, in which case they also played exactly the same games.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import warnings
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from safetensors.numpy import load_file

import neurowordle as nw

FROM_EVOLVED: dict[str, Any] = {
    "start_from": "evolved",
    "batch": 256,
    "split_weights": (0, 0, 0, 0),
    "sigma_start": 0.09,
    "sigma_end": 0.09,
}
USUAL_POPULATION = {"cuda": 512, "cpu": 64}
USUAL_GENERATIONS = {"cuda": 500, "cpu": 20}

# The settings of each run. Those that start from a model have the usual population.
RUNS: dict[str, dict[str, Any]] = {
    "ga": FROM_EVOLVED,
    "ga-12972": FROM_EVOLVED | {"actions": "guesses"},
    "ga-wide": FROM_EVOLVED | {"start_from": "evolved-wide", "actions": "guesses"},
    "es": FROM_EVOLVED | {"algorithm": "es"},
    "default-ga": {},
    "default-es": {"algorithm": "es"},
}
# The model whose mutated copies `nw.bench` evaluates.
EVALUATIONS = {"evaluation": "evolved", "evaluation-12972": "reinforced"}


class Timing(NamedTuple):
    games_per_second: float
    outcome: str
    """Equal on both sides if they computed the same."""


def time_run(changes: dict[str, Any], device: nw.Device, generations: int) -> Timing:
    """The clock starts after the first generation, and includes the checks that fall due."""
    if "start_from" in changes:
        changes = changes | {"population": USUAL_POPULATION[device.kind]}
    settings = nw.Settings(seed=1, generations=generations, **changes)
    moments: list[nw.Progress] = []
    with TemporaryDirectory() as folder:
        nw.evolve(folder, settings, device=device, on_progress=moments.append)
        tensors = load_file(Path(folder, "checkpoint.safetensors"))
    first, last = moments[1], moments[-1]
    digest = sha256(b"".join(tensors[name].tobytes() for name in sorted(tensors)))
    return Timing((last.games - first.games) / (last.seconds - first.seconds), digest.hexdigest())


def time_case(name: str, device: nw.Device, generations: int | None) -> Timing:
    if name in RUNS:
        usual = USUAL_GENERATIONS[device.kind] // (4 if name == "default-es" else 1)  # it is larger
        return time_run(RUNS[name], device, generations or usual)
    result = nw.bench(EVALUATIONS[name], device=device)
    return Timing(result.games_per_second, f"{result.wins} {result.boards}")


def time_package(folder: Path | None) -> dict[str, Timing]:
    """Runs this script again, on the package in a folder, or else on the one that is installed."""
    command, environment = (
        [sys.executable, __file__, *sys.argv[1:], "--as-worker"],
        os.environ.copy(),
    )
    if folder:
        command.insert(1, "-S")  # or an editable install would be found first
        environment["PYTHONPATH"] = os.pathsep.join([str(folder), *sys.path])
    output = subprocess.check_output(command, env=environment)
    return {name: Timing(*timing) for name, timing in json.loads(output).items()}


def table_row(name: str, ours: list[Timing], theirs: list[Timing]) -> str:
    new, old = (statistics.median(t.games_per_second for t in side) for side in (ours, theirs))
    is_same = len({timing.outcome for timing in ours + theirs}) == 1
    return f"| {name} | {new:,.0f} | {old:,.0f} | {new / old:.2f} | {'yes' if is_same else 'no'} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    cases = [*RUNS, *EVALUATIONS]
    parser.add_argument("other", type=Path, help="a folder that holds another built neurowordle")
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--only", nargs="+", choices=cases, default=cases)
    parser.add_argument("--rounds", type=int, default=3, help="the median counts")
    parser.add_argument("--generations", type=int, help="of each run; at least 2")
    parser.add_argument("--as-worker", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    device = nw.select_device(arguments.device)
    if arguments.as_worker:
        warnings.simplefilter("ignore", nw.InputWarning)
        timings = {name: time_case(name, device, arguments.generations) for name in arguments.only}
        print(json.dumps(timings))
        return

    if not (arguments.other / "neurowordle").is_dir():
        parser.error(f"there is no neurowordle package in {arguments.other}")
    if arguments.rounds < 1 or (arguments.generations is not None and arguments.generations < 2):
        parser.error("there must be at least one round, and two generations")
    rounds = [(time_package(None), time_package(arguments.other)) for _ in range(arguments.rounds)]
    print(f"Games a second on {device}.\n")
    print("| Case | This checkout | The other | Ratio | Same results |\n|---|---|---|---|---|")
    for name in arguments.only:
        ours, theirs = ([pair[side][name] for pair in rounds] for side in (0, 1))
        print(table_row(name, ours, theirs))


if __name__ == "__main__":
    main()
