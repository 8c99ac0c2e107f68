"""The specification of a game: everything that decides which guesses are legal and who wins.

Networks, solvers, the assistant and runs all take their game from here. A new kind of rule, such
as a turn limit or weights on the answers, becomes one more field of `GameSpec`.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, get_args

from neurowordle import _native
from neurowordle._native import parse_word
from neurowordle.game.board import Board, is_won, opener_words
from neurowordle.game.rules import is_legal_in_hard_mode, require_room_for_patterns
from neurowordle.game.words import WordSource, load_answers, load_guesses
from neurowordle.system.device import select_device
from neurowordle.system.errors import InputError, require_choice

Mask = Literal["repeat", "hard", "consistent"]
"""Which guesses a player may make, from the loosest rule to the strictest."""
MASKS: tuple[Mask, ...] = get_args(Mask)


@dataclass(frozen=True, repr=False)
class GameSpec:
    """The constructor takes words that are already clean; `load` reads what a user gives."""

    answers: tuple[str, ...]
    guesses: tuple[str, ...] = ()
    """Every legal guess. An answer is always legal, so any that are missing are appended."""
    mask: Mask = "repeat"
    turns: ClassVar[int] = _native.MAX_TURNS

    def __post_init__(self) -> None:
        require_choice("the mask", self.mask, MASKS)
        object.__setattr__(self, "guesses", tuple(dict.fromkeys(self.guesses + self.answers)))

    @classmethod
    def load(
        cls,
        answers: WordSource = "original",
        guesses: WordSource = "original",
        *,
        mask: Mask = "repeat",
        hard: bool = False,
    ) -> "GameSpec":
        return cls(load_answers(answers), load_guesses(guesses), raised_mask(mask, hard))

    def with_mask(self, mask: Mask) -> "GameSpec":
        return self if mask == self.mask else replace(self, mask=mask)

    def with_answers(self, answers: tuple[str, ...]) -> "GameSpec":
        """The same game with other answers. The old answers stay legal guesses."""
        return replace(self, answers=answers)

    def with_guesses(self, more: Iterable[str]) -> "GameSpec":
        """The same game with more legal guesses."""
        return replace(self, guesses=(*self.guesses, *map(parse_word, more)))

    @property
    def hard(self) -> bool:
        """Whether every guess obeys hard mode, as it does under both stricter masks."""
        return self.mask != "repeat"

    @cached_property
    def legal(self) -> frozenset[str]:
        """`guesses` as a set."""
        return frozenset(self.guesses)

    @cached_property
    def lexicon(self) -> _native.Lexicon:
        """The words in the solvers' native form, from which they compute their patterns."""
        require_room_for_patterns(len(self.guesses), len(self.answers))
        answers = set(self.answers)
        others = [word for word in self.guesses if word not in answers]
        mask, simd = "hard" if self.hard else "repeat", select_device("cpu").name
        return _native.Lexicon(self.answers, others, mask, self.turns, (), simd)

    def is_over(self, board: Board) -> bool:
        return is_won(board) or len(board) >= self.turns

    def require_answer(self, answer: str) -> None:
        if answer not in self.answers:
            raise InputError(f"{answer!r} is not among the answers; --answers sets the list")

    def legal_opener(self, opener: str) -> str:
        """The opener, `a` or `a,b,...`, in lower case, or an InputError."""
        words = [parse_word(word) for word in opener_words(opener)]
        if len(words) > self.turns:
            raise InputError(f"the opener has {len(words)} guesses, and a game {self.turns} rows")
        if word := next((word for word in words if word not in self.legal), None):
            raise InputError(f"the opener {word!r} is not a legal guess; --guesses sets the list")
        return ",".join(words)

    def legal_guess(self, guess: str, board: Board) -> str:
        """The guess in lower case, or an InputError. The board may be of any length."""
        word = parse_word(guess)
        if word not in self.legal:
            raise InputError(f"{word!r} is not a legal guess (--guesses sets the list)")
        for row in board if self.hard else ():
            if not is_legal_in_hard_mode(word, [row]):
                raise InputError(f"{word!r} breaks hard mode: {_broken_hard_rule(word, *row)}")
        return word

    def next_guess(self, guess: str, board: Board) -> str:
        """As `legal_guess`, and the game must not be over."""
        word = parse_word(guess)
        if is_won(board):
            raise InputError(f"the game was won in row {len(board)}")
        if self.is_over(board):
            raise InputError("a game has only six rows")
        return self.legal_guess(word, board)

    def __repr__(self) -> str:
        return f"GameSpec({len(self.answers)} answers, {len(self.guesses)} guesses, {self.mask})"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the fields alone. What is cached is rebuilt when it is next needed."""
        return type(self), tuple(getattr(self, field.name) for field in fields(self))


def raised_mask(mask: Mask, hard: bool) -> Mask:
    """Hard mode turns `repeat` into `hard`. The other masks already obey it."""
    return "hard" if hard and mask == "repeat" else mask


def _broken_hard_rule(word: str, guess: str, tiles: str) -> str:
    for at, letter in enumerate(guess):
        if tiles[at] == "g" and word[at] != letter:
            return f"letter {at + 1} must be {letter.upper()}, which was green in {guess.upper()}"
    shown = Counter(letter for letter, tile in zip(guess, tiles, strict=True) if tile != "b")
    letter = next(iter(shown - Counter(word)))
    times = f" {shown[letter]} times" if shown[letter] > 1 else ""
    return f"it must contain {letter.upper()}{times}, as {guess.upper()} showed"
