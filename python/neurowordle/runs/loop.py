"""A whole run: its budget, its reports and its folder."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Protocol

from neurowordle.network.model import Model
from neurowordle.players.evaluation import Evaluation
from neurowordle.runs.best import Best
from neurowordle.runs.checkpoint import Checkpoint
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.settings import RunSettings
from neurowordle.runs.task import Task
from neurowordle.system.device import Device
from neurowordle.system.signals import deferred_signals
from neurowordle.system.storage import Tensors

SECONDS_BETWEEN_CHECKPOINTS = 45.0


@dataclass(frozen=True)
class Progress:
    """Where a run stands after a generation."""

    fraction: float
    """Of the budget."""
    generation: int
    games: int
    seconds: float
    best: Evaluation
    """On the answers that it trains on."""
    held_out: Evaluation | None = None
    metrics: Mapping[str, Any] | None = None
    """After a generation that ended in a check: its line of `metrics.jsonl`."""

    @property
    def games_per_second(self) -> float:
        return self.games / self.seconds if self.seconds else 0.0


Observer = Callable[[Progress], object]


class Learner(Protocol):
    """What a run drives. It knows nothing of clocks or files."""

    task: Task
    device: Device
    games: int
    best: Best

    @property
    def settings(self) -> RunSettings: ...

    @property
    def generation(self) -> int: ...

    def step(self, progress: float) -> object:
        """One generation. The schedules follow `progress`, 0 to 1."""

    def report(self) -> dict[str, Any]:
        """Checks on every answer, keeps a new `best`, and returns the metrics of its own kind."""

    def save(self) -> tuple[dict[str, Any], Tensors]:
        """All that `restore` needs: values for JSON, and tensors."""

    def restore(self, values: dict[str, Any], tensors: Tensors) -> None: ...


class Run:
    def __init__(self, learner: Learner, folder: RunFolder) -> None:
        self.learner, self.folder, self.settings = learner, folder, learner.settings
        self.digest, self.seconds, self.reports = folder.digest(), 0.0, 0
        if checkpoint := folder.load_checkpoint():
            learner.restore(checkpoint.trainer, checkpoint.tensors)
            self.seconds, self.reports = checkpoint.seconds, checkpoint.reports
        self.saved_at = self.seconds

        # The best network on disk may be later than the checkpoint, and must not be lost.
        if folder.best.exists():
            self.kept = Best.of(Model.load(folder.best), learner.task, learner.device)
        else:
            self.kept = learner.best
            self.kept.model.save(folder.best)
        folder.keep_reports(self.reports)
        self._keep_best()

    def finish(self, on_progress: Observer | None) -> Evaluation:
        observe, origin = on_progress or (lambda _: None), perf_counter() - self.seconds
        with deferred_signals() as signals:
            observe(self._progress())
            while self._fraction() < 1 and not signals:
                self.learner.step(self._fraction())
                self.seconds, metrics = perf_counter() - origin, None
                if self._fraction() == 1 or self._is_due(self.settings.check_every):
                    metrics = self._check()
                    self._keep_best()
                    self.folder.report(metrics)
                    self.reports += 1
                if self._fraction() < 1 and self._needs_checkpoint():
                    self._save_checkpoint()
                observe(self._progress(metrics))
            self._save_checkpoint()
        return self.kept.evaluation

    def _fraction(self) -> float:
        settings = self.settings
        used = self.learner.generation if settings.generations else self.seconds
        return min(used / (settings.generations or settings.seconds or math.inf), 1.0)

    def _progress(self, metrics: Mapping[str, Any] | None = None) -> Progress:
        learner, kept = self.learner, self.kept
        counts = learner.generation, learner.games, self.seconds
        return Progress(self._fraction(), *counts, kept.evaluation, kept.held_out, metrics)

    def _check(self) -> dict[str, Any]:
        own = self.learner.report()
        best, held_out = self.learner.best.evaluation, self.learner.best.held_out
        metrics = {
            "generation": self.learner.generation,
            "games": self.learner.games,
            "seconds": round(self.seconds, 3),
            "wins": best.wins,
            "mean_guesses": best.mean_guesses,
        }
        if held_out:
            metrics["held_out_games"] = held_out.games
            metrics["held_out_wins"] = held_out.wins
            metrics["held_out_mean_guesses"] = held_out.mean_guesses
        return metrics | own

    def _keep_best(self) -> None:
        best = self.learner.best
        if best is not self.kept and best.strength >= self.kept.strength:
            best.model.save(self.folder.best)
            self.kept = best

    def _is_due(self, interval: int | None) -> bool:
        return interval is not None and self.learner.generation % interval == 0

    def _needs_checkpoint(self) -> bool:
        if self.settings.checkpoint_every is None:
            return self.seconds - self.saved_at >= SECONDS_BETWEEN_CHECKPOINTS
        return self._is_due(self.settings.checkpoint_every)

    def _save_checkpoint(self) -> None:
        saved = Checkpoint(self.digest, self.seconds, self.reports, *self.learner.save())
        self.folder.save_checkpoint(saved)
        self.saved_at = self.seconds
