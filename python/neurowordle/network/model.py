"""A network with the words that it plays, and its file."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from neurowordle._native import parse_word
from neurowordle.game.spec import MASKS
from neurowordle.game.spec import Mask as Mask
from neurowordle.game.words import DATA, load_words
from neurowordle.genome import NETWORK_SIZE, TAIL_TENSOR, Halves, genome_size, tensor_views
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError, first_few, require_choice
from neurowordle.system.formats import MODEL
from neurowordle.system.storage import load_tensors, save_tensors

BUNDLED_MODELS = ("champion", "generalist", "evolved", "evolved-wide", "distilled", "reinforced")


@checked
@dataclass(frozen=True, eq=False)
class Model:
    """A flat float16 genome, tail included; its actions in row order; and how it was made."""

    genome: Halves = field(repr=False)
    actions: Sequence[str] = field(repr=False)
    mask: Mask = "repeat"
    metadata: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        require_choice("the mask", self.mask, MASKS)
        object.__setattr__(self, "actions", _checked_actions(tuple(map(str, self.actions))))
        size = genome_size(len(self.actions))
        if self.genome.shape != (size,) or self.genome.dtype != np.float16:
            raise InputError(
                f"a genome for {len(self.actions)} actions is {size} float16 values, "
                f"not {self.genome.dtype} of shape {list(self.genome.shape)}"
            )
        for name, tensor in self.tensors.items():
            if not np.isfinite(tensor).all():
                raise InputError(f"{name} has weights that are not finite")

    @property
    def tensors(self) -> dict[str, Halves]:
        """The tensors of the model file, as views into the genome."""
        return tensor_views(self.genome)

    @property
    def network(self) -> Halves:
        """The genome without its tail."""
        return self.genome[:NETWORK_SIZE]

    @property
    def tail(self) -> Halves:
        return self.tensors[TAIL_TENSOR]

    @property
    def method(self) -> str:
        return self.metadata.get("method", "unknown")

    def save(self, path: str | os.PathLike[str]) -> None:
        metadata = {**self.metadata, "actions": " ".join(self.actions), "mask": self.mask}
        save_tensors(Path(path), MODEL, self.tensors, metadata)

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> "Model":
        """Opens a model file, or a bundled model by its name."""
        path = DATA / f"{source}.safetensors" if source in BUNDLED_MODELS else Path(source)
        if path.is_dir():
            raise InputError(f"{path} is a folder; the network of a run is its best.safetensors")
        tensors, metadata = load_tensors(path, MODEL)
        try:
            for key in ("actions", "mask"):
                if key not in metadata:
                    raise InputError(f"its metadata has no {key!r}")
            actions = _checked_actions(tuple(metadata.pop("actions").split()))
            mask: Mask = metadata.pop("mask")  # type: ignore[assignment]  # checked on creation
            return cls(_flatten(tensors, len(actions)), actions, mask, metadata)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


ModelSource = Model | str | os.PathLike[str]
"""A model, a model file's path, or a bundled model's name."""


def as_model(source: ModelSource) -> Model:
    return source if isinstance(source, Model) else Model.load(source)


@lru_cache(maxsize=4)  # a run makes a model of the same actions for each new best
def _checked_actions(words: tuple[str, ...]) -> tuple[str, ...]:
    actions = load_words(list(words), "actions")
    if len(actions) < len(words):
        repeated = [word for word, count in Counter(map(parse_word, words)).items() if count > 1]
        raise InputError(f"the actions repeat {first_few(repeated)}")
    return actions


def _flatten(tensors: Mapping[str, Halves], action_count: int) -> Halves:
    genome = np.empty(genome_size(action_count), np.float16)
    views = tensor_views(genome)
    if missing := sorted(views.keys() - tensors.keys()):
        raise InputError(f"it lacks the tensors {first_few(missing)}")
    if unknown := sorted(tensors.keys() - views.keys()):
        raise InputError(f"it has tensors that the network lacks: {first_few(unknown)}")
    for name, view in views.items():
        tensor = tensors[name]
        if tensor.shape != view.shape:
            raise InputError(f"{name} has shape {list(tensor.shape)}, not {list(view.shape)}")
        if tensor.dtype != np.float16:
            raise InputError(f"{name} is {tensor.dtype}, not float16")
        view[...] = tensor
    return genome
