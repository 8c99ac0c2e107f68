"""A look inside a network: at each move of a game, the letters and the words that it prefers."""

from collections.abc import Iterator, Sequence
from itertools import islice
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from neurowordle._native import feedback, policy_vector
from neurowordle.game.board import moves_of
from neurowordle.game.rules import candidates
from neurowordle.game.spec import GameSpec
from neurowordle.network.model import Model
from neurowordle.network.playing import ranked_actions

LETTERS = len(ascii_lowercase)
TOP_WORDS = 5


class Preference(NamedTuple):
    letter: str
    value: float
    strength: float
    """The value divided by the turn's largest in size, so from -1 to 1."""
    known: str
    """`in` or `out` of the answer by the earlier rows, or empty."""


class TopWord(NamedTuple):
    word: str
    score: float
    fits: bool
    """Whether it agrees with every clue so far, and so could be the answer."""


class Thought(NamedTuple):
    guess: str
    tiles: str
    is_forced: bool
    words_left: int
    preferences: list[Preference]
    top_words: list[TopWord]


def thoughts(
    model: Model, game: GameSpec, answer: str, guesses: Sequence[str], opener: str | None
) -> Iterator[Thought]:
    """The first 26 values of a policy vector each add to the score of any word with that letter."""
    forced = len(opener.split(",")) if opener else 0
    for board, guess in moves_of(guesses, answer):
        policy = policy_vector(model.genome, board)[:LETTERS]
        tried = {letter for word, _ in board for letter in word}
        known = {letter: "in" if letter in answer else "out" for letter in tried}
        strongest = float(np.abs(policy).max()) or 1.0
        preferences = [
            Preference(letter, value, value / strongest, known.get(letter, ""))
            for letter, value in zip(ascii_lowercase, policy.tolist(), strict=True)
        ]
        top_words = [
            TopWord(word, score, bool(candidates(board, [word])))
            for word, score in islice(ranked_actions(model, board, game.mask), TOP_WORDS)
        ]
        left, tiles = len(candidates(board, game.answers)), feedback(guess, answer)
        yield Thought(guess, tiles, len(board) < forced, left, preferences, top_words)
