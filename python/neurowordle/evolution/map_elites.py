"""MAP-Elites: a map of behaviours, in which each cell keeps its elite, the fittest genome there.

Some children are bred from the elites. The others are bred, as in the GA, from the best of the last
generation, since blending needs many good parents that are alike and a map holds few.

A fitness holds for one batch only. So a part of every generation is the elites that have waited
longest: they play again, and compete for a cell with their new fitness and behaviour.
"""

from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurowordle.evolution.algorithm import Fitness, Grades, Room, Slots, free_slots
from neurowordle.evolution.behaviours import BEHAVIOURS, OPENER, PLACE, TRAITS, WIN_SHARE
from neurowordle.evolution.mutation import Breeder
from neurowordle.evolution.selection import best_first, tournament, truncation
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.genome import Halves
from neurowordle.network.population import Population
from neurowordle.players.network_player import word_of
from neurowordle.runs.randomness import Dice, Purpose
from neurowordle.system.formats import Tensors

# Shares of a generation.
MOST_REPLAYED, PARENT_SHARE = 0.125, 0.25


def room(settings: ResolvedSettings, population: int) -> Room:
    kept = prod(settings.cells) + _parent_count(population)
    return Room(kept, kept)


def _parent_count(children: int) -> int:
    return max(1, round(PARENT_SHARE * children))


class Elites(NamedTuple):
    """A row for each genome."""

    slots: Slots
    cells: NDArray[np.int64]
    fitness: Fitness
    traits: NDArray[np.float64]
    played_in: NDArray[np.int64]
    """The generation in which it last played."""

    def rows(self, rows: NDArray[np.int64]) -> "Elites":
        return Elites._make(column[rows] for column in self)

    def fittest_of_each_cell(self) -> "Elites":
        ranked = self.rows(self.fitness.argsort(kind="stable")[: (self.fitness < np.inf).sum()])
        return ranked.rows(np.unique(ranked.cells, return_index=True)[1])


class State(NamedTuple):
    elites: Elites
    parents: Slots
    """The best children of the last generation, best first."""
    generation: int


class MapElites:
    def __init__(self, population: Population, settings: ResolvedSettings) -> None:
        self.population, self.settings = population, settings
        self._breeder = Breeder(population, settings)
        self._dice = Dice(settings.seed, Purpose.MATING)

    def start(self, parents: Halves) -> State:
        slots = np.arange(min(len(parents), _parent_count(self.settings.population)))
        self.population.write(slots, parents[slots])
        none = slots[:0]
        return State(Elites(none, none, np.zeros(0), np.zeros((0, TRAITS)), none), slots, 0)

    def ask(self, state: State, progress: float) -> Slots:
        settings, (elites, parents, generation) = self.settings, state
        replayed = elites.slots[self._replayed(elites)]
        children = self._free_slots(state)[: settings.population - len(replayed)]
        families, each = (len(children) + 1) // 2, self._breeder.parents_each
        random = self._dice.at(generation)
        dealt = truncation(len(parents))(
            np.arange(len(parents), dtype=float), (families, each), random
        )
        mates = parents.take(np.asarray(dealt))
        if of_elites := round(settings.from_elites * families) * bool(elites.slots.size):
            winners = tournament(settings.tournament_size)(
                elites.fitness, (of_elites, each), random
            )
            mates[-of_elites:] = elites.slots.take(np.asarray(winners))
        self._breeder.breed(children, mates, generation, progress)
        return np.concatenate([children, replayed])

    def tell(self, state: State, children: Slots, grades: Grades, progress: float) -> State:
        (fitness, traits), replayed = grades, self._replayed(state.elites)
        assert traits is not None
        born = fitness[: len(children) - len(replayed)]
        if born.min() == np.inf:  # none is finite, so the old parents try again
            return state._replace(generation=state.generation + 1)
        best = best_first(born, min(_parent_count(len(born)), int((born < np.inf).sum())))
        now = np.full(len(children), state.generation)
        players = Elites(children, self._cells_of(traits), fitness, traits, now)
        rested = state.elites.rows(np.setdiff1d(np.arange(len(state.elites.slots)), replayed))
        rivals = Elites._make(map(np.concatenate, zip(rested, players, strict=True)))
        return State(rivals.fittest_of_each_cell(), children[best], state.generation + 1)

    def leaders(self, state: State) -> Slots:
        """The centre is the mean of the parents, and the best genome is the fittest elite."""
        centre, elites = self._free_slots(state)[0], state.elites
        self.population.breed([centre], [state.parents])
        fittest = elites.slots[elites.fitness.argmin()] if elites.slots.size else centre
        return np.array([[centre, fittest]])

    def metrics(self, state: State, progress: float) -> dict[str, Any]:
        settings, elites = self.settings, state.elites
        axes = [
            {
                "name": name,
                "meaning": BEHAVIOURS[name].meaning if name in BEHAVIOURS else name,
                "cells": cells,
            }
            for name, cells in zip(settings.as_json()["behaviours"], settings.cells, strict=True)
        ]
        described = [
            {
                "cell": list(divmod(int(cell), settings.cells[1])),
                "fitness": float(fitness),
                "win_share": float(traits[WIN_SHARE]),
                "opener": word_of(int(traits[OPENER]), self.population, settings.opener),
            }
            for cell, fitness, traits in zip(
                elites.cells, elites.fitness, elites.traits, strict=True
            )
        ]
        return {
            "sigma": self._breeder.mutation.sigma(progress),
            "cells": len(described),
            "coverage": len(described) / prod(settings.cells),
            "map": {"axes": axes, "elites": described},
        }

    def save(self, state: State) -> Tensors:
        """The elites are in the order of the map's file."""
        columns = state.elites._asdict()
        elites = self.population.read(columns.pop("slots")) if state.elites.slots.size else None
        genomes = self.population.read(state.parents)
        return {"genomes": genomes, "elites": genomes[:0] if elites is None else elites, **columns}

    def restore(self, tensors: Tensors, generation: int) -> State:
        genomes = np.concatenate([tensors["genomes"], tensors["elites"]])
        slots = np.arange(len(genomes))
        self.population.write(slots, genomes)
        parents, elites = np.split(slots, [len(tensors["genomes"])])
        columns = (tensors[name] for name in Elites._fields[1:])
        return State(Elites(elites, *columns), parents, generation)

    def _replayed(self, elites: Elites) -> NDArray[np.int64]:
        """The rows of those that play in the coming generation."""
        most = int(MOST_REPLAYED * self.settings.population)
        return elites.played_in.argsort(kind="stable")[:most]

    def _cells_of(self, traits: NDArray[np.float64]) -> NDArray[np.int64]:
        sizes = np.array(self.settings.cells)
        places = np.minimum(traits[:, PLACE] * sizes, sizes - 1).astype(np.int64)
        return np.asarray(places[:, 0] * sizes[1] + places[:, 1])

    def _free_slots(self, state: State) -> Slots:
        return free_slots(self.population, state.elites.slots, state.parents)
