"""Points to `generalist` when a network is forced off the only openings that it has met."""

import json

from neurowordle.cli.output import note
from neurowordle.game.spec import GameSpec
from neurowordle.network.model import Model
from neurowordle.players.network_player import NetworkPlayer
from neurowordle.system.device import Device


def suggest_generalist(player: object, opener: str | None, device: Device) -> None:
    """`opener` is the one that was forced, or None for random ones."""
    if not isinstance(player, Model) or _learned_from_forced_openers(player):
        return
    if opener is None or opener.strip().lower() != _own_opener(player, device):
        note(
            "this network did not learn from forced openers, so it may lose most games after "
            "one; the player `generalist` did"
        )


def _learned_from_forced_openers(model: Model) -> bool:
    try:
        settings = json.loads(model.metadata["settings"])
        return bool(settings.get("forced_openers") or settings.get("starts"))
    except (KeyError, ValueError, AttributeError):  # a model from elsewhere may hold any text
        return False


def _own_opener(model: Model, device: Device) -> str:
    answers = (model.actions[0],)
    games = NetworkPlayer(model, GameSpec(answers), device).games(answers, None)
    return model.metadata.get("opener") or games[answers[0]][0]
