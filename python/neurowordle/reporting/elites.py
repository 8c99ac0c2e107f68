"""The map of a MAP-Elites run: the best network of each kind, by two behaviours."""

import json
from pathlib import Path
from typing import NamedTuple

from neurowordle.system.errors import InputError

MOST_CELLS = 256  # along an axis


class Axis(NamedTuple):
    name: str
    meaning: str
    cells: int


class Elite(NamedTuple):
    fitness: float
    win_share: float
    opener: str


class EliteMap(NamedTuple):
    across: Axis
    up: Axis | None
    elites: dict[tuple[int, int], Elite]
    """By their cells. With more than two behaviours, the fittest behind each cell."""
    hidden_axes: int


def read_elite_map(path: Path) -> EliteMap | None:
    if not path.exists():
        return None
    try:
        stored = json.loads(path.read_bytes())
        axes = [
            Axis(str(axis["name"]), str(axis["meaning"]), min(int(axis["cells"]), MOST_CELLS))
            for axis in stored["axes"]
        ]
        elites: dict[tuple[int, int], Elite] = {}
        for item in stored["elites"]:
            across, up, *_ = *map(int, item["cell"]), 0
            elite = Elite(float(item["fitness"]), float(item["win_share"]), item["opener"] or "")
            if (across, up) not in elites or elite.fitness < elites[across, up].fitness:
                elites[across, up] = elite
        return EliteMap(axes[0], axes[1] if axes[1:] else None, elites, len(axes[2:]))
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise InputError(f"{path} is damaged: {error!r}") from None
