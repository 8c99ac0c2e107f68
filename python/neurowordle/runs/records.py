"""The best networks of a run so far."""

import json
import math
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from neurowordle.game.spec import GameSpec
from neurowordle.network.model import Model
from neurowordle.players.evaluation import Evaluation
from neurowordle.players.network_player import NetworkPlayer
from neurowordle.runs.declaration import declarations
from neurowordle.runs.settings import BUDGETS, Resolved
from neurowordle.runs.task import Task
from neurowordle.runs.values import Source
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError
from neurowordle.system.formats import Tensors

# The titles that a network can hold. Each is also the name of its file and of its tensor.
BEST = "best"
MOST_WINS = "most_wins"  # in a run whose best is chosen by fitness
FITTEST = "fittest"  # in a user's own loop
TITLES = (BEST, MOST_WINS, FITTEST)

Strength = tuple[float, ...]
"""Greater is better."""


class Best:
    """A network that holds a title. Its games are played when they are first asked for."""

    def __init__(self, model: Model, task: Task, device: Device) -> None:
        self.model, self._task, self._device = model, task, device

    @cached_property
    def evaluation(self) -> Evaluation:
        """On the answers that the run trains on."""
        return self._games_of(self._task.answers)

    @cached_property
    def held_out(self) -> Evaluation | None:
        return self._games_of(self._task.held_out) if self._task.held_out else None

    @property
    def fitness(self) -> float | None:
        """If it was chosen by its fitness."""
        stored = self.model.metadata.get("fitness")
        return None if stored is None else float(stored)

    @property
    def strength(self) -> Strength:
        """The lowest fitness if it was chosen by that; else the most wins, then fewest guesses."""
        if self.fitness is not None:
            return (-self.fitness,)
        return self.evaluation.wins, -self.evaluation.total_guesses

    @cached_property
    def metrics(self) -> dict[str, Any]:
        """What a line of a run's metrics says of its best network."""
        metrics = {"wins": self.evaluation.wins, "mean_guesses": self.evaluation.mean_guesses}
        if self.fitness is not None and math.isfinite(self.fitness):
            metrics["best_fitness"] = self.fitness
        if held_out := self.held_out:
            for name in ("games", "wins", "mean_guesses"):
                metrics[f"held_out_{name}"] = getattr(held_out, name)
        return metrics

    def played(self) -> Self:
        """Plays its games now, so that a network that overflows is refused here."""
        _ = self.evaluation
        return self

    def _games_of(self, answers: tuple[str, ...]) -> Evaluation:
        """With the opener that was forced on it in its run, if one was."""
        model = self.model
        player = NetworkPlayer(model, GameSpec(answers, mask=model.mask), self._device)
        return Evaluation(player.games(answers, model.metadata.get("opener")), player.conditions)


class Records:
    """Which network holds each title."""

    def __init__(self, settings: Resolved, task: Task, ancestor: Model, device: Device) -> None:
        self.settings, self.task, self.ancestor, self.device = settings, task, ancestor, device
        self.holders: dict[str, Best] = {}

    @property
    def best(self) -> Best:
        return self.holders[BEST]

    def entry(
        self, model: Model, generation: int, opener: str | None, fitness: float | None = None
    ) -> Best:
        """A network of this run, with metadata that says where it came from."""
        metadata = {
            **self.ancestor.metadata,
            "seed": str(self.settings.seed),
            "settings": self._settings_text,
            "generation": str(generation),
            **({"opener": opener} if opener else {}),
            **({} if fitness is None else {"fitness": repr(float(fitness))}),
        }
        return Best(replace(model, metadata=metadata), self.task, self.device)

    def is_beaten_by(self, title: str, strength: Strength) -> bool:
        return title not in self.holders or strength > self.holders[title].strength

    def save(self) -> tuple[dict[str, Any], Tensors]:
        models = {title: holder.model for title, holder in self.holders.items()}
        values = {title: dict(model.metadata) for title, model in models.items()}
        return values, {title: model.genome for title, model in models.items()}

    def restore(self, values: dict[str, Any], tensors: Tensors) -> None:
        models = {
            title: replace(self.ancestor, genome=tensors[title], metadata=values[title])
            for title in TITLES
            if title in values
        }
        self.holders = {
            title: Best(model, self.task, self.device) for title, model in models.items()
        }

    def require_own(self, values: dict[str, Any]) -> None:
        """Refuses what another run saved. Its best network records its words and settings."""
        saved = values.get(BEST, {})
        if "settings" not in saved:
            raise InputError("these values are not what `save` returns")
        if saved.get("answers") != self.ancestor.metadata.get("answers"):
            raise InputError("this checkpoint is of another run: it has other answers")
        theirs, own = json.loads(saved["settings"]), self.settings.as_json()
        for name, declared in declarations(type(self.settings)).items():
            may_differ = name in (*BUDGETS, "check_every", "checkpoint_every")
            may_differ |= declared.changes_no_result
            is_compared = name in theirs and not isinstance(declared.values, Source)
            if is_compared and not may_differ and theirs[name] != own[name]:
                raise InputError(
                    f"this checkpoint is of another run: its {name} is {theirs[name]!r}, "
                    f"not {own[name]!r}"
                )

    @cached_property
    def _settings_text(self) -> str:
        return json.dumps(self.settings.as_json())
