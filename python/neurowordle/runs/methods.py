"""The methods that a run can learn by."""

import pkgutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from neurowordle.runs.config import Kind, require_known
from neurowordle.runs.declaration import declarations
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.initialisation import Start
from neurowordle.runs.loop import Learner
from neurowordle.runs.settings import RunSettings
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError

# The methods are built on this package, so it knows them only by name.
_BY_GRADIENTS = {
    "imitate": "neurowordle.training.launch:IMITATION",
    "reinforce": "neurowordle.training.launch:REINFORCEMENT",
}
_BY_EVOLUTION = "neurowordle.evolution.launch:EVOLUTION"


class Machines(NamedTuple):
    """Where a run does its work. Ray and its workers change no result."""

    device: Device
    ray: str | None = None
    workers: int | None = None


class Method(NamedTuple):
    command: str
    settings: Kind
    learning: Callable[[Any, Start, Machines], AbstractContextManager[Learner]]
    """Gets the resolved settings. The learner is good for the block."""


def method_for(algorithm: object) -> Method:
    method: Method = pkgutil.resolve_name(_BY_GRADIENTS.get(str(algorithm), _BY_EVOLUTION))
    return method


def load_settings(folder: RunFolder) -> RunSettings[Any]:
    """A setting that is newer than the run gets the value that the run had in effect."""
    stored = folder.stored_settings()
    kind = method_for(stored.get("algorithm")).settings
    former = {name: d.formerly for name, d in declarations(kind).items() if d.formerly is not None}
    try:
        require_known(stored, kind)
        return kind(**former | stored)
    except InputError as error:
        raise InputError(
            f"{folder.settings} is damaged, or is of a later release: {error}"
        ) from None
