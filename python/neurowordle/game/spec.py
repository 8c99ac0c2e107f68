"""The specification of a game: everything that decides which guesses are legal and who wins.

Networks, solvers, the assistant and runs all take their game from here. A new kind of rule
becomes one more field of `GameSpec`.
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal, get_args

from neurowordle import _native
from neurowordle._native import MAX_TURNS, MOST_LETTERS, MOST_TURNS, feedback
from neurowordle.game.board import Board, is_won, opener_words
from neurowordle.game.rules import is_legal_in_hard_mode, require_room_for_patterns
from neurowordle.game.spelling import capitals, fold, is_word
from neurowordle.game.words import BUNDLED_LISTS, WordFile, WordSource, load_word_list, load_words
from neurowordle.system.device import select_device
from neurowordle.system.errors import InputError, require_choice
from neurowordle.system.formatting import in_words

MOST_BOARDS = 8
USUAL_LENGTH = 5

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
    turns: int = MAX_TURNS
    weights: tuple[float, ...] | None = None
    """How likely each answer is, on any scale. None if all are alike."""
    boards: int = 1

    def __post_init__(self) -> None:
        require_choice("the mask", self.mask, MASKS)
        if not 1 <= self.boards <= MOST_BOARDS:
            raise InputError(f"boards must be from 1 to {MOST_BOARDS}, not {self.boards}")
        if not self.boards <= self.turns <= MOST_TURNS:
            raise InputError(f"turns must be from {self.boards} to {MOST_TURNS}, not {self.turns}")
        if self.boards > 1 and self.hard:
            raise InputError("several boards have no hard mode: their clues would contradict")
        object.__setattr__(self, "guesses", tuple(dict.fromkeys(self.guesses + self.answers)))

    @classmethod
    def load(
        cls,
        answers: WordSource = "original",
        guesses: WordSource = "original",
        *,
        mask: Mask = "repeat",
        hard: bool = False,
        turns: int | None = None,
        boards: int = 1,
        for_network: bool = False,
    ) -> "GameSpec":
        """A game has five turns more than boards, unless `turns` says otherwise.

        `for_network` refuses a word that is not five letters, A to Z, and names its line.
        """
        listed = load_word_list(answers, "answers")
        if for_network and not _are_usual(listed.words):
            load_words(answers, "answers")
        legal = _legal_guesses(guesses, listed.words, for_network) + _excluded(answers)
        turns = boards + MAX_TURNS - 1 if turns is None else turns
        game = cls(listed.words, legal, raised_mask(mask, hard), turns, listed.weights, boards)
        if not _are_usual(game.guesses) and len(game.alphabet) > MOST_LETTERS:
            raise InputError(
                f"the words use {len(game.alphabet):,} different letters; "
                f"the limit is {MOST_LETTERS}"
            )
        return game

    def with_mask(self, mask: Mask) -> "GameSpec":
        return self if mask == self.mask else replace(self, mask=mask)

    def with_answers(
        self, answers: tuple[str, ...], weights: tuple[float, ...] | None = None
    ) -> "GameSpec":
        """The same game with other answers. The old answers stay legal guesses."""
        return replace(self, answers=answers, weights=weights)

    def with_guesses(self, more: Iterable[str]) -> "GameSpec":
        """The same game with more legal guesses."""
        return replace(self, guesses=(*self.guesses, *map(self.word, more)))

    @cached_property
    def unweighted(self) -> "GameSpec":
        return self if self.weights is None else replace(self, weights=None)

    @property
    def length(self) -> int:
        return len(self.answers[0])

    @cached_property
    def alphabet(self) -> str:
        """The letters of the legal guesses, in the order of Unicode."""
        return "".join(sorted(set("".join(self.guesses))))

    @cached_property
    def has_usual_words(self) -> bool:
        """Whether every word is five letters, A to Z."""
        return _are_usual(self.guesses)

    @cached_property
    def weight_of(self) -> Mapping[str, float]:
        """Each answer's weight, scaled so that their mean is 1."""
        if self.weights is None:
            return dict.fromkeys(self.answers, 1)
        total, count = sum(self.weights), len(self.answers)
        shares = (weight / total * count for weight in self.weights)
        return dict(zip(self.answers, shares, strict=True))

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
        require_room_for_patterns(len(self.guesses), len(self.answers), self.length)
        answers = set(self.answers)
        others = [word for word in self.guesses if word not in answers]
        simd = select_device("cpu").name
        return _native.Lexicon(
            self.answers, others, self.mask, self.turns, self.weights or (), simd
        )

    def word(self, text: str) -> str:
        """The text as this game spells its words, or an InputError. It need not be in a list."""
        word = fold(text)
        if len(word) == self.length and (
            _are_usual((word,)) if self.has_usual_words else is_word(word)
        ):
            return word
        alphabet = ", A to Z" if self.has_usual_words else ""
        raise InputError(f"{text!r} is not a word of {in_words(self.length)} letters{alphabet}")

    def is_over(self, board: Board) -> bool:
        return is_won(board) or len(board) >= self.turns

    def require_answer(self, answer: str) -> None:
        if answer not in self.answers:
            raise InputError(f"{answer!r} is not among the answers; --answers sets the list")

    def legal_opener(self, opener: str) -> str:
        """The opener, `a` or `a,b,...`, in lower case, or an InputError."""
        words = [self.word(word) for word in opener_words(opener)]
        if len(words) > self.turns:
            raise InputError(f"the opener has {len(words)} guesses, and a game {self.turns} rows")
        if word := next((word for word in words if word not in self.legal), None):
            raise InputError(f"the opener {word!r} is not a legal guess; --guesses sets the list")
        return ",".join(words)

    def legal_guess(self, guess: str, board: Board) -> str:
        """The guess in lower case, or an InputError. The board may be of any length."""
        word = self.word(guess)
        if word not in self.legal:
            raise InputError(f"{word!r} is not a legal guess (--guesses sets the list)")
        for row in board if self.hard else ():
            if not is_legal_in_hard_mode(word, [row]):
                raise InputError(f"{word!r} breaks hard mode: {_broken_hard_rule(word, *row)}")
            if self.mask == "consistent" and feedback(row[0], word) != row[1]:
                raise InputError(f"{word!r} doesn't fit the tiles of {capitals(row[0])}")
        return word

    def next_guess(self, guess: str, board: Board) -> str:
        """As `legal_guess`, and the game must not be over."""
        word = self.word(guess)
        if is_won(board):
            raise InputError(f"the game was won in row {len(board)}")
        if self.is_over(board):
            rows = "one row" if self.turns == 1 else f"{in_words(self.turns)} rows"
            raise InputError(f"a game has only {rows}")
        return self.legal_guess(word, board)

    def __repr__(self) -> str:
        return f"GameSpec({len(self.answers)} answers, {len(self.guesses)} guesses, {self.mask})"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the fields alone. What is cached is rebuilt when it is next needed."""
        return type(self), tuple(getattr(self, field.name) for field in fields(self))


def raised_mask(mask: Mask, hard: bool) -> Mask:
    """Hard mode turns `repeat` into `hard`. The other masks already obey it."""
    return "hard" if hard and mask == "repeat" else mask


def _are_usual(words: tuple[str, ...]) -> bool:
    letters = "".join(words)
    return len(words[0]) == USUAL_LENGTH and letters.isascii() and letters.encode().isalpha()


def _legal_guesses(source: WordSource, answers: tuple[str, ...], usual: bool) -> tuple[str, ...]:
    """The bundled lists are English, so with other words only the answers are legal by default."""
    if isinstance(source, str) and (
        source == "answers" or (source in BUNDLED_LISTS and not _are_usual(answers))
    ):
        return ()
    guesses = load_words(source, "guesses") if usual else load_word_list(source, "guesses").words
    if len(guesses[0]) != len(answers[0]):
        raise InputError(
            f"the guesses have {in_words(len(guesses[0]))} letters, "
            f"and the answers {in_words(len(answers[0]))}"
        )
    return guesses


def _excluded(answers: WordSource) -> tuple[str, ...]:
    """The whole list, if some of it was excluded: those words are still legal guesses."""
    if not isinstance(answers, WordFile) or answers.exclude is None:
        return ()
    with warnings.catch_warnings(action="ignore"):  # the first reading gave them
        return load_word_list(replace(answers, exclude=None), "answers").words


def _broken_hard_rule(word: str, guess: str, tiles: str) -> str:
    earlier = capitals(guess)
    for at, letter in enumerate(guess):
        if tiles[at] == "g" and word[at] != letter:
            return f"letter {at + 1} must be {earlier[at]}, which was green in {earlier}"
    shown = Counter(letter for letter, tile in zip(guess, tiles, strict=True) if tile != "b")
    letter = next(iter(shown - Counter(word)))
    times = f" {shown[letter]} times" if shown[letter] > 1 else ""
    return f"it must contain {capitals(letter)}{times}, as {earlier} showed"
