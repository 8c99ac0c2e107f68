"""The game and the network in float64, from their description. It shares no product code."""

from functools import cache
from string import ascii_lowercase

import numpy as np


def tiles_for(guess, answer):
    left = [a for g, a in zip(guess, answer, strict=True) if g != a]
    tiles = ""
    for g, a in zip(guess, answer, strict=True):
        if g != a and g in left:
            left.remove(g)
            tiles += "y"
        else:
            tiles += "g" if g == a else "b"
    return tiles


def breaks_hard_mode(word, guess, tiles):
    shown = [letter for letter, tile in zip(guess, tiles, strict=True) if tile != "b"]
    moves_green = any(t == "g" and w != g for w, g, t in zip(word, guess, tiles, strict=True))
    return moves_green or any(word.count(letter) < shown.count(letter) for letter in shown)


def allows(mask, word, board):
    for guess, tiles in board:
        if (
            word == guess
            or (mask == "hard" and breaks_hard_mode(word, guess, tiles))
            or (mask == "consistent" and tiles_for(guess, word) != tiles)
        ):
            return False
    return True


@cache
def allowed_by_row(mask, words, guess, tiles):
    """Remembered, since the same games are replayed for every back end."""
    return np.array([allows(mask, word, [(guess, tiles)]) for word in words])


def features(guess, tiles):
    letters = np.eye(26)[[ascii_lowercase.index(letter) for letter in guess]]
    colours = np.eye(3)[["gyb".index(tile) for tile in tiles]]
    return np.concatenate([letters.ravel(), colours.ravel()])


class Network:
    def __init__(self, tensors, actions):
        self.tensors = {name: tensor.astype(np.float64) for name, tensor in tensors.items()}
        self.actions = actions
        counts = np.array([[word.count(letter) for letter in ascii_lowercase] for word in actions])
        self.embedding = np.hstack([counts - (counts == 0), self.tensors["embedding.tail"]])

    def _layers(self, values, *names):
        for index, name in enumerate(names):
            values = np.maximum(values, 0) if index else values
            values = self.tensors[f"{name}.weight"] @ values + self.tensors[f"{name}.bias"]
        return values

    def encode(self, guess, tiles):
        return self._layers(features(guess, tiles), "encoder.0", "encoder.1")

    def inputs(self, board):
        filled = np.concatenate([[not board], *(self.encode(*row) for row in board)])
        return np.pad(filled, (0, 321 - len(filled)))

    def policy(self, board):
        return self._layers(self.inputs(board), "trunk.0", "trunk.1", "trunk.2")

    def scores(self, board, mask):
        words = tuple(self.actions)
        allowed = np.all([allowed_by_row(mask, words, *row) for row in board], axis=0)
        return np.where(allowed, self.embedding @ self.policy(board), -np.inf)
