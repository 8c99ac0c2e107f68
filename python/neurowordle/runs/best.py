"""The best network of a run so far."""

import json
from dataclasses import dataclass

from neurowordle.game.spec import GameSpec
from neurowordle.network.model import Model
from neurowordle.players.evaluation import Evaluation
from neurowordle.players.network_player import NetworkPlayer
from neurowordle.runs.settings import RunSettings
from neurowordle.runs.task import Task
from neurowordle.system.device import Device


@dataclass(frozen=True)
class Best:
    """A network that has been checked, with its games of the answers trained on."""

    model: Model
    evaluation: Evaluation
    held_out: Evaluation | None

    @classmethod
    def of(cls, model: Model, task: Task, device: Device) -> "Best":
        apart = evaluation_of(model, task.held_out, device) if task.held_out else None
        return cls(model, evaluation_of(model, task.answers, device), apart)

    @property
    def strength(self) -> tuple[int, int]:
        """The most wins, then the fewest guesses."""
        return self.evaluation.wins, -self.evaluation.total_guesses


def evaluation_of(model: Model, answers: tuple[str, ...], device: Device) -> Evaluation:
    """With the opener that was forced on it in its run, if one was."""
    player = NetworkPlayer(model, GameSpec(answers, mask=model.mask), device)
    return Evaluation(player.games(answers, model.metadata.get("opener")), player.conditions)


def provenance(
    ancestor: Model, settings: RunSettings, generation: int, opener: str | None
) -> dict[str, str]:
    """The metadata of a model that a run has made."""
    return {
        **ancestor.metadata,
        "seed": str(settings.seed),
        "settings": json.dumps(settings.as_json()),
        "generation": str(generation),
        **({"opener": opener} if opener else {}),
    }
