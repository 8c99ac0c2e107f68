"""Ranking first guesses."""

import math
from typing import NamedTuple

from neurowordle.game.spec import GameSpec
from neurowordle.game.words import WordSource
from neurowordle.players.solver import Solver, SolverName, heuristic_of, search_of
from neurowordle.solvers.puzzle import puzzle_of
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError

# How promising an opener looks is only a guide, so more are proven than were asked for.
SPARE_OPENERS = 40


class Opener(NamedTuple):
    word: str
    score: float | None
    """The heuristic's score. For `optimal` the proven total, or None if a game must be lost."""


@checked
def rank_openers(
    solver: Solver | SolverName,
    *,
    top: int | None = 10,
    answers: WordSource = "original",
    guesses: WordSource = "original",
    hard: bool = False,
    device: Device | DeviceChoice = "cpu",
) -> list[Opener]:
    """The best `top` first guesses, or all if it is None.

    `optimal` proves only the most promising: as many as its `openers` says, or else twice `top`
    and at least 40 more. It ranks those that it finished in time.
    """
    if top is not None and top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    solver = solver if isinstance(solver, Solver) else Solver(solver)
    puzzle = puzzle_of(GameSpec.load(answers, guesses, hard=hard), device)
    if solver.name != "optimal":
        scored = heuristic_of(solver, puzzle).rank(top=top)
        return [Opener(word, score) for word, score, _ in scored]
    count = solver.openers
    if count is None and top is not None:
        count = top + max(top, SPARE_OPENERS)
    results = search_of(solver, puzzle)(openers=count, prove_each=True).openers
    ranking = sorted(results, key=lambda result: (result.total or math.inf, result.word))
    return [Opener(word, total) for word, total, exact in ranking if exact][:top]
