"""The one-step solvers: score every guess against the candidates, play the best, and repeat."""

from typing import Literal, NamedTuple, get_args

from neurowordle._native import Heuristic as NativeHeuristic
from neurowordle.game.board import Board, GamesByAnswer
from neurowordle.solvers.puzzle import Puzzle
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError, require_choice

HeuristicName = Literal["minimax", "letters", "weighted", "buckets", "entropy"]
Ties = Literal["candidate", "listed"]

HEURISTICS: tuple[HeuristicName, ...] = get_args(HeuristicName)
TIE_RULES: tuple[Ties, ...] = get_args(Ties)
MOST_POINTS = 1_000_000


class Points(NamedTuple):
    """What each tile is worth to `weighted`."""

    grey: int = 0
    yellow: int = 4
    green: int = 10


DEFAULT_POINTS = Points()


class RankedGuess(NamedTuple):
    word: str
    score: float
    """Bits for `entropy`, and a whole number for the others."""
    is_candidate: bool


@checked
class Heuristic:
    """One heuristic on one puzzle. A board must not be won, and some answer must fit it."""

    def __init__(
        self,
        name: HeuristicName,
        puzzle: Puzzle,
        *,
        ties: Ties = "candidate",
        points: Points = DEFAULT_POINTS,
    ) -> None:
        require_choice("the heuristic", name, HEURISTICS)
        require_choice("ties", ties, TIE_RULES)
        if not all(isinstance(worth, int) and abs(worth) <= MOST_POINTS for worth in points):
            raise InputError(
                f"points must be whole numbers within {MOST_POINTS:,} of 0, not {tuple(points)}"
            )
        self.name = name
        self.puzzle = puzzle
        self._options = (ties == "candidate", *points)

    @property
    def _native(self) -> NativeHeuristic:
        """Made for each call. That costs nothing, and leaves the object picklable."""
        return NativeHeuristic(self.name, *self._options)

    def rank(self, board: Board = (), top: int | None = None) -> list[RankedGuess]:
        """The legal guesses, best first. Those that can neither win nor tell anything come last."""
        if top is not None and top < 1:
            raise InputError(f"top must be at least 1, not {top}")
        every = len(self.puzzle.guesses)
        ranking = self._native.rank(
            self.puzzle.lexicon, board, min(top or every, every), self.puzzle.threads
        )
        return [
            RankedGuess(word, score if self.name == "entropy" else int(score), is_candidate)
            for word, score, is_candidate in ranking
        ]

    def choose(self, board: Board = ()) -> str:
        """The next guess. The board may be longer than six rows, as in Absurdle."""
        return self._native.choose(self.puzzle.lexicon, board, self.puzzle.threads)

    def play_all(self, board: Board = (), *, opener: str | None = None) -> GamesByAnswer:
        """Plays every answer that fits the board. `opener` forces the next guess."""
        return dict(self._native.play(self.puzzle.lexicon, board, opener, self.puzzle.threads))
