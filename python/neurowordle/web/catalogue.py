"""Finding the runs and sweeps under the folders that the app was given.

A request names a run, and never a path. Only what a scan has found can be read.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from neurowordle.runs.folder import ERROR_FILE, SWEEP_FILE
from neurowordle.system.errors import InputError
from neurowordle.web.watched import NAMES, Watched

DEEPEST, MOST_FOLDERS = 6, 20_000
SECONDS_BETWEEN_SCANS = 0.5
REST_AFTER_SCAN = 30  # times its own length, so that a huge folder can't keep a core busy
SIGNS_OF_A_RUN = {NAMES.metrics.name, NAMES.best.name, NAMES.recipe.name, SWEEP_FILE}
SKIPPED = (".", "node_modules", "__pycache__")


class Catalogue:
    def __init__(self, folders: Sequence[Path]) -> None:
        self.roots = list(dict.fromkeys(folder.resolve() for folder in folders))
        self.skipped_links: list[str] = []
        """The names of links that lead out of the folders."""
        self._found: dict[str, Watched] = {}
        self._next_scan = 0.0
        self._lock = threading.Lock()

    def all(self) -> dict[str, Watched]:
        """By name. The runs of a sweep are among them."""
        with self._lock:
            if time.monotonic() >= self._next_scan:
                started = time.thread_time()
                self._scan()
                rest = REST_AFTER_SCAN * (time.thread_time() - started)
                self._next_scan = time.monotonic() + max(rest, SECONDS_BETWEEN_SCANS)
            return self._found

    def find(self, name: str) -> Watched:
        watched = self._found.get(name) or self.all().get(name)
        if watched is None or not watched.path.is_dir():
            raise InputError(
                f"there is no run named {name} in the folders being shown. It may have been moved "
                "or deleted, or may not have started yet"
            )
        return watched

    def _scan(self) -> None:
        found: dict[str, Watched] = {}
        links: list[str] = []
        seen: set[Path] = set()
        queue: deque[tuple[str, Path, int, bool]] = deque(
            (self._name_of(root), root, 0, False) for root in self.roots
        )
        while queue and len(seen) < MOST_FOLDERS:
            name, path, depth, in_sweep = queue.popleft()
            if path in seen:
                continue
            seen.add(path)
            entries = _entries(path)
            is_run = bool(SIGNS_OF_A_RUN & entries.keys()) or (in_sweep and ERROR_FILE in entries)
            if is_run:
                name = name.encode(errors="backslashreplace").decode()
                found[name] = self._found.get(name) or Watched(name, path, self.roots, in_sweep)
            for child, entry in entries.items() if depth < DEEPEST else ():
                if child.startswith(SKIPPED) or (is_run and child == NAMES.stages.name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    is_member = in_sweep or SWEEP_FILE in entries
                    queue.append((f"{name}/{child}", path / child, depth + 1, is_member))
                elif entry.is_symlink() and not is_run and self._leads_out(path / child):
                    links.append(f"{name}/{child}")
        self._found, self.skipped_links = found, links

    def _name_of(self, root: Path) -> str:
        """Its last part, or its whole path if another folder ends the same."""
        return (
            root.name if [other.name for other in self.roots].count(root.name) == 1 else str(root)
        )

    def _leads_out(self, link: Path) -> bool:
        target = Path(os.path.realpath(link))
        return os.path.isdir(target) and not any(map(target.is_relative_to, self.roots))  # noqa: PTH112


def _entries(path: Path) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(path) as entries:
            return {entry.name: entry for entry in entries}
    except OSError:  # it is gone, or is not ours to read
        return {}
