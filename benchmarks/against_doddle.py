"""Plays Doddle and our solvers on Doddle's own lists and the same seeded games, on one thread.

pip install --target ../doddle doddle==1.6.0
PYTHONPATH=../doddle python benchmarks/against_doddle.py [--scale X] [--case LENGTH,BOARDS]

Both get 20 turns more than boards, as Doddle takes, so no game is lost. Times are CPU seconds, from
reading the lists to the last game. Doddle's leave out its import, which compiles its scoring, and
its opener is built in. Ours include choosing the opener and, on one board, playing every answer.

The samples are too small to settle a close case. --bounds does, for one board: it proves the least
mean over all the answers that any player can have after Doddle's opener.
"""

import argparse
import random
import statistics
import time
from importlib import import_module
from typing import Any

import numpy as np

from neurowordle.solvers import Heuristic, Puzzle, optimal, total_guesses

# Letters, boards and games. Doddle takes about a second a move, so the samples are small.
CASES = [(4, 1, 100), (6, 1, 40), (8, 1, 40), (5, 2, 200), (5, 4, 100)]
SPARE_TURNS = 20

Games = list[list[str]]


def doddle_module(name: str) -> Any:
    vars(np).setdefault("bool8", np.bool_)  # it uses this name, which NumPy 2 dropped
    return import_module(f"doddle.{name}")


def lists_of(length: int) -> tuple[list[str], list[str]]:
    """The answers and the guesses, without entries such as "****"."""
    guesses, answers = (
        [word.value.lower() for word in words if word.value.isalpha()]
        for words in doddle_module("words").load_dictionary(length).words
    )
    return answers, guesses


def play_doddle(games: Games, solver: str, depth: int) -> list[int]:
    factory, word = doddle_module("factory"), doddle_module("words").Word
    is_single = len(games[0]) == 1
    engine = (factory.create_engine if is_single else factory.create_simul_engine)(
        len(games[0][0]),
        solver_type=doddle_module("enums").SolverType.from_str(solver),
        depth=depth,
        reporter=doddle_module("views").NullRunReporter(),
    )
    hidden = ([word(answer) for answer in game] for game in games)
    return [engine.run(game[0] if is_single else game, []).rounds for game in hidden]


def play_ours(games: Games, answers: list[str], guesses: list[str]) -> tuple[list[int], str]:
    """The games' lengths, and on one board the mean over all the answers."""
    boards = len(games[0])
    puzzle = Puzzle(answers, guesses, boards=boards, turns=boards + SPARE_TURNS, threads=1)
    buckets = Heuristic("buckets", puzzle)
    if boards > 1:
        return list(map(len, buckets.play_boards(games))), ""
    played = buckets.play_all()
    return [
        len(played[answer]) for (answer,) in games
    ], f"{total_guesses(played) / len(played):.3f}"


def compare(length: int, boards: int, count: int, options: argparse.Namespace) -> str:
    answers, guesses = lists_of(length)
    chance = random.Random(options.seed)
    games = [chance.sample(answers, boards) for _ in range(count)]
    doddle_module("factory")
    started = time.process_time()
    ours, whole_mean = play_ours(games, answers, guesses)
    between = time.process_time()
    theirs = play_doddle(games, options.solver, options.depth)
    our_time, their_time = between - started, time.process_time() - between
    gaps = [our - their for our, their in zip(ours, theirs, strict=True)]
    return (
        f"| {length} | {boards} | {count} | {statistics.mean(theirs):.3f} "
        f"| {statistics.mean(ours):.3f} "
        f"| {statistics.mean(gaps):+.2f} ± {statistics.stdev(gaps) / count**0.5:.2f} "
        f"| {their_time:.1f} | {our_time:.2f} | {our_time / their_time:.3f} | {whole_mean} |"
    )


def print_bounds(solver: str) -> None:
    print("| Letters | Doddle's opener | Least mean after it | `buckets` |\n|" + "---|" * 4)
    for length in (length for length, boards, _ in CASES if boards == 1):
        kind = getattr(doddle_module("solver"), f"{solver.title()}Solver")
        opener = kind(None).seed(length).value
        puzzle = Puzzle(*lists_of(length), turns=1 + SPARE_TURNS)
        least = optimal(puzzle, openers=opener).expected_guesses
        ours = total_guesses(Heuristic("buckets", puzzle).play_all()) / len(puzzle.answers)
        print(f"| {length} | {opener} | {least:.3f} | {ours:.3f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of games")
    parser.add_argument("--case", action="append", help="such as 6,1; all by default")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--solver", default="entropy", help="Doddle's: entropy or minimax")
    parser.add_argument("--depth", type=int, default=1, help="how far Doddle looks ahead")
    parser.add_argument("--bounds", action="store_true", help="prove bounds instead of playing")
    options = parser.parse_args()
    if options.bounds:
        print_bounds(options.solver)
        return
    print(
        "| Letters | Boards | Games | Doddle | `buckets` | Difference | Doddle, s | `buckets`, s "
        "| Time ratio | `buckets`, all answers |\n|" + "---|" * 10
    )
    for length, boards, count in CASES:
        if not options.case or f"{length},{boards}" in options.case:
            print(
                compare(length, boards, max(2, round(count * options.scale)), options), flush=True
            )


if __name__ == "__main__":
    main()
