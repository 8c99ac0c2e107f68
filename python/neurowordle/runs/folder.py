"""The files of a run."""

import fcntl
import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from neurowordle.game.words import WordFile, load_words
from neurowordle.network.model import Model
from neurowordle.runs import initialisation
from neurowordle.runs.checkpoint import Checkpoint
from neurowordle.runs.settings import RunSettings
from neurowordle.runs.task import Task
from neurowordle.system.errors import InputError, require_choice
from neurowordle.system.storage import FORMAT_VERSION, check_format, naming, write_atomically

RUN_FORMAT = "neurowordle-run"


class RunFolder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.settings = self.path / "settings.json"
        self.answers = self.path / "answers.txt"
        self.actions = self.path / "actions.txt"
        self.held_out = self.path / "held_out.txt"
        self.ancestor = self.path / "start.safetensors"
        self.best = self.path / "best.safetensors"
        self.metrics = self.path / "metrics.jsonl"
        self.checkpoint = self.path / "checkpoint.safetensors"

    def require_unused(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file, not a folder for a run")
        for file in (self.settings, self.best, self.metrics, self.checkpoint):
            if file.exists():
                resumable = ", or go on with --resume" if file == self.settings else ""
                raise InputError(
                    f"{self.path} already holds a run ({file.name}); "
                    f"choose another folder{resumable}"
                )
        for file in (self.answers, self.actions, self.held_out, self.ancestor):
            if file.exists():
                raise InputError(f"the run would overwrite {file}; choose another folder")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Makes the folder, and keeps other processes out of it."""
        self.path.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.path, os.O_RDONLY)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"another run is going on in {self.path}") from None
            yield
        finally:
            os.close(descriptor)

    def save_settings(self, settings: RunSettings) -> None:
        stored = {"format": RUN_FORMAT, "version": FORMAT_VERSION, **settings.as_json()}
        write_atomically(self.settings, f"{json.dumps(stored, indent=2)}\n".encode())

    def load_settings(self, kinds: Mapping[str, type[RunSettings]]) -> RunSettings:
        try:
            stored = {**json.loads(self.settings.read_bytes())}
            check_format(self.settings, "run", stored)
            require_choice(f"in {self.settings}, the algorithm", stored.get("algorithm"), kinds)
            kind = kinds[stored["algorithm"]]
            return kind(**kind._formerly() | stored)
        except FileNotFoundError:
            raise InputError(f"{self.path} holds no run to resume") from None
        except (json.JSONDecodeError, UnicodeDecodeError, TypeError) as error:
            raise InputError(f"{self.settings} is damaged: {error}") from None

    def save_start(self, task: Task, ancestor: Model) -> None:
        """With its own words and ancestor, a run does not depend on files outside it."""
        lists = {
            self.answers: task.answers,
            self.actions: task.actions,
            self.held_out: task.held_out,
        }
        for path, words in lists.items():
            if words:
                write_atomically(path, "".join(f"{word}\n" for word in words).encode())
        ancestor.save(self.ancestor)

    def load_start(self, settings: RunSettings) -> tuple[Task, Model]:
        if not self.ancestor.exists() and not self.metrics.exists():  # it was cut off before that
            task = Task.of(settings)
            self.save_start(task, initialisation.ancestor(task, settings))
        answers, actions = _own_words(self.answers), _own_words(self.actions)
        held_out = _own_words(self.held_out) if settings.held_out else ()
        return Task(answers, actions, held_out), Model.load(self.ancestor)

    def digest(self) -> str:
        files = (self.settings, self.answers, self.actions, self.held_out, self.ancestor)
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

    def report(self, metrics: Mapping[str, object]) -> None:
        with naming(self.metrics), self.metrics.open("a") as file:
            file.write(json.dumps(metrics) + "\n")

    def save_checkpoint(self, checkpoint: Checkpoint) -> None:
        with naming(self.metrics), self.metrics.open("a") as file:
            os.fsync(file.fileno())  # the checkpoint counts on these lines, even after a power cut
        checkpoint.save(self.checkpoint)

    def keep_reports(self, count: int) -> None:
        """Drops the reports that came after a checkpoint, since they will be made again."""
        lines = self.metrics.read_bytes().splitlines(keepends=True) if self.metrics.exists() else []
        write_atomically(self.metrics, b"".join(lines[:count]))


def _own_words(path: Path) -> tuple[str, ...]:
    """A run's list has no header, even if its first word is GUESS."""
    return load_words(WordFile(path, column="all"), path.stem)
