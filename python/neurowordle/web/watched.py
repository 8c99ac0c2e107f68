"""One folder that the app shows. What was read from it is kept until its files change."""

import os
import stat
import threading
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import orjson

from neurowordle.game.spec import GameSpec
from neurowordle.game.words import BUNDLED_LISTS, load_answers, load_guesses
from neurowordle.network.model import Model
from neurowordle.players.evaluation import evaluate_player
from neurowordle.players.loading import load_player
from neurowordle.reporting.history import HistoryReader, latest_history
from neurowordle.reporting.portrait import SECONDS_FOR_OPTIMA, Portrait, portrait_of
from neurowordle.reporting.run import Case, Run, is_in_use, read_cases, read_run
from neurowordle.reporting.subjects import Performance
from neurowordle.runs.evaluation import own_answers
from neurowordle.runs.folder import ERROR_FILE, SWEEP_FILE, RunFolder
from neurowordle.system.device import select_device
from neurowordle.system.errors import InputError

DAMAGE = (ValueError, OSError, ArithmeticError, RuntimeError)
"""What reading a folder may raise. InputError is a ValueError; a loop of links, a RuntimeError."""

NAMES = RunFolder("")  # the names of a run's files
FILES_READ = {SWEEP_FILE, ERROR_FILE} | {
    getattr(NAMES, file).name
    for file in (
        "settings",
        "metrics",
        "answers",
        "held_out",
        "best",
        "checkpoint",
        "recipe",
        "elite_map",
    )
}
SHARE_OF_MACHINE = 0.0075  # the most that replaying a live run's network may take
LEAST_REST = 4.0  # seconds between replays: the browser pays for each one too

Stamps = dict[str, tuple[int, int]]
"""Each file's time of change and size."""


class Network(NamedTuple):
    model: Model
    game: GameSpec
    opener: str | None
    held_out: tuple[str, ...]


class Watched:
    def __init__(self, name: str, path: Path, roots: Sequence[Path], in_sweep: bool) -> None:
        self.name, self.path, self.in_sweep = name, path, in_sweep
        self._roots, self._folder = roots, RunFolder(path)
        self.reader = HistoryReader(self._folder.metrics, orjson.loads)
        self._runs: dict[bool, tuple[object, Run]] = {}
        self._portrait: Portrait | None = None
        self._portrait_stamp: object = None
        self._next_portrait = 0.0
        self._reading, self._playing = threading.Lock(), threading.Lock()

    @property
    def is_sweep(self) -> bool:
        return os.path.lexists(self.path / SWEEP_FILE)

    def stamps(self) -> Stamps:
        """Call it before any read: it refuses a file that is not a plain one inside the folders."""
        stamps = dict(self._stamps_in(self.path))
        if NAMES.recipe.name in stamps and (stage := self._folder.latest_stage()).path != self.path:
            stamps |= {f"stage's {name}": stamp for name, stamp in self._stamps_in(stage.path)}
        return stamps

    def version(self) -> object:
        """It changes whenever the run's page would."""
        return self.stamps(), is_in_use(self.path)

    def cases(self) -> list[Case]:
        self.stamps()
        return read_cases(self.path)

    def run(self) -> Run:
        with self._reading:
            return self._read(is_whole=True)

    def glance(self) -> Run:
        """The run with only its last line of metrics, which is quick however long it is."""
        return self._read(is_whole=False)

    def network(self) -> Network:
        """Its best network so far, in the run's own game."""
        run, folder = self.glance(), self._folder
        if not folder.best.exists():
            raise InputError(f"the run {self.name} has saved no network yet")
        model = Model.load(folder.best)
        # A file of guesses would lie outside the run, so the app doesn't open it.
        source = run.settings.get("guesses")
        legal = _bundled_guesses(source if source in BUNDLED_LISTS else "original")
        opener = model.metadata.get("opener") or None
        game = GameSpec(run.answers, (*legal, *model.actions))
        if opener:
            game = game.with_guesses(opener.split(","))
        held_out = load_answers(folder.held_out) if folder.held_out.exists() else ()
        return Network(model, game, opener, held_out)

    def portrait(self) -> Portrait:
        """While the run goes on it is redone only now and then, and has no optimum."""
        if self._portrait and self._playing.locked():
            return self._portrait
        with self._playing:
            stamp, run = self.stamps().get(self._folder.best.name), self.glance()
            is_running, old = run.state == "running", self._portrait
            is_current = stamp == self._portrait_stamp
            if old and is_running and (is_current or time.monotonic() < self._next_portrait):
                return old
            if old and is_current and old.was_searched:
                return old
            # The first answer is quick, and the next one brings the optimum.
            seconds = SECONDS_FOR_OPTIMA if old and is_current else 0
            started = time.thread_time()
            self._portrait, self._portrait_stamp = self._played(run, seconds), stamp
            rest = (time.thread_time() - started) / SHARE_OF_MACHINE / select_device("cpu").threads
            self._next_portrait = time.monotonic() + max(rest, LEAST_REST)
            return self._portrait

    def _played(self, run: Run, seconds: float) -> Portrait:
        model, game, opener, _ = self.network()
        device = select_device("cpu", None if seconds else 1)
        player = load_player(model, game, None, device)
        evaluation = evaluate_player(player, opener)
        is_own = self._folder.answers.exists()
        performance = Performance(player.game, evaluation, model, opener, is_own)
        return portrait_of(performance, run, device, seconds)

    def _read(self, is_whole: bool) -> Run:
        stamps, folder = self.stamps(), self._folder
        version = stamps, is_in_use(self.path)
        known, run = self._runs.get(is_whole, (None, None))
        if run is None or version != known:
            history = self.reader.read() if is_whole else latest_history(folder.metrics)
            run = read_run(folder, history, _answers(folder))
            self._runs[is_whole] = version, run
        return run

    def _stamps_in(self, path: Path) -> Iterator[tuple[str, tuple[int, int]]]:
        self._require_inside(path)
        with os.scandir(path) as listing:
            entries = [entry for entry in listing if entry.name in FILES_READ]
        for entry in entries:
            if entry.is_symlink():
                self._require_inside(Path(entry))
            if not stat.S_ISREG((status := entry.stat()).st_mode):
                raise InputError(f"its {entry.name} is not a plain file")
            yield entry.name, (status.st_mtime_ns, status.st_size)

    def _require_inside(self, path: Path) -> None:
        if not any(map(Path(os.path.realpath(path)).is_relative_to, self._roots)):
            raise InputError(f"the link {path.name} leads out of the folders being shown")


def _answers(folder: RunFolder) -> tuple[str, ...]:
    """Many runs share their answers, and a live run's never change, so each list is parsed once."""
    text = folder.answers.read_bytes() if folder.answers.exists() else None
    if text not in _answers_by_text:
        _answers_by_text[text] = load_answers(own_answers(folder))
    return _answers_by_text[text]


_answers_by_text: dict[bytes | None, tuple[str, ...]] = {}
_bundled_guesses = lru_cache(load_guesses)
