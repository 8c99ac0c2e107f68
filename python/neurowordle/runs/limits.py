"""What each setting may be."""

import math
import os
from typing import Any, Literal, get_args, get_origin

import numpy as np

from neurowordle._native import MAX_TURNS, parse_word
from neurowordle.game.words import load_words
from neurowordle.genome import LAYERS
from neurowordle.system.errors import InputError, require_choice

WORD_LISTS = ("answers", "guesses", "actions")
SPLIT_GUESSES = range(2, MAX_TURNS)

# The lowest and highest value of each number. Whole bounds ask for a whole number.
_RANGES: dict[str, tuple[float, float]] = {
    "seconds": (0.001, 1e9),
    "generations": (1, 10**12),
    "seed": (0, 2**64 - 1),
    "sample": (1, math.inf),
    "held_out": (0.0, 1.0),
    "curriculum": (1, math.inf),
    "curriculum_until": (0.0, 1.0),
    "population": (1, math.inf),
    "batch": (1, math.inf),
    "hard_answer_boost": (1.0, 1000.0),
    "shaping_start": (0.0, 1000.0),
    "shaping_end": (0.0, 1000.0),
    "opener_weight": (0.0, 1000.0),
    "split_weights": (0.0, 1000.0),
    "sigma_start": (1e-6, 100.0),
    "sigma_end": (1e-6, 100.0),
    "layer_sigmas": (0.0, 100.0),
    "decay": (0.0, 1.0),
    "tail_sigma": (0.0, 100.0),
    "tail_share": (0.0, 1.0),
    "parent_share": (0.0, 1.0),
    "tournament_size": (1, 1024),
    "grid_radius": (0, 16),
    "parents_per_child": (1, 1024),
    "elites": (0, math.inf),
    "islands": (1, 1024),
    "migrants": (0, math.inf),
    "migrate_every": (1, math.inf),
    "race_until": (0.0, 0.99),
    "race_for": (1, math.inf),
    "step": (0.0, 100.0),
    "betas": (0.0, 0.99999),
    "learning_rate": (1e-9, 1.0),
    "margin": (0.0, 10.0),
    "forced_openers": (0.0, 1.0),
    "forced_guesses": (0.0, 1.0),
    "temperature": (0.001, 100.0),
    "exploration": (0.0, 0.9),
    "loss_cost": (7.0, 1000.0),
    "check_every": (1, math.inf),
    "checkpoint_every": (1, math.inf),
}
_LENGTHS = {"layer_sigmas": len(LAYERS), "split_weights": len(SPLIT_GUESSES), "betas": 2}


def checked(name: str, value: Any, annotation: Any) -> Any:
    """The value in its plain form. Raises InputError, which names the setting, if it is bad."""
    if get_origin(annotation) is Literal:
        require_choice(name, value, get_args(annotation))
        return value
    if annotation is bool:
        if not isinstance(value, bool):
            raise InputError(f"{name} must be true or false, not {value!r}")
        return value
    if name in _LENGTHS:
        numbers = _listed(name, value, f"{_LENGTHS[name]} numbers", _LENGTHS[name])
        return tuple(float(_in_range(name, number)) for number in numbers)
    if name in _RANGES:
        return _in_range(name, value)
    if name == "opener":
        return _word(name, value)
    if name == "openers":
        return tuple(_word(name, word) for word in _listed(name, value, "words"))
    if isinstance(value, str | os.PathLike):
        return value
    if name in WORD_LISTS and np.iterable(value):
        return load_words(list(value), name)
    raise InputError(f"{name} must be a name or a path, not {value!r}")


def _listed(name: str, value: Any, what: str, length: int | None = None) -> list[Any]:
    items = list(value) if np.iterable(value) and not isinstance(value, str) else None
    if items is None or length not in (None, len(items)):
        raise InputError(f"{name} must be a list of {what}, not {value!r}")
    return items


def _word(name: str, value: Any) -> str:
    try:
        return parse_word(str(value))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _in_range(name: str, value: Any) -> float:
    lowest, highest = _RANGES[name]
    whole = isinstance(lowest, int)
    number: float = value.item() if isinstance(value, np.generic) else value
    if type(number) in ((int,) if whole else (int, float)) and lowest <= number <= highest:
        return number
    kind = "a whole number" if whole else "a number"
    limits = f"of at least {lowest}" if highest == math.inf else f"from {lowest} to {highest}"
    raise InputError(f"{name} must be {kind} {limits}, not {value!r}")
