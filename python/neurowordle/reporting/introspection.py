"""A look inside a network: what it wants in a game, and how it lays out its words."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurowordle import stages
from neurowordle.game.board import board_of
from neurowordle.game.rules import candidates
from neurowordle.network.model import Model
from neurowordle.network.playing import ranked_actions
from neurowordle.players.evaluation import Evaluation

LETTERS = len(ascii_lowercase)
RUNNERS_UP = 3
MOST_DOTS, MOST_LABELS = 2500, 14
LABEL_WIDTH, LABEL_HEIGHT = 0.13, 0.06  # of the map


class Preference(NamedTuple):
    letter: str
    value: float
    strength: float
    """The value divided by the turn's largest in size, so from -1 to 1."""
    known: str
    """`in` or `out` of the answer by the earlier rows, or empty."""


class Thought(NamedTuple):
    guess: str
    tiles: str
    words_left: int
    preferences: list[Preference]
    leaders: list[tuple[str, float]]


class Dot(NamedTuple):
    word: str
    x: float
    """From 0 to 1, as is `y`."""
    y: float
    kind: str
    """`lost` if it is an answer that the network loses, `favourite` if it is often guessed."""


class EmbeddingMap(NamedTuple):
    dots: list[Dot]
    axes: list[tuple[float, str, str]]
    """Across and up: the share of the variance, and the letters that pull most to each end."""


def thoughts(model: Model, evaluation: Evaluation, answer: str) -> Iterator[Thought]:
    """Each turn of one game, with the letters that the network prefers.

    The first 26 values of a policy vector each add to the score of every word with that letter.
    """
    board = board_of(evaluation.strategy[answer], answer)
    for turn, (guess, tiles) in enumerate(board):
        before = board[:turn]
        policy = stages.policy_vector(model.genome, before)
        tried = {letter for word, _ in before for letter in word}
        known = {letter: "in" if letter in answer else "out" for letter in tried}
        strongest = float(np.abs(policy[:LETTERS]).max()) or 1.0
        preferences = [
            Preference(letter, value, value / strongest, known.get(letter, ""))
            for letter, value in zip(ascii_lowercase, policy[:LETTERS].tolist(), strict=True)
        ]
        ranking = ranked_actions(model, before, evaluation.conditions.mask or model.mask)
        left = len(candidates(before, evaluation.strategy))
        yield Thought(guess, tiles, left, preferences, list(islice(ranking, RUNNERS_UP)))


def embedding_map(model: Model, evaluation: Evaluation) -> EmbeddingMap:
    """The words on the embedding's first two principal axes."""
    embedding = stages.output_embedding(model.genome, model.actions).astype(np.float64)
    centred = embedding - embedding.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    shares, directions = variances[:-3:-1] / (variances.sum() or 1), directions[:, :-3:-1]
    places = centred @ directions
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    dots = {
        word: Dot(word, x, y, "")
        for word, (x, y) in zip(model.actions, places.tolist(), strict=True)
    }
    step = -(-len(dots) // MOST_DOTS)
    lost = [dots[word]._replace(kind="lost") for word in evaluation.lost[::step] if word in dots]
    played = Counter(guess for game in evaluation.strategy.values() for guess in game)
    favourites = _room_for_labels([dots[word] for word, _ in played.most_common() if word in dots])
    axes = [(float(shares[at]), *_letters_at_ends(directions[:LETTERS, at])) for at in range(2)]
    return EmbeddingMap([*list(dots.values())[::step], *lost[:MOST_DOTS], *favourites], axes)


def _room_for_labels(dots: list[Dot]) -> list[Dot]:
    """The first few whose labels would not cover each other."""
    chosen: list[Dot] = []
    for dot in dots:
        if len(chosen) < MOST_LABELS and not any(
            abs(dot.x - other.x) < LABEL_WIDTH and abs(dot.y - other.y) < LABEL_HEIGHT
            for other in chosen
        ):
            chosen.append(dot._replace(kind="favourite"))
    return chosen


def _letters_at_ends(weights: NDArray[np.float64]) -> tuple[str, str]:
    letters = [ascii_lowercase[at].upper() for at in np.argsort(weights)]
    return " ".join(letters[:2]), " ".join(letters[:-3:-1])
