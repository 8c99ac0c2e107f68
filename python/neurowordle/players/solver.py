"""The heuristics and the exact search as players."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from functools import partial
from typing import Literal

from neurowordle import solvers
from neurowordle.game.board import (
    Board,
    GamesByAnswer,
    describe_board,
    guess_by_board,
    opener_words,
)
from neurowordle.game.conditions import conditions_of
from neurowordle.game.spelling import capitals
from neurowordle.players.base import NoMoveError, Played, Player
from neurowordle.players.forced import opening_of
from neurowordle.solvers import HeuristicName, Points, Puzzle, SearchProgress, Solution, Ties
from neurowordle.solvers.heuristics import DEFAULT_POINTS
from neurowordle.solvers.puzzle import weighted_total
from neurowordle.solvers.search import (
    DEFAULT_CACHE_MB,
    DEFAULT_OPENERS,
    OpenerResult,
    expected_guesses,
)
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError, first_few, require_choice, warn
from neurowordle.system.formatting import in_words

SolverName = HeuristicName | Literal["optimal"]
SOLVERS: tuple[SolverName, ...] = (*solvers.HEURISTICS, "optimal")

# With few answers, `optimal` tries every opener. That is usually quick, but a list of look-alike
# words can take hours, so it has a time limit.
FEW_ANSWERS = 300
SECONDS_FOR_EVERY_OPENER = 5.0
MANY_ANSWERS = 10_000  # with no time limit, the search of so many gets a warning
SLOW_SEARCH_SECONDS = 5.0  # so does that of every opener, if the first ten took this long to fail

_SOLVERS_BY_SETTING = {
    "ties": solvers.HEURISTICS,
    "points": ("weighted",),
    "openers": ("optimal",),
    "seconds": ("optimal",),
    "cache_mb": ("optimal",),
}


@checked
@dataclass(frozen=True)
class Solver:
    """A solver with its settings. Where a player is asked for, the name alone will do too."""

    name: SolverName
    _: KW_ONLY
    ties: Ties | None = None
    """For a heuristic; `candidate` by default."""
    points: Points | None = None
    """For `weighted`."""
    openers: int | None = None
    """How many of the most promising openers `optimal` searches. By default 10; then all, if none
    of the ten wins every game, or if the answers are few and that takes under five seconds."""
    seconds: float | None = None
    """The time limit of `optimal`, after which it returns the best strategy so far."""
    cache_mb: int | None = None
    on_progress: Callable[[SearchProgress], None] | None = None

    def __post_init__(self) -> None:
        require_choice("the solver", self.name, SOLVERS)
        for setting in fields(self):
            accepted_by = _SOLVERS_BY_SETTING.get(setting.name, SOLVERS)
            if getattr(self, setting.name) is not None and self.name not in accepted_by:
                raise InputError(f"{setting.name} is for {', '.join(accepted_by)}, not {self.name}")


def heuristic_of(solver: Solver, puzzle: Puzzle) -> solvers.Heuristic:
    assert solver.name != "optimal"
    ties, points = solver.ties or "candidate", solver.points or DEFAULT_POINTS
    return solvers.Heuristic(solver.name, puzzle, ties=ties, points=points)


def cache_mb_of(solver: Solver) -> int:
    return DEFAULT_CACHE_MB if solver.cache_mb is None else solver.cache_mb


def search_of(solver: Solver, puzzle: Puzzle) -> partial[Solution]:
    return partial(
        solvers.optimal,
        puzzle,
        seconds=solver.seconds,
        cache_mb=cache_mb_of(solver),
        on_progress=solver.on_progress,
    )


class HeuristicPlayer(Player):
    def __init__(self, solver: Solver, puzzle: Puzzle) -> None:
        ties = solver.ties or "candidate"
        points = solver.points or DEFAULT_POINTS if solver.name == "weighted" else None
        super().__init__(
            puzzle.game, conditions_of(solver.name, puzzle.game, ties=ties, points=points)
        )
        self.heuristic = heuristic_of(solver, puzzle)

    def choose(self, board: Board, remaining: Sequence[str]) -> str:
        return self.heuristic.choose(board)

    def rank(self, board: Board, remaining: Sequence[str], top: int) -> Mapping[str, float]:
        weights = [self.game.weight_of[word] for word in remaining]
        has_favourite = 2 * max(weights) >= sum(weights)
        if not has_favourite and len(board) < self.game.turns - 1:
            return {word: score for word, score, _ in self.heuristic.rank(board, top)}
        # With one turn left, or a word that has half the weight, only a candidate is played.
        ranking = [guess for guess in self.heuristic.rank(board) if guess.is_candidate]
        if has_favourite and self.game.weights:
            played = self.choose(board, remaining)
            ranking.sort(key=lambda guess: guess.word != played)
        return {word: score for word, score, _ in ranking[:top]}

    def play_all(self, opener: str | None) -> Played:
        if opener is None:
            return Played(self.heuristic.play_all())
        opening = opening_of(opener, self.game)
        finish = partial(self.heuristic.play_all, opener=opening.last_guess)
        return Played(opening.games({board: finish(board) for board in opening.boards}))

    def play_boards(self, games: Sequence[str], opener: str | None) -> GamesByAnswer:
        distinct = sorted(set(games))
        answers = [game.split(",") for game in distinct]
        played = self.heuristic.play_boards(answers, openers=opener_words(opener) if opener else ())
        return dict(zip(distinct, played, strict=True))


class OptimalPlayer(Player):
    def __init__(self, solver: Solver, puzzle: Puzzle) -> None:
        super().__init__(puzzle.game, conditions_of(solver.name, puzzle.game))
        self.solver, self.puzzle = solver, puzzle
        self.moves: dict[Board, str] = {}
        self.absurdle_moves: dict[tuple[str, ...], str] = {}

    def choose(self, board: Board, remaining: Sequence[str]) -> str:
        if tuple(board) not in self.moves:
            self.moves |= guess_by_board(self._solve(board, None).games, board)
        return self.moves[tuple(board)]

    def choose_in_absurdle(self, board: Board, remaining: Sequence[str]) -> str:
        played = tuple(guess for guess, _ in board)
        if played not in self.absurdle_moves:
            win, self.proved_shortest = solvers.shortest_absurdle_win(
                self.puzzle, board, seconds=self.solver.seconds
            )
            self.absurdle_moves = {played + win[:turn]: word for turn, word in enumerate(win)}
        return self.absurdle_moves[played]

    def play(self, answer: str, opener: str | None) -> tuple[str, ...]:
        self.game.require_answer(answer)
        return self._solve((), opener).games[answer]

    def play_all(self, opener: str | None) -> Played:
        solution = self._solve((), opener)
        return Played(solution.games, solution)

    def _solve(self, board: Board, opener: str | None) -> Solution:
        if opener and self.solver.openers is not None:
            raise InputError("give an opener or a number of openers, not both")
        if opener and "," in opener:
            return self._solve_after_several(opener)
        if not board and self.solver.seconds is None and len(self.game.answers) > MANY_ANSWERS:
            warn(
                f"the exact search of {len(self.game.answers):,} answers may take hours; "
                "--seconds limits it, and suggest advises on such a game at once"
            )
        search = partial(search_of(self.solver, self.puzzle), board)
        if opener or (self.solver.openers is not None and not board):
            solution = search(openers=opener or self.solver.openers)
        elif board:
            solution = search(openers=None)
        else:
            solution = self._search_default_openers(search)
        if not solution.games:
            tried = first_few([capitals(result.word) for result in solution.openers])
            start = (
                f"on {describe_board(board)}" if solution.exhaustive else f"that opens with {tried}"
            )
            limit = "one guess" if self.game.turns == 1 else f"{in_words(self.game.turns)} guesses"
            raise NoMoveError(f"no strategy {start} wins every game within {limit}")
        return solution

    def _solve_after_several(self, opener: str) -> Solution:
        """The boards are independent, so each is searched by itself, within one time limit."""
        opening, seconds = opening_of(opener, self.game), self.solver.seconds
        search, started = search_of(self.solver, self.puzzle), time.monotonic()
        endings, proven = {}, True
        gap: float = 0  # between the total so far and its lower bound
        for board in opening.boards:
            left = seconds and max(seconds - (time.monotonic() - started), 1e-3)
            part = search(board, openers=opening.last_guess, seconds=left, on_progress=None)
            if not part.games:
                raise NoMoveError(
                    f"no strategy that opens with {capitals(opener)} wins every game on "
                    f"{describe_board(board)}"
                )
            endings[board], proven = part.games, proven and part.proven
            if not part.proven:
                gap += weighted_total(part.games, self.game) - (part.lower_bound or math.inf)
        games = opening.games(endings)
        total = weighted_total(games, self.game)
        results = (OpenerResult(opener, total, True),) if proven else ()
        bound = total - gap if math.isfinite(gap) else None
        return Solution(games, results, proven, False, bound, expected_guesses(games, self.game))

    def _search_default_openers(self, search: partial[Solution]) -> Solution:
        """The most promising openers first, then all of them if that is needed or cheap."""
        started = time.monotonic()
        narrow = search(openers=DEFAULT_OPENERS)
        if narrow.exhaustive or not narrow.proven:
            return narrow
        spent = time.monotonic() - started
        left = max((self.solver.seconds or math.inf) - spent, 1e-3)
        if not narrow.games:
            if self.solver.seconds is None and spent >= SLOW_SEARCH_SECONDS:
                warn(
                    f"none of the {DEFAULT_OPENERS} most promising openers wins every game, so all "
                    f"{len(self.game.guesses):,} are searched, which may take hours; --seconds "
                    "limits it, and more --turns may allow a win"
                )
            return search(openers=None, seconds=self.solver.seconds and left)
        if len(self.game.answers) > FEW_ANSWERS:
            return narrow
        wide = search(openers=None, seconds=min(left, SECONDS_FOR_EVERY_OPENER))
        return wide if wide.proven else narrow
