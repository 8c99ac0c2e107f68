"""Settings from a TOML file."""

import os
import tomllib
from collections.abc import Collection, Iterable
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from neurowordle.evolution.settings import Settings
from neurowordle.game.words import BUNDLED_LISTS
from neurowordle.network.model import BUNDLED_MODELS
from neurowordle.players.loading import FUNCTION_REFERENCE
from neurowordle.players.solver import SOLVERS
from neurowordle.runs.settings import RunSettings
from neurowordle.system.errors import InputError

# The settings that may be a path, and the names that they take instead.
_NAMED = {
    "answers": BUNDLED_LISTS,
    "guesses": BUNDLED_LISTS,
    "actions": ("answers", "guesses", *BUNDLED_LISTS),
    "start_from": BUNDLED_MODELS,
    "teacher": (*BUNDLED_MODELS, *SOLVERS),
}


def read_config(
    source: str | os.PathLike[str], kind: type[RunSettings] = Settings, others: Collection[str] = ()
) -> dict[str, Any]:
    """Keywords for a kind of settings, and any keys `others`. Paths start at the file's folder."""
    path = Path(source)
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
        values = {_name_of(key): value for key, value in table.items()}
        if len(values) < len(table):
            raise InputError("a setting is given twice, in two spellings")
        require_known(values, kind, others)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text, as TOML must be") from None
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None
    for name, value in values.items():
        if _is_path(name, value):
            values[name] = path.parent / value
    return values


def require_known(
    names: Iterable[str], kind: type[RunSettings], others: Collection[str] = ()
) -> None:
    known = (*(field.name for field in fields(kind)), *others)
    for name in names:
        if name not in known:
            hints = "".join(f"; did you mean {like}?" for like in get_close_matches(name, known, 1))
            method = "" if kind is Settings else f" of {kind.algorithm}"
            raise InputError(f"{name!r} is not a setting{method}{hints}")


def _is_path(name: str, value: Any) -> bool:
    if name not in _NAMED or not isinstance(value, str) or value in _NAMED[name]:
        return False
    return not (name == "teacher" and FUNCTION_REFERENCE.fullmatch(value))


def _name_of(key: str) -> str:
    """A setting may be spelt as its flag is."""
    return "start_from" if key == "from" else key.replace("-", "_")
