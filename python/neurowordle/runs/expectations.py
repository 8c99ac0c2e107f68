"""Holding the settings that are given on resuming against the run's own."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from neurowordle.runs.config import Kind, checked_each, with_hard_as_mask
from neurowordle.runs.declaration import declarations
from neurowordle.runs.settings import Resolved, as_plain
from neurowordle.runs.task import Task
from neurowordle.runs.values import Source, WordList
from neurowordle.system.errors import InputError, InputWarning, warn


def require_same(settings: Resolved, task: Task, expected: Mapping[str, Any]) -> None:
    """A run's words may also be named by another path."""
    kind, stored = type(settings), settings.as_json()
    wanted = plain_settings(kind, with_hard_as_mask(expected, settings.mask))
    if wanted.get("batch") and stored["batch"] == len(task.answers):  # a batch is cut to fit
        wanted["batch"] = min(wanted["batch"], stored["batch"])
    declared = declarations(kind)
    lists = {name: expected[name] for name in wanted if isinstance(declared[name].values, WordList)}
    differing = differences(kind, stored, wanted)
    if differing.keys() - lists.keys() or (differing and not _gives(task, settings, lists)):
        raise refusal(differing)
    files = [str(source) for name, source in lists.items() if _is_path(kind, name, source)]
    if files and not differing and not _gives(task, settings, {}):
        warn(
            f"the words in {' or '.join(files)} are not what they were when the run began; "
            "it keeps its own copy"
        )


def plain_settings(kind: Kind, given: Mapping[str, Any]) -> dict[str, Any]:
    """Each one checked by itself, and as JSON holds it."""
    plain: dict[str, Any] = as_plain(checked_each(kind, given))
    return plain


def differences(kind: Kind, stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> dict[str, str]:
    """For each wanted setting that is not as it was stored, a clause that says so."""
    clauses = {}
    for name, value in wanted.items():
        if (declared := declarations(kind).get(name)) and declared.changes_no_result:
            continue
        was: Any = stored.get(name)
        are_paths = _is_path(kind, name, was) and _is_path(kind, name, value)
        if was != value and not (are_paths and os.path.realpath(was) == os.path.realpath(value)):
            clauses[name] = f"{name} was {'unset' if was is None else repr(was)}, not {value!r}"
    return clauses


def refusal(differing: Mapping[str, str]) -> InputError:
    changed = "; ".join(differing.values())
    return InputError(f"a run resumes only with its own settings and budget: {changed}")


def taken_on_resuming(kind: Kind, expected: Mapping[str, Any]) -> dict[str, Any]:
    """A user's own objects, of which a run stores only the names, and what changes no result."""
    free = [name for name, declared in declarations(kind).items() if declared.changes_no_result]

    def is_code(value: Any) -> bool:
        return any(map(callable, value)) if isinstance(value, list | tuple) else callable(value)

    return {name: value for name, value in expected.items() if name in free or is_code(value)}


def _is_path(kind: Kind, name: str, value: Any) -> bool:
    declared = declarations(kind).get(name)
    return bool(declared and isinstance(declared.values, Source) and declared.values.is_path(value))


def _gives(task: Task, settings: Resolved, lists: Mapping[str, Any]) -> bool:
    """Whether the settings, with these lists, still give the task's words."""
    try:
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            return Task.of(replace(settings, **lists)).words == task.words
    except (InputError, OSError):
        return False
