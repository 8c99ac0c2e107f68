"""Times `suggest`, `review` and `report` as a user meets them: the whole process, each case once.

python scripts/time_assistant.py [GAMES]

CPU seconds count every thread. They mean more than the clock does on a busy machine.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import islice, product
from pathlib import Path
from statistics import median
from string import ascii_lowercase

import neurowordle as nw
from neurowordle.rules import hard_mode_guesses

ANSWERS, GUESSES = nw.load_answers(), nw.load_guesses("nyt")
WEAK_OPENERS = ("qajaq", "xylyl", "fuzzy", "immix", "jujus", "mamma", "oxbow", "kayak", "queue")
GAMES = int(sys.argv[1]) if sys.argv[1:] else 40
GENERATIONS = 100_000
REFUSED = 2


def games(hard: bool) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Random legal guesses. Half of the games open weakly, to leave the search the most to do."""
    chance = random.Random(0)
    for number in range(GAMES):
        grid = nw.WordleGrid(chance.choice(ANSWERS))
        grid.play(chance.choice(WEAK_OPENERS if number % 2 else GUESSES))
        while not grid.is_over():
            grid.play(chance.choice(hard_mode_guesses(grid.board, GUESSES) if hard else GUESSES))
        yield grid.answer, list(grid.board)


def boards(hard: bool) -> Iterator[str]:
    for number, (_, board) in enumerate(games(hard)):
        for turns in (1, 2 + number % 4):
            yield " ".join(map(":".join, board[:turns])) + " --hard" * hard


def reviews(hard: bool) -> Iterator[str]:
    for answer, board in games(hard):
        yield " ".join([answer, *(guess for guess, _ in board)]) + " --hard" * hard


def write_long_run(folder: Path) -> None:
    """The bundled network, and a made-up report for each generation."""
    chance = random.Random(0)
    nw.Model.load("evolved").save(folder / "best.safetensors")
    noisy = ("mean_guesses", "current_mean_guesses", "fitness", "diversity", "sigma")
    with (folder / "metrics.jsonl").open("w") as file:
        for at in range(1, GENERATIONS + 1):
            report = {
                **{"generation": at, "games": 131_072 * at, "seconds": at / 1000},
                **{name: chance.randrange(len(ANSWERS)) for name in ("wins", "current_wins")},
                **{name: chance.uniform(3, 7) for name in noisy},
                "fitness_quartiles": sorted(chance.random() for _ in range(3)),
                "opener": chance.choice(ANSWERS),
            }
            print(json.dumps(report), file=file)


def children_cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def show(label: str, command: str, cases: Iterable[str], status: int = 0) -> None:
    seconds, cpu_seconds = [], []
    for case in cases:
        start, cpu_before = time.perf_counter(), children_cpu_seconds()
        arguments = [sys.executable, "-m", "neurowordle", command, *case.split()]
        process = subprocess.run(arguments, capture_output=True, text=True)
        seconds.append(time.perf_counter() - start)
        cpu_seconds.append(children_cpu_seconds() - cpu_before)
        if process.returncode != status:
            sys.exit(f"{command} {case}: {process.stderr}")
    figures = (f"{pick(times):.2f}" for times in (seconds, cpu_seconds) for pick in (median, max))
    print(f"| `{command}`, {label} | {len(seconds)} | {' | '.join(figures)} |", flush=True)


def main(folder: Path) -> None:
    print("| | Cases | Median seconds | Slowest | Median CPU seconds | Most |\n" + "|---" * 6 + "|")
    show("the empty board", "suggest", ["", "--hard"] * 3)
    show("1 to 5 rows", "suggest", [*boards(False), *boards(True)])
    players = ("evolved", "minimax", "letters", "weighted", "buckets", "entropy")
    starts = product(players, ("", "fuzzy:bbbbb", "adieu:bbbbb"))
    show("other players", "suggest", (f"{rows} --player {player}" for player, rows in starts))
    show("normal and hard mode", "review", [*reviews(False), *reviews(True)])

    many, huge = folder / "many.txt", folder / "huge.txt"
    many.write_text("\n".join(map("".join, islice(product(ascii_lowercase, repeat=5), 500_000))))
    huge.write_bytes(b"crane\n" * 50_000_000)
    files = [f"--answers {file}" for file in (many, huge)]
    show("refusing lists of 3 MB and 300 MB", "suggest", files, REFUSED)

    write_long_run(folder)
    page = folder / "report.html"
    show(f"{GENERATIONS:,} generations", "report", [f"{folder} --out {page}"] * 3)
    print(f"\nThe page is {page.stat().st_size / 1e6:.2f} MB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
