"""What a report is about: players with their games, and the runs that made them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from neurowordle.game.spec import GameSpec, Mask
from neurowordle.game.words import WordSource, load_answers
from neurowordle.network.model import Model
from neurowordle.players.evaluation import Evaluation, evaluate_player
from neurowordle.players.loading import PlayerSource, load_player, resolve
from neurowordle.reporting.history import History, read_history
from neurowordle.runs.evaluation import entry_of, own_answers, run_folder, stored_settings
from neurowordle.runs.folder import RunFolder
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError
from neurowordle.training.settings import Imitation, Reinforcement


@dataclass(frozen=True)
class PlayOptions:
    """How the players are to play. A run's own settings take the place of any default."""

    answers: WordSource
    guesses: WordSource
    opener: str | None
    mask: Mask | None
    hard: bool
    device: Device | DeviceChoice


@dataclass(frozen=True)
class Run:
    history: History
    settings: Mapping[str, Any]
    answers: tuple[str, ...]

    @property
    def is_by_gradients(self) -> bool:
        """Whether `train` made it. Such a run has one network, and no population."""
        return self.settings.get("algorithm") in (Imitation.algorithm, Reinforcement.algorithm)

    @property
    def share_won(self) -> float | None:
        wins = self.history.last("wins")
        return None if wins is None else wins / len(self.answers)

    @property
    def fraction(self) -> float | None:
        """The share of its budget that it has used, if it has a budget."""
        for setting, column in (("generations", "generation"), ("seconds", "seconds")):
            if isinstance(budget := self.settings.get(setting), int | float) and budget > 0:
                return min((self.history.last(column) or 0) / budget, 1)
        return None


@dataclass(frozen=True)
class Subject:
    """One player or run in a report."""

    name: str
    game: GameSpec | None = None
    evaluation: Evaluation | None = None
    """None, as is `game`, for a run that has saved no network yet."""
    model: Model | None = None
    run: Run | None = None


def load_subjects(sources: Sequence[PlayerSource], options: PlayOptions) -> list[Subject]:
    subjects = []
    for source in sources:
        folder = run_folder(source)
        subjects.append(
            _run_subject(folder, options) if folder else _player_subject(source, options)
        )
    if options.mask and not any(subject.model for subject in subjects):
        raise InputError("a mask is for networks, and the report has none")
    return subjects


def _player_subject(source: PlayerSource, options: PlayOptions) -> Subject:
    entry = entry_of(source, options.answers, options.guesses, options.opener, options.hard)
    resolved = resolve(entry.player)
    model = resolved if isinstance(resolved, Model) else None
    player = load_player(resolved, entry.game, options.mask if model else None, options.device)
    name = str(source) if isinstance(source, str | os.PathLike) else player.conditions.player
    return Subject(name, player.game, evaluate_player(player, entry.opener), model)


def _run_subject(folder: RunFolder, options: PlayOptions) -> Subject:
    if not any(file.exists() for file in (folder.metrics, folder.settings, folder.best)):
        raise InputError(f"{folder.path} holds no run: it has no {folder.metrics.name}")
    settings, answers = stored_settings(folder), load_answers(own_answers(folder))
    run = Run(read_history(folder.metrics), settings, answers)
    if not folder.best.exists():
        return Subject(str(folder.path), run=run)
    return replace(_player_subject(folder.path, options), run=run)
