"""What the suite times."""

from dataclasses import dataclass, replace
from typing import Literal

from neurowordle import Device
from neurowordle.network.benchmark import DEFAULT_POPULATION
from neurowordle.network.model import Mask

ALL_ANSWERS = 2315
BATCH = 256
POPULATIONS = (64, 512, 4096)


@dataclass(frozen=True)
class Case:
    work: Literal["evaluation", "generations"]
    population: int
    games: int
    """Of each genome."""
    actions: Literal["answers", "guesses"] = "answers"
    mask: Mask = "repeat"
    tail: Literal["shared", "own"] = "shared"
    threads: int | None = None
    """On the CPU. None is as many as the device has."""


def sections(device: Device) -> dict[str, list[Case]]:
    """Each section changes one thing at a time."""
    usual = DEFAULT_POPULATION[device.kind]
    evaluation = Case("evaluation", usual, ALL_ANSWERS)
    generations = Case("generations", usual, BATCH)
    batches = replace(evaluation, games=BATCH)
    cases = {
        "headline": [evaluation, replace(evaluation, actions="guesses"), generations],
        "evaluation": [
            *_variations(evaluation),
            *(replace(batches, population=size) for size in POPULATIONS),
            replace(batches, actions="guesses"),
        ],
        "generations": [*_variations(generations), replace(generations, games=ALL_ANSWERS)],
        "scaling": [
            *(replace(batches, population=usual * factor) for factor in (1, 10)),
            *(replace(evaluation, games=231 * factor) for factor in (1, 10)),
        ],
    }
    if device.kind == "cpu":
        counts = sorted({1, max(device.threads // 2, 1), device.threads})
        cases["threads"] = [replace(evaluation, population=32 * n, threads=n) for n in counts]
    return cases


def _variations(case: Case) -> list[Case]:
    return [
        *(replace(case, population=size) for size in POPULATIONS),
        replace(case, actions="guesses"),
        replace(case, mask="hard"),
        replace(case, mask="consistent"),
        replace(case, tail="own"),
    ]
