"""Counts the boards on which the evaluator and the plain fp32 network choose different words."""

import argparse
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

import neurowordle as nw
from neurowordle import _native
from neurowordle.game.board import Board, moves_of
from neurowordle.game.spec import GameSpec
from neurowordle.players.network_player import NetworkPlayer

MODELS = ("evolved", "evolved-wide", "reinforced", "champion", "generalist")
FORCED_GUESSES = ((), ("crane",), ("slate", "crony"))


class Verdict(NamedTuple):
    """On one move. Scores are in units of the policy vector's length."""

    shortfall: float
    """How far the chosen word scores below the plain network's best."""
    lead: float
    """Of that best word over the second."""


class Judge:
    def __init__(self, model: nw.Model) -> None:
        self._model, self._embedding = model, _native.output_embedding(model.genome, model.actions)
        self._places = {word: place for place, word in enumerate(model.actions)}

    def verdict(self, board: Board, word: str) -> Verdict:
        """Under the `repeat` mask."""
        policy = _native.policy_vector(self._model.genome, board)
        scores = self._embedding @ policy / np.linalg.norm(policy)
        scores[[self._places[guess] for guess, _ in board]] = -np.inf
        second, best = np.partition(scores, -2)[-2:].tolist()
        return Verdict(best - float(scores[self._places[word]]), best - second)


def row(name: str, answers: Sequence[str], device: nw.Device) -> str:
    model = nw.Model.load(name)
    player, judge = NetworkPlayer(model, GameSpec(tuple(answers)), device), Judge(model)
    moves = {
        move
        for forced in FORCED_GUESSES
        for answer, guesses in player.games(answers, ",".join(forced) or None).items()
        for move in list(moves_of(guesses, answer))[len(forced) :]
    }
    shortfalls, leads = np.array([judge.verdict(*move) for move in moves]).T
    figures = f"{np.count_nonzero(shortfalls)} | {shortfalls.max():.4f} | {np.median(leads):.2f}"
    return f"| `{name}` | {len(moves):,} | {figures} |"


def table(names: Sequence[str], answers: Sequence[str], device: nw.Device) -> Iterator[str]:
    yield "| Network | Boards | With another word | Largest shortfall | Median lead |"
    yield "|---" * 5 + "|"
    yield from (row(name, answers, device) for name in names)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", nargs="?", choices=["auto", "cpu", "cuda"], default="auto")
    chosen = nw.select_device(parser.parse_args().device)
    print(chosen, *table(MODELS, nw.load_answers(), chosen), sep="\n")
