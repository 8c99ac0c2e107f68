"""What a report is about: players with their games, and the runs that made them."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from neurowordle.game.words import BUNDLED_LISTS, WordSource, load_answers, load_guesses
from neurowordle.network.model import BUNDLED_MODELS, Mask, Model
from neurowordle.players.evaluation import Evaluation, evaluate
from neurowordle.players.loading import PlayerSource, files_of, resolve
from neurowordle.players.solver import SOLVERS
from neurowordle.reporting.history import History, read_history
from neurowordle.runs.folder import RunFolder
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError, warn
from neurowordle.training.settings import Imitation, Reinforcement


@dataclass(frozen=True)
class Trial:
    """How the players are to play. None leaves it to a run's own settings, or to the default."""

    answers: WordSource | None
    guesses: WordSource | None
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
        """Then it has one network, and no population."""
        return self.settings.get("algorithm") in (Imitation.algorithm, Reinforcement.algorithm)

    @property
    def share_won(self) -> float | None:
        wins = self.history.last("wins")
        return None if wins is None else wins / len(self.answers)

    @property
    def fraction(self) -> float | None:
        """Of its budget, if it names one."""
        for setting, column in (("generations", "generation"), ("seconds", "seconds")):
            if isinstance(budget := self.settings.get(setting), int | float) and budget > 0:
                return min((self.history.last(column) or 0) / budget, 1)
        return None


@dataclass(frozen=True)
class Subject:
    name: str
    guesses: tuple[str, ...] = ()
    evaluation: Evaluation | None = None
    """None for a run that has saved no network yet."""
    model: Model | None = None
    run: Run | None = None


def load_subjects(sources: Sequence[PlayerSource], trial: Trial) -> list[Subject]:
    subjects = []
    for source in sources:
        folder = _run_folder(source)
        subjects.append(_run_subject(folder, trial) if folder else _player_subject(source, trial))
    if trial.mask and not any(subject.model for subject in subjects):
        raise InputError("a mask is for networks, and the report has none")
    return subjects


def input_files(sources: Sequence[PlayerSource], trial: Trial) -> Iterator[str | Path]:
    for source in (*sources, trial.answers, trial.guesses):
        if folder := _run_folder(source):
            yield from (file for file in folder.path.iterdir() if file.suffix != ".html")
        elif isinstance(source, str | os.PathLike):
            yield from files_of(os.fspath(source))


def _run_folder(source: object) -> RunFolder | None:
    if not isinstance(source, str | os.PathLike) or source in (*SOLVERS, *BUNDLED_MODELS):
        return None
    return RunFolder(source) if Path(source).is_dir() else None


def _player_subject(source: PlayerSource, trial: Trial) -> Subject:
    player = resolve(source)
    model = player if isinstance(player, Model) else None
    guesses = load_guesses("original" if trial.guesses is None else trial.guesses)
    evaluation = evaluate(
        player,
        answers="original" if trial.answers is None else trial.answers,
        guesses=guesses,
        opener=trial.opener,
        mask=trial.mask if model else None,
        hard=trial.hard,
        device=trial.device,
    )
    named = isinstance(source, str | os.PathLike)
    return Subject(
        str(source) if named else evaluation.conditions.player, guesses, evaluation, model
    )


def _run_subject(folder: RunFolder, trial: Trial) -> Subject:
    if not any(file.exists() for file in (folder.metrics, folder.settings, folder.best)):
        raise InputError(f"{folder.path} holds no run: it has no {folder.metrics.name}")
    settings = _read_settings(folder.settings)
    answers = load_answers(folder.answers if folder.answers.exists() else "original")
    run = Run(read_history(folder.metrics), settings, answers)
    if not folder.best.exists():
        return Subject(str(folder.path), run=run)
    model = Model.load(folder.best)
    opener = trial.opener or model.metadata.get("opener") or settings.get("opener")
    guesses = load_guesses(trial.guesses or _own_guesses(settings))
    if opener and not trial.opener:  # the file of guesses that allowed it may be gone
        guesses += (opener,)
    own = replace(trial, answers=trial.answers or answers, guesses=guesses, opener=opener)
    return replace(_player_subject(model, own), name=str(folder.path), run=run)


def _own_guesses(settings: Mapping[str, Any]) -> WordSource:
    """A run keeps only the name of a file of guesses, which may since have moved."""
    source = settings.get("guesses") or "original"
    if isinstance(source, list) or source in BUNDLED_LISTS or Path(str(source)).is_file():
        return source
    warn(f"the run's guesses, {source}, are not here, so the optimum plays the original list")
    return "original"


def _read_settings(path: Path) -> dict[str, Any]:
    """As they are stored, so that a run of any method or release can be shown."""
    try:
        return {**json.loads(path.read_bytes())} if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged: {error}") from None
