"""Showing long work as it goes: a bar on a terminal, and a line now and then in a log."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from neurowordle.cli.output import note, short_count, stderr
from neurowordle.game.spelling import capitals
from neurowordle.solvers import SearchProgress
from neurowordle.system.formatting import percent

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

    from neurowordle.runs.loop import Observer, Progress

SECONDS_BETWEEN_FRAMES = 0.25
SECONDS_BETWEEN_LINES = 5.0
QUICK_SEARCH_SECONDS = 1.0  # a search that ends sooner shows nothing


class _Display:
    def __init__(self) -> None:
        self.bar: Bar | None = None
        self.shown_at = -math.inf

    def is_due(self, seconds: float, fraction: float) -> bool:
        interval = SECONDS_BETWEEN_FRAMES if stderr.is_interactive else SECONDS_BETWEEN_LINES
        due = fraction == 1 or not self.shown_at <= seconds < self.shown_at + interval
        if due:
            self.shown_at = seconds
        return due

    def show(self, fraction: float, text: str) -> None:
        if not stderr.is_interactive:
            note(f"{fraction:4.0%} {text}")
            return
        self.bar = self.bar or _start_bar()
        self.bar.update(self.bar.task_ids[0], completed=fraction, description=text, refresh=True)

    def close(self) -> None:
        if self.bar:
            self.bar.stop()


@contextmanager
def shown_run() -> Iterator[Observer]:
    def observe(progress: Progress) -> None:
        if display.is_due(progress.seconds, progress.fraction):
            best = progress.best
            display.show(
                progress.fraction,
                f"gen {progress.generation:,}  wins {percent(best.wins / best.games)}  "
                f"mean {best.mean_guesses:.3f}  {short_count(progress.games_per_second)} games/s",
            )

    with closing(_Display()) as display:
        yield observe


@contextmanager
def shown_search() -> Iterator[Callable[[SearchProgress], None]]:
    def observe(progress: SearchProgress) -> None:
        seconds, done, count, opener, total = progress
        fraction = done / max(count, 1)
        if seconds >= QUICK_SEARCH_SECONDS and display.is_due(seconds, fraction):
            best = f"  best {capitals(opener)} {round(total, 1):,}" if opener and total else ""
            display.show(fraction, f"{done:,} of {count:,} openers  {seconds:.0f} s{best}")

    with closing(_Display()) as display:
        yield observe


def _start_bar() -> Bar:
    from rich import progress  # slow to import, and most commands never need it

    text = progress.TextColumn("{task.description}")
    columns = progress.BarColumn(12), progress.TaskProgressColumn(), text
    bar = progress.Progress(*columns, console=stderr, auto_refresh=False)
    bar.add_task("", total=1.0)
    bar.start()
    return bar
