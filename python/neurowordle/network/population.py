"""Genomes that stay on a device, to be evaluated and bred there."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurowordle import _native
from neurowordle.game.board import opener_words
from neurowordle.game.words import WordSource
from neurowordle.genome import LAYERS, Halves, genome_size
from neurowordle.network.gpu_arrays import gpu_interface, locate
from neurowordle.network.model import Mask, Model
from neurowordle.network.results import ByTurn, Games, Results
from neurowordle.network.starts import StartReader, Starts
from neurowordle.network.stretches import Stretches
from neurowordle.system.arguments import checked, checked_after_failure
from neurowordle.system.device import Device, DeviceChoice, as_device
from neurowordle.system.errors import InputError
from neurowordle.system.memory import Footprint, require_room

__all__ = ["SEGMENTS", "Crossover", "Games", "Plan", "Population", "Results"]

Crossover = Literal["blend", "weight", "neuron", "layer", "rare"]

SEGMENTS = len(LAYERS) + 1


class Plan(NamedTuple):
    """The arguments of `Population.breed`, in full. The first five have a row for each child."""

    children: NDArray[np.int64]
    parents: NDArray[np.int64]
    weights: NDArray[np.float32]
    noise_streams: NDArray[np.int64]
    noise_scales: NDArray[np.float32]
    sigma: NDArray[np.float32]
    decay: NDArray[np.float32]
    seed: int
    generation: int
    crossover: Crossover
    tail_share: float
    weight_share: float

    def part(self, rows: NDArray[np.bool_]) -> "Plan":
        return self._replace(
            children=self.children[rows],
            parents=self.parents[rows],
            weights=self.weights[rows],
            noise_streams=self.noise_streams[rows],
            noise_scales=self.noise_scales[rows],
        )


class Grading(NamedTuple):
    """The weights of the graded fitness, for a device. It ranks each island by itself."""

    shaping_weight: float
    opener_weight: float
    split_weights: Sequence[float]
    islands: int = 1


class Population:
    """`size` numbered slots of genomes, all zeros at first.

    With a `shared_tail`, [actions, 38], a genome is the network alone. Otherwise each ends in a
    tail of its own. `guesses` are the words that a start board may hold, beside the answers and
    the actions. Every method releases the GIL.
    """

    @checked
    def __init__(
        self,
        size: int,
        answers: Sequence[str],
        actions: Sequence[str],
        *,
        shared_tail: ArrayLike | None = None,
        device: Device | DeviceChoice = "auto",
        guesses: WordSource = "original",
    ) -> None:
        self.size = size
        self.answers = tuple(answers)
        self.actions = tuple(actions)
        self._guesses = guesses
        self._meanwhile: Callable[[], object] | None = None
        """Work for the host while a GPU evaluates. It must not use the population."""
        self.shared_tail = None if shared_tail is None else _halves(shared_tail).copy()
        self.device = as_device(device)
        shares_tail = shared_tail is not None
        self.genome_size = genome_size(0 if shares_tail else len(self.actions))
        if size < 1:
            raise InputError(f"a population needs at least one genome, not {size}")
        require_room(size, lambda n: Footprint(n, len(self.actions), shares_tail), self.device)
        self._native = _native.Population(
            self.answers,
            self.actions,
            size,
            self.shared_tail,
            cuda=self.device.kind == "cuda",
            threads=self.device.threads,
            simd=self.device.name,
        )

    def write(self, slots: ArrayLike, genomes: ArrayLike) -> None:
        """Stores [slots, genome_size] values, rounded to float16.

        A float16 or float32 GPU array of PyTorch, JAX or CuPy is read where it lies.
        """
        slots = _integers(slots, "slots")
        if interface := gpu_interface(genomes):
            self._native.write_from_gpu(slots, *locate(interface, (slots.size, self.genome_size)))
        else:
            self._native.write(slots, _halves(genomes))

    def read(self, slots: ArrayLike) -> Halves:
        return self._native.read(_integers(slots, "slots"))

    def finite(self, slots: ArrayLike) -> NDArray[np.bool_]:
        """Whether all of each genome's weights are. Only such a genome can be a parent."""
        return self._native.finite(_integers(slots, "slots"))

    @checked
    def model(
        self, slot: int, mask: Mask = "repeat", metadata: Mapping[str, str] | None = None
    ) -> Model:
        """One genome, with its tail and the actions. The way back is its `genome` or `network`."""
        genome = self.read([slot])[0]
        if self.shared_tail is not None:
            genome = np.concatenate([genome, self.shared_tail.ravel()])
        return Model(genome, self.actions, mask, metadata or {})

    @checked_after_failure
    def breed(
        self,
        children: ArrayLike,
        parents: ArrayLike,
        *,
        weights: ArrayLike | None = None,
        sigma: ArrayLike = 0.0,
        decay: ArrayLike = 0.0,
        seed: int = 0,
        generation: int = 0,
        noise_streams: ArrayLike | None = None,
        noise_scales: ArrayLike = 1.0,
        crossover: Crossover = "blend",
        tail_share: float = 1.0,
        weight_share: float = 1.0,
    ) -> None:
        """Fills the slots `children` from the slots `parents`, [children, parents of each].

            child = (1 - decay) * sum(weights * parents) + noise_scale * sigma * noise

        `weights` default to the mean. `sigma` and `decay` are one value, or one for each of the
        five layers and the tail. The noise is standard normal, and depends only on `seed`,
        `generation` and the child's stream, by default its place in `children`. So a part of a
        plan, given its streams, builds the same children as the whole.

        The other crossovers ignore `weights`, and take each weight, neuron or layer whole from a
        parent drawn at random; `rare` takes nearly all from the first.

        Each row of the tail mutates with the chance `tail_share`. Each
        single weight, of the network or of such a row, mutates with the chance `weight_share`.
        """
        children, parents = _integers(children, "children"), _integers(parents, "parents")
        if not (0 <= seed < 2**64 and 0 <= generation < 2**64):
            raise InputError("the seed and the generation must be from 0 to 2**64 - 1")
        if weights is None:
            weights = children.size / max(parents.size, 1)
        if noise_streams is None:
            noise_streams = np.arange(children.size)
        plan = Plan(
            children,
            parents,
            _spread(weights, parents.shape, "weights"),
            _integers(noise_streams, "noise_streams"),
            _spread(noise_scales, children.shape, "noise_scales"),
            _spread(sigma, (SEGMENTS,), "sigma"),
            _spread(decay, (SEGMENTS,), "decay"),
            seed,
            generation,
            crossover,
            tail_share,
            weight_share,
        )
        self._carry_out(plan)

    def combine(self, slots: ArrayLike, weights: ArrayLike) -> NDArray[np.float32]:
        """The weighted sum of some genomes, in float32: a gradient estimate, for one."""
        slots = _integers(slots, "slots")
        return self._native.combine(slots, _spread(weights, slots.shape, "weights"))

    @checked_after_failure
    def evaluate(
        self,
        genomes: ArrayLike | None = None,
        answers: ArrayLike | None = None,
        *,
        mask: Mask = "repeat",
        opener: str | Sequence[str | None] | None = None,
        action_count: int | None = None,
        shaping: bool = False,
        keep_games: bool = False,
        starts: Starts | None = None,
        depth: int = _native.MAX_TURNS,
        own_turns: int = _native.MAX_TURNS,
        by_turn: bool = False,
    ) -> Results:
        """Plays the slots `genomes` against `answers`. Both default to all.

        `answers` are indices into `self.answers`: [games] for all genomes, or [genomes, games].
        Only the first `action_count` actions are played. A genome's result does not depend on the
        others.

        `starts` gives each game the rows that are already on its board. It is either integers,
        [games, rows] or [genomes, games, rows], which index `self.actions`, with -1 after a
        game's last row; or one board for each game, as words or as (guess, tiles) rows.

        `opener` forces the first guess, or with `"a,b"` the first several, of all genomes or of
        each. It applies to the games that start from the empty board, whatever the mask.

        A game stops once it has `depth` rows, or the network has chosen `own_turns` guesses. If
        it is not won by then, it counts as lost. `by_turn` fills `Results.by_turn`, and implies
        `shaping`.
        """
        stretches = None
        if isinstance(answers, Stretches) and starts is None:
            stretches, answers = (answers.firsts, answers.games), answers.answers
        games = np.arange(len(self.answers)) if answers is None else _integers(answers, "answers")
        rows, other_words = (None, []) if starts is None else self._start_reader.read(starts, games)
        figures, records, turn_figures = self._native.evaluate(
            np.arange(self.size) if genomes is None else _integers(genomes, "genomes"),
            games,
            _opener_rows(opener),
            len(self.actions) if action_count is None else action_count,
            mask,
            shaping or by_turn,
            keep_games,
            None if rows is None else _integers(rows, "starts"),
            other_words,
            _limit(depth, "depth"),
            _limit(own_turns, "own_turns"),
            by_turn,
            stretches,
            self._meanwhile,
        )
        return Results(
            **_columns(figures),
            games=Games(**_columns(records)) if keep_games else None,
            by_turn=None if turn_figures is None else ByTurn(**_columns(turn_figures)),
            has_shaping=bool(shaping or by_turn),
        )

    @cached_property
    def _start_reader(self) -> StartReader:
        return StartReader(self.answers, self.actions, self._guesses)

    def _carry_out(self, plan: Plan) -> None:
        self._native.breed(*plan)

    # The rest keep a GPU ahead of Python. Any other call that evaluates or changes genomes
    # drops the evaluations that are under way.

    def _start(
        self,
        genomes: NDArray[np.int64],
        answers: ArrayLike,
        openers: Sequence[str | None] | None,
        action_count: int,
        mask: Mask,
    ) -> None:
        """Queues whole games with shaping, behind at most one other evaluation."""
        stretches = None
        if isinstance(answers, Stretches):
            stretches, answers = (answers.firsts, answers.games), answers.answers
        games = _integers(answers, "answers")
        self._native.start(genomes, games, _opener_rows(openers), action_count, mask, stretches)

    def _finish(self) -> Results:
        """Waits for the earliest evaluation that is under way."""
        return Results(
            **_columns(self._native.finish()), games=None, by_turn=None, has_shaping=True
        )

    def _breed_by_rank(self, plan: Plan, grading: Grading) -> None:
        """The plan's parents are ranks, from 0, in the latest evaluation that is under way."""
        self._native.breed(*plan, grading)

    def _ranking(self) -> NDArray[np.int32]:
        """The slot that held each of those ranks."""
        return self._native.ranking()

    def _is_ahead(self) -> bool:
        """Whether an evaluation is under way, and waits for no step of AdamW to be confirmed."""
        return self._native.is_ahead()


def _columns(records: NDArray[np.void]) -> dict[str, NDArray[Any]]:
    return {name: records[name] for name in records.dtype.names or ()}


def _opener_rows(given: str | Sequence[str | None] | None) -> tuple[list[str | None], int]:
    """The openers' words, each padded with None to one width, and that width."""
    if given is None:
        return [], 1
    openers: list[str | None] = [given] if isinstance(given, str) else list(given)
    rows = {opener: opener_words(opener) for opener in set(openers) if opener is not None}
    if all(row == (opener,) for opener, row in rows.items()):
        return openers, 1
    width = max(map(len, rows.values()))
    padded = {
        opener: (*row, *[None] * width)[:width] for opener, row in [*rows.items(), (None, ())]
    }
    return [word for opener in openers for word in padded[opener]], width


def _limit(turns: int, name: str) -> int:
    if turns not in range(1, _native.MAX_TURNS + 1):
        raise InputError(f"{name} must be from 1 to {_native.MAX_TURNS}, not {turns!r}")
    return int(turns)


def _halves(values: ArrayLike) -> Halves:
    try:
        with np.errstate(over="ignore"):  # what overflows is marked as not finite
            return np.ascontiguousarray(values, np.float16)
    except ValueError as error:
        raise InputError(f"weights must be an array of numbers: {error}") from None


def _integers(values: ArrayLike, name: str) -> NDArray[np.int64]:
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        raise InputError(f"{name} must be integers, not {array.dtype}")
    return np.ascontiguousarray(array, np.int64)


def _spread(values: ArrayLike, shape: tuple[int, ...], name: str) -> NDArray[np.float32]:
    try:
        array = np.array(values, np.float32, order="C")
        return array if array.shape == shape else np.full(shape, array)
    except ValueError:
        raise InputError(f"{name} must be one number, or have shape {list(shape)}") from None
