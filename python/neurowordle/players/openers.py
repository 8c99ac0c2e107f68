"""Ranking first guesses."""

import os
from typing import NamedTuple

from neurowordle.game.spec import GameSpec, Mask
from neurowordle.game.words import WordSource
from neurowordle.players.solver import Solver, SolverName, cache_mb_of, heuristic_of
from neurowordle.solvers import opener_totals
from neurowordle.solvers.puzzle import puzzle_of
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError

# How promising an opener looks is only a guide, so more are proven than were asked for.
SPARE_OPENERS = 40


class Opener(NamedTuple):
    """A first guess, as `rank_openers` ranks it."""

    word: str
    score: float | None
    """The heuristic's score. For `optimal` the proven total, or with weights the expected guesses,
    or None if a game must be lost."""


@checked
def rank_openers(
    solver: Solver | SolverName,
    *,
    top: int | None = 10,
    answers: WordSource = "original",
    guesses: WordSource = "original",
    hard: bool = False,
    mask: Mask = "repeat",
    turns: int | None = None,
    progress_file: str | os.PathLike[str] | None = None,
    ray: str | None = None,
    workers: int | None = None,
    device: Device | DeviceChoice = "cpu",
) -> list[Opener]:
    """The best `top` first guesses, or all if it is None.

    `optimal` proves only the most promising: as many as its `openers` says, or else twice `top`
    and at least 40 more. It ranks those that it finished in time. `progress_file`, `ray` and
    `workers` are as for `solvers.opener_totals`.
    """
    if top is not None and top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    solver = solver if isinstance(solver, Solver) else Solver(solver)
    game = GameSpec.load(answers, guesses, mask=mask, hard=hard, turns=turns)
    puzzle = puzzle_of(game, device)
    if solver.name != "optimal":
        if (progress_file, ray, workers) != (None, None, None):
            raise InputError(f"saved progress and Ray are for optimal, not {solver.name}")
        scored = heuristic_of(solver, puzzle).rank(top=top)
        return [Opener(word, score) for word, score, _ in scored]
    count = solver.openers
    if count is None and top is not None:
        count = top + max(top, SPARE_OPENERS)
    results = opener_totals(
        puzzle,
        count,
        seconds=solver.seconds,
        cache_mb=cache_mb_of(solver),
        progress_file=progress_file,
        ray=ray,
        workers=workers,
        on_progress=solver.on_progress,
    )
    return [
        Opener(word, total / len(game.answers) if total and game.weights else total)
        for word, total, _ in results[:top]
    ]
