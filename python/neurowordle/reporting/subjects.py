"""What a page is about: players with their games, and the runs that made them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from neurowordle.game.spec import GameSpec, Mask
from neurowordle.game.words import WordSource, load_answers
from neurowordle.network.model import BUNDLED_MODELS, Model
from neurowordle.players.evaluation import Evaluation, evaluate_player
from neurowordle.players.loading import PlayerSource, load_player, resolve
from neurowordle.reporting.history import HistoryReader
from neurowordle.reporting.run import Run, Score, holds_run, read_cases, read_run
from neurowordle.runs.evaluation import entry_of, own_answers, run_folder
from neurowordle.runs.folder import SWEEP_FILE, RunFolder
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError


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
class Performance:
    """A player's game for every answer."""

    game: GameSpec
    evaluation: Evaluation
    model: Model | None
    forced_opener: str | None
    is_training_score: bool
    """Whether it is known that the player trained on these very answers."""
    has_own_rules: bool = True
    """False if the report changed its mask or opener, so that its run's figures don't apply."""


class Spread(NamedTuple):
    mean: float
    sd: float | None
    """The sample standard deviation, if there are several values."""


@dataclass(frozen=True)
class Subject:
    """A player, a run, or one case of a sweep. Each has a colour of its own in the charts."""

    name: str
    performance: Performance | None = None
    runs: tuple[Run, ...] = ()
    seeds: int = 0
    """For a case of a sweep: how many runs it will have."""

    @property
    def run(self) -> Run | None:
        """None for a sweep's case."""
        return self.runs[0] if self.runs and not self.seeds else None

    @property
    def score(self) -> Score | None:
        if self.performance:
            result = self.performance.evaluation
            return Score(result.wins, result.games, result.mean_guesses)
        return self.run.score() if self.run else None

    def spread(self, kind: str, figure: str) -> Spread | None:
        """Over the finished runs. `kind` is as in `Run.score`; `figure` is a part of `Score`."""
        scores = (run.score(kind) for run in self.runs if run.state == "finished")
        values = [value for score in scores if (value := getattr(score, figure, None)) is not None]
        return Spread(fmean(values), stdev(values) if values[1:] else None) if values else None


def games_differ(subjects: Sequence[Subject]) -> bool:
    """Whether their results are on different answers, and so can't be ranked."""
    trained: set[tuple[str, ...]] = set()
    played: set[tuple[str, ...]] = set()
    for subject in subjects:
        own = {run.answers for run in subject.runs if len(run.history)}  # others have no results
        trained |= own
        played |= {subject.performance.game.answers} if subject.performance else own
    return any(len(set(map(frozenset, lists))) > 1 for lists in (trained, played))


def load_subjects(sources: Sequence[PlayerSource], options: PlayOptions) -> list[Subject]:
    subjects: list[Subject] = []
    for source in sources:
        folder = run_folder(source)
        if folder is None:
            subjects.append(_player_subject(source, options))
        elif (folder.path / SWEEP_FILE).exists():
            subjects += _cases(folder.path, f"{folder.path}: " if len(sources) > 1 else "")
        else:
            subjects.append(_run_subject(folder, options))
    if options.mask and not any(s.performance and s.performance.model for s in subjects):
        raise InputError("a mask is for networks, and the report has none")
    return subjects


def _player_subject(source: PlayerSource, options: PlayOptions) -> Subject:
    entry = entry_of(source, options.answers, options.guesses, options.opener, options.hard)
    resolved = resolve(entry.player)
    model = resolved if isinstance(resolved, Model) else None
    player = load_player(resolved, entry.game, options.mask if model else None, options.device)
    name = str(source) if isinstance(source, str | os.PathLike) else player.conditions.player
    trained = source in BUNDLED_MODELS and player.game.answers == load_answers()
    evaluation = evaluate_player(player, entry.opener)
    return Subject(name, Performance(player.game, evaluation, model, entry.opener, trained))


def _run_subject(folder: RunFolder, options: PlayOptions) -> Subject:
    if not holds_run(folder.path):
        raise InputError(f"{folder.path} holds no run: it has no {folder.metrics.name}")
    run, performance = _whole_run(folder), None
    if folder.best.exists():
        performance = _player_subject(folder.path, options).performance
        assert performance
        assert performance.model
        trained = folder.answers.exists() and set(performance.game.answers) == set(run.answers)
        is_own = options.opener is None and performance.game.mask == performance.model.mask
        performance = replace(performance, is_training_score=trained, has_own_rules=is_own)
    return Subject(str(folder.path), performance, (run,))


def _cases(path: Path, prefix: str) -> Iterator[Subject]:
    for name, folders in read_cases(path):
        runs = tuple(_whole_run(RunFolder(folder)) for folder in folders if holds_run(folder))
        yield Subject(prefix + name, runs=runs, seeds=len(folders))


def _whole_run(folder: RunFolder) -> Run:
    reader = HistoryReader(folder.metrics)
    history = reader.read()
    if reader.damaged_line:
        place = f"{folder.metrics}, line {reader.damaged_line}"
        raise InputError(f"{place}: it is not a JSON object with a generation")
    return read_run(folder, history, load_answers(own_answers(folder)))
