"""Carrying out a recipe.

Each stage is a whole run in `stages/N`. The folder above them reads like one run: it has the
metrics of all the stages so far, and the other files of the latest.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from neurowordle.game.words import load_answers
from neurowordle.players.evaluation import Evaluation
from neurowordle.runs.config import Given, Kind, require_used
from neurowordle.runs.evaluation import own_answers
from neurowordle.runs.expectations import differences, plain_settings, refusal, taken_on_resuming
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.loop import Observer, Progress
from neurowordle.runs.methods import method_for
from neurowordle.runs.recipes import planned_stages, shares_of
from neurowordle.runs.records import MOST_WINS
from neurowordle.runs.settings import BUDGETS, as_plain
from neurowordle.system.formats import RECIPE
from neurowordle.system.storage import load_json, save_json, write_atomically

COUNTERS = ("generation", "games", "seconds")

StageRunner = Callable[[RunFolder, Kind, Given, Observer], Evaluation]
"""Starts a stage with these settings, or goes on with it."""


class StagedRun:
    def __init__(self, folder: RunFolder, kind: Kind, given: Given, stages: list[Given]) -> None:
        self.folder, self.kind, self.given, self.stages = folder, kind, given, stages

    @classmethod
    def new(cls, folder: RunFolder, kind: Kind, given: Mapping[str, Any]) -> "StagedRun":
        stages = planned_stages(kind, given)
        require_used(kind, given, stages, "stages")
        return cls(folder, kind, plain_settings(kind, given), stages)

    @classmethod
    def stored(cls, folder: RunFolder, expected: Mapping[str, Any]) -> "StagedRun":
        """It keeps to the stages that it stored, whatever has become of the recipe's file."""
        stored = load_json(folder.recipe, RECIPE)
        kind = method_for(stored["algorithm"]).settings
        wanted = plain_settings(kind, expected)
        own = {name: _of_whole_run(kind, name, stored["stages"]) for name in wanted}
        if differing := differences(kind, own | stored["given"], wanted):
            raise refusal(differing)
        stages = [stage | taken_on_resuming(kind, expected) for stage in stored["stages"]]
        return cls(folder, kind, stored["given"], stages)

    def save(self) -> None:
        stored = {"algorithm": self.kind.algorithm, "given": self.given, "stages": self.stages}
        save_json(self.folder.recipe, RECIPE, as_plain(stored))

    def finish(self, run_stage: StageRunner, on_progress: Observer | None) -> Evaluation:
        """A stage is known to be finished once the next has begun."""
        numbers = range(1, len(self.stages) + 1)
        begun = [number for number in numbers if self.folder.stage(number).holds_run()]
        for number in numbers[max(begun, default=1) - 1 :]:
            settings = self.stages[number - 1]
            if number > 1:
                settings = settings | {"start_from": self.folder.stage(number - 1).path}
            observer = _Mirror(self.folder, number, shares_of(self.stages), on_progress)
            best = run_stage(self.folder.stage(number), self.kind, settings, observer)
            if not observer.has_ended:  # a signal stopped it, and its handler has returned
                break
        return best


class _Mirror:
    """Shows one stage's progress as that of the whole run, and keeps the top folder up to date."""

    def __init__(
        self, top: RunFolder, number: int, shares: list[float], on_progress: Observer | None
    ) -> None:
        self.top, self.stage, self.number, self.on_progress = (
            top,
            top.stage(number),
            number,
            on_progress,
        )
        self.share, self.share_before = shares[number - 1], sum(shares[: number - 1])
        self.has_ended = False
        self.is_last = number == len(shares)
        self.before: dict[str, Any] | None = None
        """The counters when the stage began."""
        self.labels: dict[str, int] = {}
        """What each of the stage's lines of metrics gains in the top folder."""
        self.copied: dict[str, int] = {}
        """For each file that was copied up, when it had last changed."""

    def __call__(self, progress: Progress) -> None:
        metrics, self.has_ended = None, progress.fraction == 1
        if self.before is None:
            self.before, self.labels = self._rewrite_metrics(), self._labels_of(self.number)
            self._copy_files()
        elif progress.metrics:
            metrics = _in_whole_run(progress.metrics, self.before, self.labels)
            self.top.add_metrics(metrics)
            self._copy_files()
        if self.on_progress:
            is_all = self.is_last and self.has_ended
            fraction = 1.0 if is_all else self.share_before + self.share * progress.fraction
            counters = {name: self.before[name] + getattr(progress, name) for name in COUNTERS}
            self.on_progress(replace(progress, fraction=fraction, metrics=metrics, **counters))

    def _rewrite_metrics(self) -> dict[str, Any]:
        lines: list[dict[str, Any]] = []
        for number in range(1, self.number + 1):
            before = {name: lines[-1][name] if lines else 0 for name in COUNTERS}
            own = self.top.stage(number).metrics.read_text().splitlines()
            labels = self._labels_of(number)
            lines += [_in_whole_run(json.loads(line), before, labels) for line in own]
        write_atomically(self.top.metrics, "".join(f"{json.dumps(x)}\n" for x in lines).encode())
        return before

    def _labels_of(self, number: int) -> dict[str, int]:
        """Stages may play different answers, and the top folder lists only the latest's."""
        answers = load_answers(own_answers(self.top.stage(number)))
        return {"stage": number, "stage_answers": len(answers)}

    def _copy_files(self) -> None:
        stage = self.stage
        models = stage.best, stage.model(MOST_WINS)
        for file in (
            stage.answers,
            stage.actions,
            stage.held_out,
            stage.settings,
            *models,
            stage.elite_map,
        ):
            copy = self.top.path / file.name
            if not file.exists():
                copy.unlink(missing_ok=True)
            elif self.copied.get(file.name) != (version := _version_of(file)):
                write_atomically(copy, file.read_bytes())
                self.copied[file.name] = version


def _of_whole_run(kind: Kind, name: str, stages: list[Given]) -> Any:
    """A budget is the stages' sum. Another setting is the value that they share, or their list."""
    values = as_plain([stage.get(name, getattr(kind, name, None)) for stage in stages])
    if name in BUDGETS and all(values):
        return sum(values)
    return values[0] if name == "seed" or values.count(values[0]) == len(values) else values


def _version_of(file: Path) -> int:
    """Each save makes a new file and renames it, so two saves within a tick of the clock differ."""
    status = file.stat()
    return hash((status.st_mtime_ns, status.st_ino))


def _in_whole_run(
    metrics: Mapping[str, Any], before: Mapping[str, Any], labels: Mapping[str, int]
) -> dict[str, Any]:
    counters = {name: round(before[name] + metrics[name], 3) for name in COUNTERS}
    return {**metrics, **counters, **labels}
