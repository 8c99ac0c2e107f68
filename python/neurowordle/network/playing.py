"""What is needed wherever a model plays: its mask, its ranking of words, and its conditions."""

from collections.abc import Iterator

import numpy as np

from neurowordle import _native
from neurowordle.game.board import Board
from neurowordle.game.conditions import Conditions
from neurowordle.game.spec import GameSpec, Mask, raised_mask
from neurowordle.network.model import Model
from neurowordle.network.population import Results
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError


def masked_game(game: GameSpec, model: Model, mask: Mask | None) -> GameSpec:
    """The game under `mask`, or else the model's own mask. A hard game stays hard."""
    require_usual_game(game)
    return game.with_mask(raised_mask(mask or model.mask, game.hard))


def require_usual_game(game: GameSpec) -> None:
    if not game.has_usual_words:
        word = next(w for w in game.guesses if len(w) != 5 or not (w.isascii() and w.isalpha()))
        other = f"words of five letters, A to Z, not {word!r}"
    elif game.boards > 1:
        other = f"one board, not {game.boards}"
    elif game.turns != _native.MAX_TURNS:
        other = f"six turns, not {game.turns}"
    else:
        return
    raise InputError(f"a network plays {other}; a solver, such as buckets, can play this game")


def network_conditions(model: Model, game: GameSpec) -> Conditions:
    return Conditions("network", game.hard, game.mask, len(model.actions), model.method)


def ranked_actions(model: Model, board: Board, mask: Mask) -> Iterator[tuple[str, float]]:
    """The actions that the mask allows on the board, best first, each with its score."""
    embedding = _native.output_embedding(model.genome, model.actions)
    scores = embedding @ _native.policy_vector(model.genome, board)
    allowed = _native.allowed_actions(model.actions, board, mask)
    order = np.argsort(-scores, kind="stable")
    return ((model.actions[at], float(scores[at])) for at in order[allowed[order]])


def require_finite(results: Results, device: Device) -> None:
    if not results.finite.all():
        hint = "; the CPU computes in fp32, so try it" if device.kind == "cuda" else ""
        raise InputError(f"the network's weights are so large that its activations overflow{hint}")
