"""The network that a run starts from: a random one, or a model moved onto the run's actions."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurowordle.genome import (
    LAYER_SCALES,
    LAYERS,
    TAIL_SCALE,
    TAIL_SIZE,
    TAIL_TENSOR,
    Halves,
    genome_size,
    tensor_views,
)
from neurowordle.network.model import Model
from neurowordle.runs.randomness import Purpose, generator
from neurowordle.runs.settings import Resolved, RunSettings
from neurowordle.runs.task import Task
from neurowordle.system.errors import InputError, first_few, warn

NEGLIGIBLE_VARIANCE = 1e-9
SMALL_TAIL_SCALE = 0.05
SAME_GAME_SHARE = 0.9  # of the shorter list of answers, that two lists must share


class Start(NamedTuple):
    """What a run begins with."""

    task: Task
    ancestor: Model
    parents: Halves | None = None
    """[genomes, genes]: an earlier run's population, which breeds in the ancestor's place."""


def ancestor(task: Task, settings: Resolved, model: Model | None) -> Model:
    """`model` on the run's actions, or a random network.

    Its `method` and `answers` are those of the whole run, with all the runs that led to it.
    """
    (first, later), actions, answers = settings._method(), task.actions, task.answers
    if model is None:
        genome, method = random_genome(actions, settings), first
    else:
        _check_words(model, task)
        _check_rules(model, settings)
        genome = np.concatenate([model.network, extended_tail(model, actions).ravel()])
        goes_on = model.method == first or model.method.endswith(f", then {later}")
        method = model.method if goes_on else f"{model.method}, then {later}"
        answers = tuple(dict.fromkeys([*answers, *model.metadata.get("answers", "").split()]))
    return Model(genome, actions, settings.mask, {"method": method, "answers": " ".join(answers)})


def _check_words(model: Model, task: Task) -> None:
    trained_on = set(model.metadata.get("answers", "").split())
    if seen := sorted(trained_on & set(task.held_out)):
        raise InputError(
            f"held_out would set aside answers that the model was trained on: {first_few(seen)}"
        )
    shared = len(trained_on & set(task.answers))
    if shared < SAME_GAME_SHARE * min(len(trained_on), len(task.answers)):
        warn(
            f"this is another game: the model was trained on only {shared:,} of its "
            f"{len(task.answers):,} answers. To keep the model's game, give --from its run's "
            "folder, or give that run's seed as --task-seed"
        )
    # A smaller game may do without some answers, but it needs the words that tell answers apart.
    if trained_on and (dropped := set(model.actions) - trained_on - set(task.actions)):
        warn(
            f"this run lacks {len(dropped):,} of the model's actions; "
            "give them, as with --actions guesses, to keep its play"
        )


def _check_rules(model: Model, settings: Resolved) -> None:
    if model.mask != settings.mask:
        warn(f"the model's mask is {model.mask}, but this run's is {settings.mask}")
    if (opener := model.metadata.get("opener")) and not settings._openers():
        warn(f"the model was made to open with {opener.upper()}; give that opener to keep its play")


def random_genome(actions: Sequence[str], settings: RunSettings[Any]) -> Halves:
    genome = np.zeros(genome_size(len(actions)), np.float16)
    tensors = tensor_views(genome)
    random = generator(settings.seed, Purpose.NETWORK)
    for layer, scale in zip(LAYERS, LAYER_SCALES, strict=True):
        weights = tensors[f"{layer.name}.weight"]
        weights[...] = random.normal(0, scale, weights.shape)
    tail = tensors[TAIL_TENSOR]
    if settings.tail == "positional":
        tail[...] = positional_tail(actions)
    else:
        spread = TAIL_SCALE if settings.tail == "random" else SMALL_TAIL_SCALE
        tail[...] = generator(settings.seed, Purpose.TAIL).normal(0, spread, tail.shape)
    return genome


def positional_tail(actions: Sequence[str]) -> Halves:
    """Where each word's letters stand, which the 26 fixed values can't tell.

    These are the main axes of the position-letter indicators, less what the fixed values and a
    constant explain. A short list may have fewer than 38 axes; the other columns are zero.
    """
    fixed, positions = _spelling(actions)
    # Products of whole numbers are exact, so these don't depend on how BLAS splits its sums.
    overlap, gram = fixed.T @ positions, fixed.T @ fixed
    fit = np.linalg.pinv(gram, NEGLIGIBLE_VARIANCE, hermitian=True) @ overlap
    covariance = (positions.T @ positions - overlap.T @ fit) / len(actions)

    variances, axes = np.linalg.eigh(covariance)
    # LAPACK's choice of signs varies with the processor. Any fixed, irregular direction settles it.
    axes *= np.sign(np.sin(np.arange(len(axes))) @ axes)
    main = np.flatnonzero(variances > NEGLIGIBLE_VARIANCE)[::-1][:TAIL_SIZE]
    tail = np.zeros((len(actions), TAIL_SIZE))
    tail[:, : len(main)] = (positions - fixed @ fit) @ (axes[:, main] / np.sqrt(variances[main]))
    return (TAIL_SCALE * tail).astype(np.float16)


def extended_tail(model: Model, actions: Sequence[str]) -> Halves:
    """A known word keeps its row. A new one gets what its spelling predicts from the known rows.

    A positional tail is linear in the spelling, so it is continued exactly.
    """
    known, wanted = np.hstack(_spelling(model.actions)), np.hstack(_spelling(actions))
    inverse = np.linalg.pinv(known.T @ known, NEGLIGIBLE_VARIANCE, hermitian=True)
    rows = dict(zip(actions, wanted @ (inverse @ (known.T @ model.tail)), strict=True))
    rows.update(zip(model.actions, model.tail, strict=True))
    return np.array([rows[word] for word in actions], np.float16)


def _spelling(words: Sequence[str]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The 26 fixed values with a constant, and the 130 position-letter indicators."""
    letters = np.array([list(word) for word in words])
    indicators = (letters[:, :, None] == np.array(list(ascii_lowercase))).astype(np.float64)
    counts = indicators.sum(axis=1)
    fixed = np.column_stack([np.where(counts > 0, counts, -1), np.ones(len(words))])
    return fixed, indicators.reshape(len(words), -1)
