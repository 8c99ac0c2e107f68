"""The winner files of github.com/sam-bee/neuroevolutionary-wordle, whose network is ours.

`NAME.bin` is little-endian fp16 with no header: for each layer the weights, [outputs, inputs], then
the biases; and last the tail, [actions, 38]. `NAME.json` beside it names the actions.
"""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from neurowordle._native import MAX_WORDS
from neurowordle.genome import genome_size, tensor_views
from neurowordle.network.model import Model
from neurowordle.system.errors import InputError, warn
from neurowordle.system.storage import write_atomically

FORMAT_VERSION = 2
MOST_ACTIONS = 4739  # that the original's reader holds
LARGEST_DESCRIPTION = 100 * MAX_WORDS  # bytes
_OWN_KEY = "neurowordle"  # what a model has and a winner lacks; the original's reader skips it
_HALF = np.dtype("<f2")


def description_of(path: Path) -> Path:
    return path.with_suffix(".json")


def load_winner(path: Path) -> Model:
    if not path.is_file():
        raise InputError(f"there is no winner file at {path}")
    about = _read_description(description_of(path))
    actions = about["action_space_words"]
    size, expected = path.stat().st_size, _HALF.itemsize * genome_size(len(actions))
    if size != expected:
        fault = "is cut off, or belongs to" if size < expected else "belongs to"
        raise InputError(
            f"{path} has {size:,} bytes, and the {len(actions):,} actions of "
            f"{description_of(path).name} need {expected:,}: it {fault} another winner"
        )
    values, genome = np.frombuffer(path.read_bytes(), _HALF), np.empty(size // 2, np.float16)
    for view in tensor_views(genome).values():
        view[...], values = values[: view.size].reshape(view.shape), values[view.size :]
    own = about[_OWN_KEY] if isinstance(about.get(_OWN_KEY), dict) else {}
    metadata = {"method": str(own.get("method", "evolved (ga)"))}
    for ours, theirs in (("seed", "seed"), ("generation", "generation_index")):
        if theirs in about:
            metadata[ours] = str(about[theirs])
    try:
        return Model(genome, actions, own.get("mask", "repeat"), metadata)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def save_winner(model: Model, path: Path) -> None:
    description = description_of(path)
    if description.exists() and not _is_description(description):
        raise InputError(f"saving the winner as {path} would overwrite {description}")
    if len(model.actions) > MOST_ACTIONS:
        warn(
            f"the model has {len(model.actions):,} actions, "
            f"and the original's program reads at most {MOST_ACTIONS:,}"
        )
    if model.mask != "repeat":
        warn(f"the original's program plays with the mask repeat, not the model's {model.mask}")
    content = b"".join(tensor.astype(_HALF).tobytes() for tensor in model.tensors.values())
    about = {
        "format_version": FORMAT_VERSION,
        "timestamp_local": datetime.now().isoformat(timespec="seconds"),
        "generation_index": _count(model.metadata.get("generation")),
        "best_fitness": 0.0,  # of the original's own training, which the model has not had
        "best_index": 0,
        "best_slot_index": 0,
        "action_count": len(model.actions),
        "genome_byte_count": len(content),
        "seed": _count(model.metadata.get("seed")),
        "action_space_path": "",
        "action_space_words": [word.upper() for word in model.actions],
        _OWN_KEY: {"mask": model.mask, "method": model.method},
    }
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in about.items())
    write_atomically(path, content)
    write_atomically(description, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def _read_description(path: Path) -> dict[str, Any]:
    about = _read_object(path)
    for key in ("format_version", "action_count", "genome_byte_count", "action_space_words"):
        if key not in about:
            raise InputError(f"{path} does not describe a winner: it has no {key!r}")
    if about["format_version"] != FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {about['format_version']!r}; "
            f"only version {FORMAT_VERSION} can be read"
        )
    words = about["action_space_words"]
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise InputError(f"{path}: action_space_words is not a list of words")
    sizes = {"action_count": len(words), "genome_byte_count": 2 * genome_size(len(words))}
    for key, size in sizes.items():
        if about[key] != size:
            raise InputError(
                f"{path}: {key} is {about[key]!r}, and its {len(words):,} words need {size}"
            )
    return about


def _read_object(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"{path} is missing: a winner needs it beside its .bin, for its actions")
    if path.stat().st_size > LARGEST_DESCRIPTION:
        raise InputError(f"{path} is too large to describe a winner")
    try:
        return {**json.loads(path.read_bytes())}
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is cut off, or is not a JSON object ({error})") from None


def _is_description(path: Path) -> bool:
    try:
        return "genome_byte_count" in _read_object(path)
    except InputError:
        return False


def _count(text: str | None) -> int:
    """The original reads a seed as 32 bits without a sign. 0 stands for one that is unknown."""
    return int(text) if text and text.isdecimal() and len(text) < 11 and int(text) < 2**32 else 0
