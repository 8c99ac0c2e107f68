"""The one-step solvers: score every guess against the candidates, play the best, and repeat."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from neurowordle._native import Heuristic as NativeHeuristic
from neurowordle.game.board import Board, GamesByAnswer, is_won
from neurowordle.game.rules import folded_board, folded_words
from neurowordle.solvers.puzzle import Puzzle
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError, require_choice

HeuristicName = Literal["minimax", "letters", "weighted", "buckets", "entropy"]
"""A heuristic's name."""
Ties = Literal["candidate", "listed"]
"""A rule for choosing among guesses with equal scores."""

HEURISTICS: tuple[HeuristicName, ...] = get_args(HeuristicName)
"""Every `HeuristicName`."""
TIE_RULES: tuple[Ties, ...] = get_args(Ties)
"""Every value of `Ties`."""
MOST_POINTS = 1_000_000


class Points(NamedTuple):
    """What each tile is worth to `weighted`."""

    grey: int = 0
    yellow: int = 4
    green: int = 10


DEFAULT_POINTS = Points()


class RankedGuess(NamedTuple):
    """A guess with a heuristic's score for it."""

    word: str
    score: float
    """Bits for `entropy`. For the others a whole number, without weights and on one board."""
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
        ranking = self._native.rank(
            self.puzzle.lexicon, folded_board(board), self._count(top), self.puzzle.threads
        )
        is_whole = self.name != "entropy" and self.puzzle.game.weights is None
        return [
            RankedGuess(word, int(score) if is_whole else score, is_candidate)
            for word, score, is_candidate in ranking
        ]

    def choose(self, board: Board = ()) -> str:
        """The next guess. The board may have more rows than the game, as in Absurdle."""
        return self._native.choose(self.puzzle.lexicon, folded_board(board), self.puzzle.threads)

    def play_all(self, board: Board = (), *, opener: str | None = None) -> GamesByAnswer:
        """Plays every answer that fits the board. `opener` forces the next guess."""
        opener = None if opener is None else self.puzzle.game.word(opener)
        lexicon, threads = self.puzzle.lexicon, self.puzzle.threads
        return dict(sorted(self._native.play(lexicon, folded_board(board), opener, threads)))

    def rank_boards(self, boards: Sequence[Board], top: int | None = None) -> list[RankedGuess]:
        """As `rank`, for a guess that goes to all the boards. Solved ones are passed over."""
        unsolved = [folded_board(board) for board in boards if not is_won(board)]
        lexicon, threads = self.puzzle.lexicon, self.puzzle.threads
        ranking = self._native.rank_boards(lexicon, unsolved, self._count(top), threads)
        return list(map(RankedGuess._make, ranking))

    def choose_boards(self, boards: Sequence[Board]) -> str:
        return self.rank_boards(boards, top=1)[0].word

    def play_boards(
        self, games: Sequence[Sequence[str]], *, openers: Sequence[str] = ()
    ) -> list[tuple[str, ...]]:
        """The guesses of each game, given its answers: one for each of the puzzle's boards."""
        boards, listed = self.puzzle.game.boards, list(map(folded_words, games))
        for answers in listed:
            if len(answers) != boards:
                raise InputError(f"the game has {boards} boards, not {len(answers)}: {answers}")
        lexicon, threads = self.puzzle.lexicon, self.puzzle.threads
        return self._native.play_boards(lexicon, listed, folded_words(openers), threads)

    def _count(self, top: int | None) -> int:
        if top is not None and top < 1:
            raise InputError(f"top must be at least 1, not {top}")
        every = len(self.puzzle.guesses)
        return min(top or every, every)
