"""What every player can do, and the rules that it is held to."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from neurowordle._native import MAX_TURNS, feedback, parse_word, with_overflow
from neurowordle.game.rules import Board, candidates, is_legal_in_hard_mode
from neurowordle.network.model import Mask
from neurowordle.solvers import GamesByAnswer, Solution
from neurowordle.system.errors import InputError


class NoMoveError(InputError):
    """The player has no guess for a board."""


@dataclass(frozen=True)
class GameRules:
    answers: tuple[str, ...]
    guesses: tuple[str, ...]
    hard: bool

    @cached_property
    def legal(self) -> frozenset[str]:
        return frozenset(self.guesses + self.answers)

    def require_answer(self, answer: str) -> None:
        if answer not in self.answers:
            raise InputError(f"{answer!r} is not among the answers; --answers sets the list")

    def checked(self, guess: object, board: Board) -> str:
        """The guess in lower case. An illegal one is reported with its board."""
        try:
            if not isinstance(guess, str):
                raise InputError(f"{guess!r} is not a word")
            return self.require_legal(parse_word(guess), board)
        except InputError as error:
            raise InputError(f"on {describe_board(board)}, {error}") from None

    def require_legal(self, word: str, board: Board) -> str:
        if word not in self.legal:
            raise InputError(f"{word!r} is not a legal guess (--guesses sets the list)")
        for row in board if self.hard else ():
            if not is_legal_in_hard_mode(word, [row]):
                raise InputError(f"{word!r} breaks hard mode: {_broken_rule(word, *row)}")
        return word


def _broken_rule(word: str, guess: str, tiles: str) -> str:
    for at, letter in enumerate(guess):
        if tiles[at] == "g" and word[at] != letter:
            return f"letter {at + 1} must be {letter.upper()}, which was green in {guess.upper()}"
    shown = Counter(letter for letter, tile in zip(guess, tiles, strict=True) if tile != "b")
    letter = next(iter(shown - Counter(word)))
    times = f" {shown[letter]} times" if shown[letter] > 1 else ""
    return f"it must contain {letter.upper()}{times}, as {guess.upper()} showed"


@dataclass(frozen=True)
class Conditions:
    """Who played and how. `mask`, `actions` and `method` are a network's."""

    player: str
    hard: bool
    mask: Mask | None = None
    actions: int | None = None
    method: str | None = None
    ties: str | None = None
    points: tuple[int, int, int] | None = None

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def __str__(self) -> str:
        if self.mask:
            return f"mask {self.mask}, {self.actions:,} actions, method {self.method}"
        ties = f", ties {self.ties}" if self.ties else ""
        points = f", points {','.join(map(str, self.points))}" if self.points else ""
        return f"{self.player}, {'hard' if self.hard else 'normal'} mode{ties}{points}"


@dataclass(frozen=True)
class Played:
    games: GamesByAnswer = field(repr=False)
    solution: Solution | None = None
    """What an exact search proved."""


class Player(ABC):
    """A player sees the board and the candidates, and never the answer."""

    def __init__(self, rules: GameRules, conditions: Conditions) -> None:
        self.rules = rules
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
        self.rules.require_answer(answer)
        board: Board = ()
        for _ in range(MAX_TURNS):
            guess = self._guess(board, candidates(board, self.rules.answers), opener)
            board = (*board, (guess, feedback(guess, answer)))
            if guess == answer:
                break
        return tuple(guess for guess, _ in board)

    def play_all(self, opener: str | None) -> Played:
        """Plays every answer, and is asked once for each distinct board."""
        return Played(dict(sorted(self._games_from((), self.rules.answers, opener))))

    def _guess(self, board: Board, remaining: Sequence[str], opener: str | None) -> str:
        return opener if opener and not board else self.choose(board, remaining)

    def _games_from(
        self, board: Board, remaining: Sequence[str], opener: str | None
    ) -> Iterator[tuple[str, tuple[str, ...]]]:
        guess = self._guess(board, remaining, opener)
        buckets: dict[str, list[str]] = {}
        for answer in remaining:
            buckets.setdefault(feedback(guess, answer), []).append(answer)
        for tiles, answers in buckets.items():
            after = (*board, (guess, tiles))
            if answers == [guess] or len(after) == MAX_TURNS:
                yield from ((answer, tuple(word for word, _ in after)) for answer in answers)
            else:
                yield from self._games_from(after, tuple(answers), opener)


def board_of(guesses: Sequence[str], answer: str) -> tuple[tuple[str, str], ...]:
    return tuple((guess, feedback(guess, answer)) for guess in guesses)


def format_board(board: Board) -> str:
    """Such as `RAISE:o___o CLOUT:__M__`."""
    return " ".join(f"{guess.upper()}:{with_overflow(guess, tiles)}" for guess, tiles in board)


def describe_board(board: Board) -> str:
    return f"the board {format_board(board)}" if board else "the empty board"
