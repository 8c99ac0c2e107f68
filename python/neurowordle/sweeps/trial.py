"""One run of a sweep."""

import json
import shutil
import traceback
from pathlib import Path
from typing import NamedTuple

from neurowordle.runs import launch
from neurowordle.runs.config import Given, Kind
from neurowordle.runs.expectations import differences
from neurowordle.runs.folder import ERROR_FILE, RunFolder
from neurowordle.runs.loop import Observer, Progress
from neurowordle.runs.methods import Machines
from neurowordle.runs.settings import as_plain
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError
from neurowordle.system.storage import write_atomically

GIVEN, FINISHED = "given.json", "finished"  # beside the run's own files
STOPPED = "it was stopped before its end"


class Trial(NamedTuple):
    name: str
    path: Path
    kind: Kind
    settings: Given

    @property
    def is_finished(self) -> bool:
        return (self.path / FINISHED).exists()

    def require_own_folder(self) -> None:
        """A run that has made progress there must have had the same settings."""
        if not self._has_progress():
            return
        file = self.path / GIVEN
        was, now = json.loads(file.read_bytes()) if file.exists() else {}, as_plain(self.settings)
        if differing := differences(self.kind, was, dict.fromkeys(was) | now):
            raise InputError(
                f"{self.path} holds a run with other settings: {'; '.join(differing.values())}. "
                "Choose another folder for the sweep, or delete that run"
            )

    def run(self, device: Device, observer: Observer | None = None) -> str | None:
        """Returns why it did not finish, if it didn't."""
        fractions: list[float] = []
        callers_errors: list[Exception] = []

        def observe(progress: Progress) -> None:
            if not fractions:
                self._require_same_words()
            fractions[:] = [progress.fraction]
            try:
                if observer:
                    observer(progress)
            except Exception as error:
                callers_errors.append(error)
                raise

        self._make_ready()
        try:
            launch.start_or_go_on(self.path, self.kind, self.settings, Machines(device), observe)
        except Exception as error:
            if callers_errors:  # which ends the sweep
                raise
            write_atomically(
                self.path / ERROR_FILE, traceback.format_exc().encode(errors="replace")
            )
            lines = traceback.format_exception_only(error)
            return str(error) if isinstance(error, InputError) else " ".join("".join(lines).split())
        if fractions != [1]:  # by a signal, whose handler has returned
            return STOPPED
        (self.path / FINISHED).touch()
        return None

    def _has_progress(self) -> bool:
        """Until its first check a run can begin again, and little is lost."""
        metrics = RunFolder(self.path).metrics
        return metrics.exists() and metrics.stat().st_size > 0

    def _make_ready(self) -> None:
        """A run that failed before any progress begins again, since its input may be mended."""
        file, text = self.path / GIVEN, json.dumps(as_plain(self.settings))
        is_stale = file.exists() and (file.read_text() != text or (self.path / ERROR_FILE).exists())
        if is_stale and not self._has_progress():
            shutil.rmtree(self.path)
        self.path.mkdir(parents=True, exist_ok=True)
        (self.path / ERROR_FILE).unlink(missing_ok=True)
        write_atomically(file, text.encode())

    def _require_same_words(self) -> None:
        """As the other seeds of its case: a word file may have been rewritten since they ran."""
        finished = next(self.path.parent.glob(f"*/{FINISHED}"), None)
        if finished and _words_in(finished.parent) != _words_in(self.path):
            raise InputError(f"its words are not those of {finished.parent}; has a file changed?")


def _words_in(path: Path) -> list[set[str]]:
    top = RunFolder(path)
    folder = top.stage(1) if top.recipe.exists() else top
    files = folder.answers, folder.held_out, folder.actions
    return [set(file.read_text().split()) for file in files if file.exists()]
