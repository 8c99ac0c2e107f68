"""The files of a run."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from neurowordle.game.words import WordFile, load_words
from neurowordle.network.model import Model
from neurowordle.runs.checkpoint import Checkpoint
from neurowordle.runs.initialisation import Start
from neurowordle.runs.records import BEST, MOST_WINS
from neurowordle.runs.settings import RunSettings
from neurowordle.runs.task import Task
from neurowordle.system.errors import InputError
from neurowordle.system.formats import PARENTS, RUN
from neurowordle.system.locks import locked
from neurowordle.system.storage import (
    load_json,
    load_tensors,
    naming,
    save_json,
    save_tensors,
    write_atomically,
)

SWEEP_FILE = "sweep.json"  # a sweep's plan, above its runs' folders
ERROR_FILE = "error.txt"  # why a run of a sweep failed


class RunFolder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.settings = self.path / "settings.json"
        self.answers = self.path / "answers.txt"
        self.actions = self.path / "actions.txt"
        self.held_out = self.path / "held_out.txt"
        self.ancestor = self.path / "start.safetensors"
        self.parents = self.path / "parents.safetensors"
        self.best = self.model(BEST)
        self.metrics = self.path / "metrics.jsonl"
        self.checkpoint = self.path / "checkpoint.safetensors"
        self.elite_map = self.path / "map.json"
        self.recipe = self.path / "recipe.json"
        self.stages = self.path / "stages"

    def model(self, title: str) -> Path:
        return self.path / f"{title}.safetensors"

    def stage(self, number: int) -> "RunFolder":
        """Of a recipe, counted from 1."""
        return RunFolder(self.stages / str(number))

    def latest_stage(self) -> "RunFolder":
        """The last stage that has a network, or this folder if it has no stages."""
        number = 0
        while self.recipe.exists() and self.stage(number + 1).best.exists():
            number += 1
        return self.stage(number) if number else self

    def holds_run(self) -> bool:
        return self.settings.exists() or self.recipe.exists()

    def require_unused(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file, not a folder for a run")
        for file in (self.recipe, self.settings, self.best, self.metrics, self.checkpoint):
            if file.exists():
                resumable = ", or go on with --resume" if self.holds_run() else ""
                raise InputError(
                    f"{self.path} already holds a run ({file.name}); "
                    f"choose another folder{resumable}"
                )
        for file in (*self._start_files(), self.model(MOST_WINS), self.elite_map, self.stages):
            if file.exists():
                raise InputError(f"the run would overwrite {file}; choose another folder")

    def locked(self) -> AbstractContextManager[None]:
        """Makes the folder, and keeps other processes out of it."""
        return locked(self.path, "run")

    def save_settings(self, settings: RunSettings[Any]) -> None:
        save_json(self.settings, RUN, settings.as_json())

    def stored_settings(self) -> dict[str, Any]:
        if not self.settings.exists():
            raise InputError(f"{self.path} holds no run")
        return load_json(self.settings, RUN)

    def save_start(self, start: Start) -> None:
        """With its own words and ancestor, a run does not depend on files outside it."""
        task = start.task
        lists = {
            self.answers: task.answers,
            self.actions: task.actions,
            self.held_out: task.held_out,
        }
        for path, words in lists.items():
            if words:
                write_atomically(path, "".join(f"{word}\n" for word in words).encode())
        if start.parents is not None:
            save_tensors(self.parents, PARENTS, {"genomes": start.parents}, {})
        start.ancestor.save(self.ancestor)  # last, since it shows that the start is whole

    def load_task(self, settings: RunSettings[Any]) -> Task:
        answers, actions = _own_words(self.answers), _own_words(self.actions)
        held_out = _own_words(self.held_out) if settings.held_out else ()
        return Task.of_lists(settings, answers, actions, held_out)

    def load_start(self, settings: RunSettings[Any]) -> Start:
        tensors = load_tensors(self.parents, PARENTS)[0] if self.parents.exists() else {}
        return Start(self.load_task(settings), Model.load(self.ancestor), tensors.get("genomes"))

    def digest(self) -> str:
        files = (self.settings, *self._start_files())
        contents = (file.read_bytes() for file in files if file.exists())
        return hashlib.sha256(b"\0".join(contents)).hexdigest()

    def load_checkpoint(self) -> Checkpoint | None:
        if not self.checkpoint.exists():
            return None
        checkpoint = Checkpoint.load(self.checkpoint)
        if checkpoint.digest != self.digest():
            raise InputError(
                f"{self.checkpoint} belongs to other settings or words than those beside it; "
                "was a file of the run edited?"
            )
        return checkpoint

    def add_metrics(self, metrics: Mapping[str, object]) -> None:
        with naming(self.metrics), self.metrics.open("a") as file:
            file.write(json.dumps(metrics) + "\n")

    def save_checkpoint(self, checkpoint: Checkpoint) -> None:
        with naming(self.metrics), self.metrics.open("a") as file:
            os.fsync(file.fileno())  # the checkpoint counts on these lines, even after a power cut
        checkpoint.save(self.checkpoint)

    def keep_metrics(self, count: int) -> None:
        """Drops the lines that came after a checkpoint, since they will be made again."""
        lines = self.metrics.read_bytes().splitlines(keepends=True) if self.metrics.exists() else []
        write_atomically(self.metrics, b"".join(lines[:count]))

    def _start_files(self) -> tuple[Path, ...]:
        return self.answers, self.actions, self.held_out, self.ancestor, self.parents


def _own_words(path: Path) -> tuple[str, ...]:
    """A run's list has no header, even if its first word is GUESS."""
    return load_words(WordFile(path, column="all"), path.stem)
