"""A game that grows: the first few answers and actions at first, and all of them in the end."""

from typing import NamedTuple

from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.runs import schedules
from neurowordle.runs.task import Task


class Size(NamedTuple):
    answers: int
    actions: int


def size_at(progress: float, settings: ResolvedSettings, task: Task) -> Size:
    """The task lists its answers first among the actions, so those in play can always be won."""
    whole = Size(len(task.answers), len(task.actions))
    if settings.curriculum is None or progress >= settings.curriculum_until:
        return whole
    first, growth = settings.curriculum, progress / settings.curriculum_until
    return Size(*(round(schedules.geometric(min(first, size), size, growth)) for size in whole))
