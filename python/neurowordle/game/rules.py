"""Which words a board leaves possible, and which it leaves legal in hard mode."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from neurowordle import _native
from neurowordle.game.board import Board
from neurowordle.game.spelling import fold
from neurowordle.game.words import WordSource, load_answers, load_guesses
from neurowordle.system.arguments import checked
from neurowordle.system.device import select_device
from neurowordle.system.errors import InputError
from neurowordle.system.memory import SPARE, free_host_bytes


@checked
def feedback(guess: str, answer: str) -> str:
    """The tiles that the game shows, as `g y b`."""
    return _native.feedback(fold(guess), fold(answer))


@checked
def with_overflow(guess: str, tiles: str) -> str:
    """The same tiles as `M o _ .`: green, yellow, absent, overflow."""
    return _native.with_overflow(fold(guess), tiles)


@checked
def candidates(board: Board, words: Iterable[str]) -> tuple[str, ...]:
    """The words that would have given every row its tiles, in their own order."""
    return tuple(_native.consistent_words(folded_board(board), folded_words(words)))


@checked
def hard_mode_guesses(board: Board, words: Iterable[str]) -> tuple[str, ...]:
    """The words that keep every green in place and use every letter that was shown."""
    return tuple(_native.hard_mode_words(folded_board(board), folded_words(words)))


@checked
def is_legal_in_hard_mode(guess: str, board: Board) -> bool:
    """Whether the guess keeps every green in place and uses every letter that was shown."""
    return bool(hard_mode_guesses(board, [guess]))


@checked
def is_informative(guess: str, remaining: Iterable[str]) -> bool:
    """Whether the guess can tell anything new: its tiles differ among the words that remain."""
    return len({_native.feedback(fold(guess), word) for word in folded_words(remaining)}) > 1


@checked
def pattern_table(
    guesses: WordSource = "original", answers: WordSource = "original", threads: int | None = None
) -> NDArray[np.uint8]:
    """The pattern of every pair, as [guess, answer], in the order of the lists.

    A pattern is the sum of 3**position times 0 for green, 1 for yellow or 2 for grey, so 0 is a
    win. `tiles_of_pattern` spells one out.
    """
    device = select_device("cpu", threads)
    guess_words, answer_words = load_guesses(guesses), load_answers(answers)
    require_room_for_patterns(len(guess_words), len(answer_words))
    return _native.pattern_table(guess_words, answer_words, device.threads, device.name)


def require_room_for_patterns(guesses: int, answers: int, length: int = 5) -> None:
    """A byte holds five tiles."""
    needed, free = guesses * answers * math.ceil(length / 5) + SPARE, free_host_bytes()
    if needed > free:
        raise InputError(
            f"the patterns of {guesses:,} guesses and {answers:,} answers need "
            f"{needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free; use shorter lists"
        )


def folded_board(board: Board) -> Board:
    return [(fold(guess), tiles) for guess, tiles in board]


def folded_words(words: Iterable[str]) -> tuple[str, ...]:
    """Ready for native code, which folds only A to Z by itself."""
    if isinstance(words, str):
        raise InputError(f"give a list of words, such as load_answers() makes, not {words!r}")
    listed = tuple(words)
    try:
        return listed if "".join(listed).isascii() else tuple(map(fold, listed))
    except TypeError:
        stranger = next(word for word in listed if not isinstance(word, str))
        raise InputError(f"{stranger!r} is not a word") from None
