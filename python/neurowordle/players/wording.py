"""The sentences around an evaluation, which the terminal and notebooks share."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from neurowordle.game.spelling import capitals

if TYPE_CHECKING:
    from neurowordle.players.evaluation import Evaluation
    from neurowordle.solvers import Solution

LONGEST_LISTING = 100


def proof(solution: Solution, evaluation: Evaluation) -> str:
    """What the exact search has proven, and what it has not."""
    if solution.exhaustive:
        return "Proven optimal, over every opener."
    covered = listing([capitals(result.word) for result in solution.openers])
    if solution.proven:
        return f"Proven optimal among strategies that open with {covered}."
    if solution.lower_bound is None:
        bound = "No strategy from the openers tried wins every game."
    elif evaluation.weights:
        least = math.floor(1e4 * solution.lower_bound / evaluation.games) / 1e4
        bound = f"To win every game from the openers tried takes at least {least} expected guesses."
    else:
        least = solution.lower_bound
        bound = f"To win every game from the openers tried takes at least {least:,} guesses."
    return (
        f"Unproven: the best found in time. {bound} "
        f"Openers searched to the end: {covered or 'none'}."
    )


def listing(words: list[str]) -> str:
    more = len(words) - LONGEST_LISTING
    rest = f" and {more:,} more (--json has all)" if more > 0 else ""
    return ", ".join(words[:LONGEST_LISTING]) + rest
