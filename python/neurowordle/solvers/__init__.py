"""Classical solvers: five one-step heuristics, the exact search, and Absurdle."""

from neurowordle.game.board import GamesByAnswer
from neurowordle.solvers.absurdle import AbsurdleWin, Reply, adversary_reply, shortest_absurdle_win
from neurowordle.solvers.heuristics import (
    HEURISTICS,
    TIE_RULES,
    Heuristic,
    HeuristicName,
    Points,
    RankedGuess,
    Ties,
)
from neurowordle.solvers.puzzle import Puzzle, total_guesses
from neurowordle.solvers.search import OpenerResult, SearchProgress, Solution, optimal
from neurowordle.solvers.totals import opener_totals

__all__ = [
    "HEURISTICS",
    "TIE_RULES",
    "AbsurdleWin",
    "GamesByAnswer",
    "Heuristic",
    "HeuristicName",
    "OpenerResult",
    "Points",
    "Puzzle",
    "RankedGuess",
    "Reply",
    "SearchProgress",
    "Solution",
    "Ties",
    "adversary_reply",
    "opener_totals",
    "optimal",
    "shortest_absurdle_win",
    "total_guesses",
]
