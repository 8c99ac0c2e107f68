"""A whole run: its budget, its checks and its folder."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Protocol, runtime_checkable

from neurowordle.network.model import Model
from neurowordle.notebook import draw
from neurowordle.players.evaluation import Evaluation
from neurowordle.runs.checkpoint import Checkpoint
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.random_starts import ForcedSample
from neurowordle.runs.records import BEST, Best, Records
from neurowordle.system.formats import Tensors
from neurowordle.system.signals import deferred_signals
from neurowordle.system.storage import write_atomically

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
    """The same network on the held-out answers, if the run has any."""
    metrics: Mapping[str, Any] | None = None
    """After a generation that ended in a check: its line of `metrics.jsonl`."""

    @property
    def games_per_second(self) -> float:
        return self.games / self.seconds if self.seconds else 0.0

    def _repr_html_(self) -> str:
        return draw("progress", self)


Observer = Callable[[Progress], object]


class Learner(Protocol):
    """What a run drives. It knows nothing of clocks or files."""

    records: Records
    games: int
    can_save: bool
    """False while a step has changed only a part of the state."""

    @property
    def generation(self) -> int: ...

    def step(self, progress: float) -> object:
        """One generation. The schedules follow `progress`, 0 to 1."""

    def report(self) -> dict[str, Any]:
        """Makes a check, which may set a record, and returns its method's own metrics.

        The key `map`, if there is one, goes into a file of its own.
        """

    def save(self) -> tuple[dict[str, Any], Tensors]:
        """All that `restore` needs: values for JSON, and tensors."""

    def restore(self, values: dict[str, Any], tensors: Tensors) -> None: ...


@runtime_checkable
class Foreseeing(Protocol):
    """A learner that may start a generation before the one before it has ended."""

    def step_ahead(self, progress: float, following: float | None) -> object:
        """As `step`. `following` is the progress expected of the next step, if that comes next."""


class Run:
    def __init__(self, learner: Learner, folder: RunFolder) -> None:
        self.learner, self.folder, self.settings = learner, folder, learner.records.settings
        self.digest, self.seconds, self.checks, self.owes_check = folder.digest(), 0.0, 0, False
        self.saved_step: tuple[int, int] | None = None
        """The generation and the checks of the latest checkpoint that was begun."""
        if checkpoint := folder.load_checkpoint():
            learner.restore(checkpoint.trainer, checkpoint.tensors)
            self.seconds, self.checks = checkpoint.seconds, checkpoint.reports
            self.owes_check, self.saved_step = checkpoint.owes_check, self._step()
        self.saved_seconds = self.seconds
        self._step_ahead = learner.step_ahead if isinstance(learner, Foreseeing) else None
        self._following: float | None = None
        self._latest_games = 0
        """Those of the latest generation."""

        # A network on disk may be later than the checkpoint, and must not be lost.
        records = learner.records
        self.on_disk = {
            title: Best(Model.load(folder.model(title)), records.task, records.device)
            for title in records.holders
            if folder.model(title).exists()
        }
        self._forced = ForcedSample(records.task, self.settings.task_seed, records.device)
        folder.keep_metrics(self.checks)
        self._save_records()

    def finish(self, on_progress: Observer | None) -> Evaluation:
        observe, origin = on_progress or (lambda _: None), perf_counter() - self.seconds
        with deferred_signals() as signals, self._checkpoint_at_any_end():
            observe(self._progress(self._check() if self.owes_check else None))
            while self._fraction() < 1 and not signals:
                self._advance(origin)
                metrics = self._check() if self.owes_check else None
                if self._needs_checkpoint():
                    self._save_checkpoint()
                observe(self._progress(metrics))
        return self.on_disk[BEST].evaluation

    def _advance(self, origin: float) -> None:
        learner = self.learner
        before, games = learner.generation, learner.games
        try:
            self._run_generation()
        finally:  # a step can fail after its generation has ended, in deciding a race
            if learner.generation > before:
                self.seconds = perf_counter() - origin
                self._latest_games = learner.games - games
                self.owes_check = self._fraction() == 1 or self._is_due(self.settings.check_every)

    def _run_generation(self) -> None:
        if not self._step_ahead:
            self.learner.step(self._fraction())
            return
        # A clock can't be foreseen, so a timed run's schedules lag it by one generation.
        lagging = self._following if self.settings.seconds else None
        expected = self._fraction(ahead=1)
        # A check would wait for the queued generation, and then discard it.
        ends_in_check = expected == 1 or self._is_due(self.settings.check_every, ahead=1)
        self._following = None if ends_in_check else expected
        self._step_ahead(self._fraction() if lagging is None else lagging, self._following)

    @contextmanager
    def _checkpoint_at_any_end(self) -> Iterator[None]:
        process = os.getpid()  # a child that a callback forked may unwind through here too
        try:
            yield
        except BaseException as ending:
            try:
                if self.learner.can_save and os.getpid() == process:
                    self._save_checkpoint()
            except Exception as error:  # the first error is the one that explains
                ending.add_note(f"No checkpoint could be written afterwards: {error}")
            raise
        self._save_checkpoint()

    def _fraction(self, ahead: int = 0) -> float:
        """Of the budget: now, or as expected so many generations from now."""
        settings, learner = self.settings, self.learner
        if settings.generations:
            return min((learner.generation + ahead) / settings.generations, 1.0)
        if settings.games:
            return min((learner.games + ahead * self._latest_games) / settings.games, 1.0)
        assert settings.seconds
        return min(self.seconds / settings.seconds, 1.0)

    def _progress(self, metrics: Mapping[str, Any] | None) -> Progress:
        best, counts = self.on_disk[BEST], (self.learner.generation, self.learner.games)
        fraction = self._fraction()
        return Progress(fraction, *counts, self.seconds, best.evaluation, best.held_out, metrics)

    def _check(self) -> dict[str, Any]:
        own = self.learner.report()
        self.owes_check = False
        self._save_records()
        if elite_map := own.pop("map", None):
            write_atomically(self.folder.elite_map, json.dumps(elite_map).encode())
        work = {"generation": self.learner.generation, "games": self.learner.games}
        best = self.learner.records.best
        metrics = work | {"seconds": round(self.seconds, 3)} | best.metrics
        metrics |= self._forced.metrics(best.model) | own
        self.folder.add_metrics(metrics)
        self.checks += 1
        return metrics

    def _save_records(self) -> None:
        for title, holder in self.learner.records.holders.items():
            saved = self.on_disk.get(title)
            if saved is None or (holder is not saved and holder.strength >= saved.strength):
                holder.model.save(self.folder.model(title))
                self.on_disk[title] = holder

    def _is_due(self, interval: int, ahead: int = 0) -> bool:
        return (self.learner.generation + ahead) % interval == 0

    def _needs_checkpoint(self) -> bool:
        if self.settings.checkpoint_every is None:
            return self.seconds - self.saved_seconds >= SECONDS_BETWEEN_CHECKPOINTS
        return self._is_due(self.settings.checkpoint_every)

    def _step(self) -> tuple[int, int]:
        return self.learner.generation, self.checks

    def _save_checkpoint(self) -> None:
        if self._step() != self.saved_step:
            self.saved_step, self.saved_seconds = self._step(), self.seconds
            state = self.learner.save()
            checkpoint = Checkpoint(self.digest, self.seconds, self.checks, *state, self.owes_check)
            self.folder.save_checkpoint(checkpoint)
