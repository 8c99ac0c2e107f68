"""Timing the population evaluator."""

import statistics
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from neurowordle.game.conditions import Conditions
from neurowordle.game.spec import GameSpec, Mask, raised_mask
from neurowordle.game.words import WordSource, load_answers
from neurowordle.genome import segment_sigmas
from neurowordle.network.actions import warn_of_unplayable
from neurowordle.network.model import Model, ModelSource, as_model
from neurowordle.network.playing import network_conditions, require_finite
from neurowordle.network.population import Population
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice, as_device
from neurowordle.system.errors import InputError
from neurowordle.system.memory import Footprint, require_room

MUTATION = 0.02
DEFAULT_POPULATION = {"cuda": 512, "cpu": 64}
TIMED_SECONDS = 1.0
FEWEST_TIMINGS = 3


@dataclass(frozen=True)
class Benchmark:
    """What `bench` measured."""

    games_per_second: float
    device: str
    """`cpu` or `cuda`."""
    hardware: str
    population: int
    games: int
    """How many each genome played. `wins` and `boards` are means over the genomes."""
    wins: float
    boards: float
    conditions: Conditions

    def as_json(self) -> dict[str, Any]:
        figures = asdict(self)
        del figures["conditions"]
        return figures | self.conditions.as_json()


@checked
def bench(
    model: ModelSource,
    *,
    population: int | None = None,
    answers: WordSource = "original",
    mask: Mask | None = None,
    hard: bool = False,
    device: Device | DeviceChoice = "auto",
) -> Benchmark:
    """Times the evaluation, on every answer, of mutated copies of a model that share its tail."""
    model, device = as_model(model), as_device(device)
    game = GameSpec(load_answers(answers), mask=raised_mask(mask or model.mask, hard))
    size = DEFAULT_POPULATION[device.kind] if population is None else population
    copies = mutated_copies(model, size, game.answers, device)
    warn_of_unplayable(copies.answers, model.actions)
    run = partial(copies.evaluate, np.arange(size), mask=game.mask)
    results = run()  # also the warm-up
    require_finite(results, device)
    return Benchmark(
        games_per_second=size * len(copies.answers) / median_seconds(run),
        device=device.kind,
        hardware=str(device),
        population=size,
        games=len(copies.answers),
        wins=float(results.wins.mean()),
        boards=float(results.boards.mean()),
        conditions=network_conditions(model, game),
    )


def mutated_copies(
    model: Model, size: int, answers: tuple[str, ...], device: Device, shares_tail: bool = True
) -> Population:
    """Slots 0 to size - 1 hold copies with every layer mutated. The last holds the model."""
    if size < 1:
        raise InputError(f"the population must be at least 1, not {size}")
    actions, tail = model.actions, model.tail if shares_tail else None
    require_room(size, lambda n: Footprint(n + 1, len(actions), shares_tail, len(answers)), device)
    copies = Population(size + 1, answers, actions, shared_tail=tail, device=device)
    copies.write([size], [model.genome[: copies.genome_size]])
    sigma = segment_sigmas(MUTATION, MUTATION)
    copies.breed(np.arange(size), np.full((size, 1), size), sigma=sigma)
    return copies


def median_seconds(run: Callable[[], object]) -> float:
    timings: list[float] = []
    deadline = time.perf_counter() + TIMED_SECONDS
    while len(timings) < FEWEST_TIMINGS or time.perf_counter() < deadline:
        start = time.perf_counter()
        run()
        timings.append(time.perf_counter() - start)
    return statistics.median(timings)
