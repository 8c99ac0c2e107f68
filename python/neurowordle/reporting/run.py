"""What a run's folder says of the run. Nothing here imports a run's code or changes its files."""

import fcntl
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open

from neurowordle.reporting.elites import EliteMap, read_elite_map
from neurowordle.reporting.history import Column, History, latest_history, ratio
from neurowordle.runs.evaluation import stored_settings
from neurowordle.runs.folder import ERROR_FILE, SWEEP_FILE, RunFolder
from neurowordle.system.errors import InputError

State = Literal["running", "finished", "stopped", "crashed", "failed", "unknown"]

LONGEST_ERROR = 600
ROUNDING = 0.001  # of the seconds in a line of metrics
BUDGETS = {"generations": "generation", "games": "games", "seconds": "seconds"}
"""Each setting that is a budget, with the metric that counts against it."""
METHODS = {
    "move-es": "move ES",
    "ga": "genetic algorithm",
    "es": "evolution strategies",
    "map-elites": "MAP-Elites",
    "imitate": "imitation",
    "reinforce": "reinforcement learning",
}


class Score(NamedTuple):
    wins: float
    games: float
    mean_guesses: float | None

    @property
    def share(self) -> float:
        return self.wins / self.games


class Case(NamedTuple):
    """One choice of settings in a sweep, with a folder for each seed."""

    name: str
    folders: list[Path]


@dataclass(frozen=True)
class Run:
    path: Path
    settings: Mapping[str, Any]
    history: History
    answers: tuple[str, ...]
    """Those that it trains on."""
    state: State
    fraction: float | None
    """The share of its budget that it has used, if it has a budget."""
    stages: int = 0
    error: str = ""
    elites: EliteMap | None = None

    @property
    def method(self) -> str:
        algorithm = str(self.settings.get("algorithm", "a loop of your own"))
        return METHODS.get(algorithm, algorithm)

    @property
    def is_by_gradients(self) -> bool:
        """Whether `train` made it. Such a run has one network, and no population."""
        return self.settings.get("algorithm") in ("imitate", "reinforce")

    @property
    def forced_opener(self) -> str:
        """Empty if the network chose its own. With an opener for each island, the leader's."""
        latest = str(self.history.openers[-1]) if len(self.history) else ""
        is_islands = latest in str(self.settings.get("openers")).lower()
        return str(self.settings.get("opener") or (latest if is_islands else ""))

    def shares_won(self, name: str) -> Column:
        """A metric that counts wins, as a share of the training answers, for each line."""
        answers = np.nan_to_num(self.history["stage_answers"], nan=len(self.answers))
        return ratio(self.history[name], answers)

    def score(self, kind: str = "") -> Score | None:
        """Of the best so far. `kind` is a metric's prefix: none, `held_out_` or `forced_`."""
        last = self.history.last
        wins = last(f"{kind}wins")
        games = last(f"{kind}games") if kind else last("stage_answers") or len(self.answers)
        return (
            None if wins is None or not games else Score(wins, games, last(f"{kind}mean_guesses"))
        )


def read_run(folder: RunFolder, history: History, answers: tuple[str, ...]) -> Run:
    settings, failure = stored_settings(folder), folder.path / ERROR_FILE
    stages = _stage_count(folder.recipe)
    fraction = _recipe_fraction(folder, stages) if stages else _fraction(settings, history)
    error = failure.read_text(errors="replace")[-LONGEST_ERROR:] if failure.exists() else ""
    state = _state(folder, fraction, bool(error))
    elites = read_elite_map(folder.elite_map)
    return Run(folder.path, settings, history, answers, state, fraction, stages, error, elites)


def holds_run(path: Path) -> bool:
    folder = RunFolder(path)
    return folder.holds_run() or any(
        map(Path.exists, (folder.metrics, folder.best, path / ERROR_FILE))
    )


def read_cases(path: Path) -> list[Case]:
    """Of the sweep in this folder. A seed that has not started has no folder yet."""
    file = path / SWEEP_FILE
    try:
        cases = [
            Case(str(case["name"]), [path / name for name in case["folders"]])
            for case in json.loads(file.read_bytes())["cases"]
        ]
        inside = path.resolve()
        strays = [f for case in cases for f in case.folders if inside not in f.resolve().parents]
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{file} is damaged: {error!r}") from None
    if strays:
        raise InputError(f"{file} names a folder that is outside the sweep")
    return cases


def is_in_use(path: Path) -> bool:
    """A run holds a lock on its folder while its process lives."""
    descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)  # otherwise the file system has no locks
    finally:
        os.close(descriptor)
    return False


def _state(folder: RunFolder, fraction: float | None, has_error: bool) -> State:
    if fraction == 1:
        return "finished"
    if is_in_use(folder.path):
        return "running"
    if has_error:
        return "failed"
    if fraction is None:
        return "unknown"
    return "stopped" if _is_saved(folder.latest_stage()) else "crashed"


def _is_saved(folder: RunFolder) -> bool:
    """Whether the checkpoint is as late as the last metrics, as it is after any orderly end."""
    try:
        with safe_open(folder.checkpoint, "np") as file:
            saved = float(json.loads(file.metadata()["state"])["seconds"])
    except (OSError, SafetensorError, ValueError, TypeError, KeyError):
        return False
    return saved + ROUNDING >= (latest_history(folder.metrics).last("seconds") or 0)


def _fraction(settings: Mapping[str, Any], history: History) -> float | None:
    for setting, column in BUDGETS.items():
        if isinstance(budget := settings.get(setting), int | float) and budget > 0:
            used = (history.last(column) or 0) + ROUNDING * (column == "seconds")
            return min(used / budget, 1)
    return None


def _stage_count(recipe: Path) -> int:
    try:
        return len(json.loads(recipe.read_bytes())["stages"]) if recipe.exists() else 0
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{recipe} is damaged: {error!r}") from None


def _recipe_fraction(folder: RunFolder, stages: int) -> float:
    """Each stage counts the same."""
    stage = folder.latest_stage()
    if stage is folder:
        return 0
    own = _fraction(stored_settings(stage), latest_history(stage.metrics)) or 0
    return min((int(stage.path.name) - 1 + own) / stages, 1)
