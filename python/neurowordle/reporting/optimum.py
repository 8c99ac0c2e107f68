"""The yardstick of a report: the best strategy that a short search finds for the same game."""

from typing import NamedTuple

from neurowordle.players.base import Conditions
from neurowordle.players.evaluation import Evaluation
from neurowordle.players.loading import cpu_threads
from neurowordle.solvers import Puzzle, optimal
from neurowordle.system.device import Device, DeviceChoice


class GameKind(NamedTuple):
    answers: tuple[str, ...]
    guesses: tuple[str, ...]
    hard: bool


def optimum(kind: GameKind, seconds: float, device: Device | DeviceChoice) -> Evaluation | None:
    """None if no strategy from the most promising openers wins every game."""
    puzzle = Puzzle(kind.answers, kind.guesses, hard=kind.hard, threads=cpu_threads(device))
    solution = optimal(puzzle, seconds=seconds)
    conditions = Conditions("optimal", kind.hard)
    return Evaluation(solution.games, conditions, solution) if solution.games else None
