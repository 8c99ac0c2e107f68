"""What every player can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from neurowordle._native import feedback
from neurowordle.game.board import Board, GamesByAnswer, buckets_of, describe_board, opener_words
from neurowordle.game.conditions import Conditions
from neurowordle.game.rules import candidates
from neurowordle.game.spec import GameSpec
from neurowordle.solvers import HEURISTICS, Solution
from neurowordle.system.errors import InputError

ONLY_HEURISTICS = f"several boards are for the heuristics: {', '.join(HEURISTICS)}"


class NoMoveError(InputError):
    """The player has no guess for a board."""


@dataclass(frozen=True)
class Played:
    games: GamesByAnswer = field(repr=False)
    solution: Solution | None = None
    """What an exact search proved."""


class Player(ABC):
    """A player sees the board and the candidates, and never the answer."""

    def __init__(self, game: GameSpec, conditions: Conditions) -> None:
        self.game = game
        self.conditions = conditions
        self.proved_shortest: bool | None = None
        """After an exact search in Absurdle: whether it proved that no win is shorter."""

    @abstractmethod
    def choose(self, board: Board, remaining: Sequence[str]) -> str:
        """A legal guess, or NoMoveError with the reason."""

    def rank(self, board: Board, remaining: Sequence[str], top: int) -> Mapping[str, float | None]:
        """Up to `top` legal guesses, best first, with the player's scores if it has any."""
        return {self.choose(board, remaining): None}

    def choose_in_absurdle(self, board: Board, remaining: Sequence[str]) -> str:
        return self.choose(board, remaining)

    def play(self, answer: str, opener: str | None) -> tuple[str, ...]:
        self.game.require_answer(answer)
        board: Board = ()
        for _ in range(self.game.turns):
            guess = self._guess(board, candidates(board, self.game.answers), opener)
            board = (*board, (guess, feedback(guess, answer)))
            if guess == answer:
                break
        return tuple(guess for guess, _ in board)

    def play_all(self, opener: str | None) -> Played:
        """Plays every answer, and is asked once for each distinct board."""
        return Played(dict(sorted(self._games_from((), self.game.answers, opener))))

    def play_boards(self, games: Sequence[str], opener: str | None) -> GamesByAnswer:
        """Plays games of several boards. Each is named by its answers, split by commas."""
        raise InputError(ONLY_HEURISTICS)

    def _guess(self, board: Board, remaining: Sequence[str], opener: str | None) -> str:
        forced = opener_words(opener) if opener else ()
        return forced[len(board)] if len(board) < len(forced) else self.choose(board, remaining)

    def _games_from(
        self, board: Board, remaining: Sequence[str], opener: str | None
    ) -> Iterator[tuple[str, tuple[str, ...]]]:
        guess = self._guess(board, remaining, opener)
        for tiles, answers in buckets_of(guess, remaining).items():
            after = (*board, (guess, tiles))
            if answers == [guess] or len(after) == self.game.turns:
                yield from ((answer, tuple(word for word, _ in after)) for answer in answers)
            else:
                yield from self._games_from(after, tuple(answers), opener)


def checked_guess(guess: object, board: Board, game: GameSpec) -> str:
    """A guess from a user's code or file, in lower case. A bad one is refused with its board."""
    try:
        if not isinstance(guess, str):
            raise InputError(f"{guess!r} is not a word")
        return game.legal_guess(guess, board)
    except InputError as error:
        raise InputError(f"on {describe_board(board)}, {error}") from None
