"""All that a run needs to go on as if it had never stopped."""

import json
import zlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from neurowordle.system.errors import InputError
from neurowordle.system.formats import CHECKPOINT, Tensors
from neurowordle.system.storage import load_tensors, save_tensors


@dataclass(frozen=True)
class Checkpoint:
    digest: str
    """Of the settings and words that it belongs to."""
    seconds: float
    reports: int
    """How many lines of metrics there are so far."""
    trainer: dict[str, Any]
    """The values that the learner saved."""
    tensors: Tensors
    owes_check: bool = False
    """The run ended before it could make the check that was due."""

    def save(self, path: Path) -> None:
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        tensors, text = state.pop("tensors"), json.dumps(state)
        metadata = {"state": text, "checksum": _checksum(text, tensors)}
        save_tensors(path, CHECKPOINT, tensors, metadata)

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        tensors, metadata = load_tensors(path, CHECKPOINT)
        try:
            text = metadata["state"]
            if "checksum" in metadata and metadata["checksum"] != _checksum(text, tensors):
                raise ValueError("it does not match its checksum")
            return cls(**json.loads(text), tensors=tensors)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is damaged: {error}") from None


def _checksum(state: str, tensors: Tensors) -> str:
    """With damage caught here, a learner can trust what it is given to restore."""
    total = zlib.crc32(state.encode())
    for name in sorted(tensors):
        tensor = np.ascontiguousarray(tensors[name])
        total = zlib.crc32(f"{name} {tensor.dtype} {tensor.shape}".encode(), total)
        total = zlib.crc32(tensor.data, total)
    return f"{total:08x}"
