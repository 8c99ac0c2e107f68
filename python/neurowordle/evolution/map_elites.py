"""MAP-Elites: a map of behaviours, in which each cell keeps the fittest genome that plays that way.

Children are bred from these elites as in the GA. A fitness holds for one batch only, so a part of
every generation is the elites that have waited longest. They play again, and compete for a cell
with their new fitness and behaviour.
"""

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurowordle.evolution.algorithm import NOBODY, Fitness, Grades, Room, Slots, free_slots
from neurowordle.evolution.behaviours import BEHAVIOURS, OPENER, PLACE, TRAITS, WIN_SHARE
from neurowordle.evolution.mutation import Breeder
from neurowordle.evolution.selection import best_first, tournament
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.genome import Halves
from neurowordle.network.population import Population
from neurowordle.players.network_player import word_of
from neurowordle.runs.randomness import Dice, Purpose
from neurowordle.system.formats import Tensors

REPLAYED_SHARE = 0.25  # of a generation, at most


def room(settings: ResolvedSettings) -> Room:
    return Room(slots=prod(settings.cells), saved=prod(settings.cells))


@dataclass(frozen=True)
class State:
    """A row for each elite. At first the rows are the founders, which have no cell or fitness."""

    slots: Slots
    cells: NDArray[np.int64]
    fitness: Fitness
    traits: NDArray[np.float64]
    played_in: NDArray[np.int64]
    """The generation in which it last played."""
    generation: int


class MapElites:
    def __init__(self, population: Population, settings: ResolvedSettings) -> None:
        self.population, self.settings = population, settings
        self._breeder = Breeder(population, settings)
        self._select = tournament(settings.tournament_size)
        self._dice = Dice(settings.seed, Purpose.MATING)

    def start(self, parents: Halves) -> State:
        slots = np.arange(min(len(parents), prod(self.settings.cells)))
        self.population.write(slots, parents[slots])
        unknown = np.full(len(slots), NOBODY)
        traits = np.zeros((len(slots), TRAITS))
        return State(slots, unknown, np.full(len(slots), np.inf), traits, unknown, generation=0)

    def ask(self, state: State, progress: float) -> Slots:
        replayed = state.slots[self._replayed(state)]
        count = self.settings.population - len(replayed)
        children = free_slots(self.population, state.slots)[:count]
        shape = (count + 1) // 2, self._breeder.parents_each
        mates = np.asarray(self._select(state.fitness, shape, self._dice.at(state.generation)))
        self._breeder.breed(children, state.slots[mates], state.generation, progress)
        return np.concatenate([children, replayed])

    def tell(self, state: State, children: Slots, grades: Grades, progress: float) -> State:
        assert grades.traits is not None
        rested = np.setdiff1d(np.arange(len(state.slots)), self._replayed(state))
        newcomers = State(
            children,
            self._cells_of(grades.traits),
            grades.fitness,
            grades.traits,
            np.full(len(children), state.generation),
            state.generation,
        )
        columns = {
            name: np.concatenate([column[rested], _columns(newcomers)[name]])
            for name, column in _columns(state).items()
        }
        by_fitness = best_first(columns["fitness"], len(columns["fitness"]))
        by_fitness = by_fitness[columns["fitness"][by_fitness] < np.inf]
        if not by_fitness.size:  # none is finite, so the old elites try again
            return State(**_columns(state), generation=state.generation + 1)
        elites = by_fitness[np.unique(columns["cells"][by_fitness], return_index=True)[1]]
        kept = {name: column[elites] for name, column in columns.items()}
        return State(**kept, generation=state.generation + 1)

    def leaders(self, state: State) -> Slots:
        """The centre is the mean of the fittest few elites."""
        fittest = state.slots[best_first(state.fitness, self.settings.parents_per_child)]
        centre = free_slots(self.population, state.slots)[0]
        self.population.breed([centre], [fittest])
        return np.array([[centre, fittest[0]]])

    def metrics(self, state: State, progress: float) -> dict[str, Any]:
        settings, placed = self.settings, np.flatnonzero(state.cells != NOBODY)
        names = settings.as_json()["behaviours"]
        meanings = [BEHAVIOURS[name].meaning if name in BEHAVIOURS else name for name in names]
        axes = zip(names, meanings, settings.cells, strict=True)
        elites = [
            {
                "cell": list(divmod(int(state.cells[row]), settings.cells[1])),
                "fitness": float(state.fitness[row]),
                "win_share": float(state.traits[row, WIN_SHARE]),
                "opener": word_of(int(state.traits[row, OPENER]), self.population, settings.opener),
            }
            for row in placed
        ]
        return {
            "sigma": self._breeder.mutation.sigma(progress),
            "cells": len(placed),
            "coverage": len(placed) / prod(settings.cells),
            "map": {
                "axes": [
                    dict(zip(("name", "meaning", "cells"), axis, strict=True)) for axis in axes
                ],
                "elites": elites,
            },
        }

    def save(self, state: State) -> Tensors:
        columns = _columns(state)
        return {"genomes": self.population.read(columns.pop("slots")), **columns}

    def restore(self, tensors: Tensors, generation: int) -> State:
        slots = np.arange(len(tensors["genomes"]))
        self.population.write(slots, tensors["genomes"])
        columns = {name: tensors[name] for name in ("cells", "fitness", "traits", "played_in")}
        return State(slots, **columns, generation=generation)

    def _replayed(self, state: State) -> NDArray[np.int64]:
        """The rows of the elites that play in the coming generation."""
        waiting = state.played_in.argsort(kind="stable")
        most = int(REPLAYED_SHARE * self.settings.population)
        return np.extract(state.cells[waiting] != NOBODY, waiting)[:most]

    def _cells_of(self, traits: NDArray[np.float64]) -> NDArray[np.int64]:
        sizes = np.array(self.settings.cells)
        places = np.minimum(traits[:, PLACE] * sizes, sizes - 1).astype(np.int64)
        return np.asarray(places[:, 0] * sizes[1] + places[:, 1])


def _columns(state: State) -> dict[str, Any]:
    return {name: column for name, column in vars(state).items() if name != "generation"}
