"""The genetic algorithm: select, cross over, and mutate every weight, on one island or several.

Crossover cancels the harmful part of the parents' mutations; without it little is learned. Children
come in pairs, a family, with the same parents and opposite noise.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from neurowordle.evolution.algorithm import Fitness, Slots, mirrored_pairs
from neurowordle.evolution.mutation import Mutation
from neurowordle.evolution.selection import (
    Selection,
    checked,
    grid,
    tournament,
    truncation,
)
from neurowordle.evolution.settings import CrossoverName, SelectionName
from neurowordle.genome import Halves
from neurowordle.network.population import Population
from neurowordle.runs.randomness import Dice, Purpose
from neurowordle.system.storage import Tensors

NOBODY = -1


@dataclass(frozen=True)
class Params:
    """See `Settings`. The selection may also be a rule of your own."""

    population: int
    seed: int
    mutation: Mutation
    decay: float
    selection: SelectionName | Selection
    parent_share: float
    tournament_size: int
    grid_radius: int
    crossover: CrossoverName
    parents_per_child: int
    elites: int
    islands: int
    migrants: int
    migrate_every: int

    def parents(self, islands: int) -> int:
        """Of each island, under truncation."""
        return max(1, round(self.population // islands * self.parent_share))

    def rule(self, islands: int) -> Selection:
        if callable(self.selection):
            return checked(self.selection)
        if self.selection == "truncation":
            return truncation(self.parents(islands))
        return (
            grid(self.grid_radius) if self.selection == "grid" else tournament(self.tournament_size)
        )

    @property
    def kept(self) -> int:
        """The most genomes that outlive their generation."""
        if self.selection != "truncation":
            return self.population
        each = max(self.parents(self.islands), self.elites, self.migrants)
        return min(self.population, max(self.islands * each, self.parents(1)))

    @property
    def slots(self) -> int:
        return self.population + self.kept


@dataclass(frozen=True)
class State:
    """Slots, with a row for each island."""

    mates: Slots
    """[islands, families, parents of each]"""
    survivors: Slots
    """[islands, genomes]: who takes a child's place unchanged, or NOBODY."""
    fittest: Slots
    """[islands, 1]"""
    generation: int

    @property
    def tables(self) -> dict[str, Slots]:
        return {"mates": self.mates, "survivors": self.survivors, "fittest": self.fittest}


class GeneticAlgorithm:
    def __init__(self, population: Population, params: Params) -> None:
        self.population, self.params = population, params
        self._family, self._sign = mirrored_pairs(params.population)
        moves = params.mutation.strengths(0) > 0  # frozen parts don't decay
        self._decays = (params.decay * moves).astype(np.float32)
        self._rule = cache(params.rule)
        self._parents_each = 1 if params.crossover == "none" else params.parents_per_child
        # The GPU waits for `ask`, so what never changes is made once.
        self._shares = np.full(
            (params.population, self._parents_each), 1 / self._parents_each, "f4"
        )
        self._dice = Dice(params.seed, Purpose.MATING)

    def start(self, ancestor: Halves) -> State:
        """One ancestor stands in for all parents, so that the children are alike enough to mix."""
        self.population.write([0], ancestor[None])
        params = self.params
        islands, size = params.islands, params.population // params.islands
        return State(
            mates=np.zeros((islands, (size + 1) // 2, self._parents_each), np.int64),
            survivors=np.full((islands, size), NOBODY),
            fittest=np.zeros((islands, 1), np.int64),
            generation=0,
        )

    def ask(self, state: State, progress: float) -> Slots:
        params, mutation = self.params, self.params.mutation
        children = self._free_slots(state)[: params.population]
        self.population.breed(
            children,
            state.mates.reshape(-1, self._parents_each).take(self._family, axis=0),
            weights=self._shares,
            crossover="blend" if params.crossover == "none" else params.crossover,
            sigma=mutation.strengths(progress),
            tail_share=mutation.tail_share,
            decay=self._decays * (mutation.sigma(progress) / mutation.sigma_start),
            seed=params.seed,
            generation=state.generation,
            noise_streams=self._family,
            noise_scales=self._sign,
        )
        survivors = state.survivors.ravel()
        return np.where(survivors == NOBODY, children, survivors)

    def tell(self, state: State, children: Slots, fitness: Fitness, progress: float) -> State:
        params, islands = self.params, len(state.mates)
        rule, random = self._rule(islands), self._dice.at(state.generation)
        mates, fittest = state.mates.copy(), state.fittest.copy()
        members, scores = children.reshape(islands, -1), fitness.reshape(islands, -1)
        for island in range(islands):
            slots, score = members[island], scores[island]
            best = score.argmin()
            if score.max() == np.inf:
                if score[best] == np.inf:
                    continue  # none is finite, so the old parents try again
                slots = np.where(score < np.inf, slots, slots[best])
            mates[island] = slots.take(rule(score, mates.shape[1:], random))
            fittest[island] = slots[best]
        generation, survivors = state.generation + 1, state.survivors
        if params.elites or params.migrants:
            survivors = self._survivors(members, scores, generation)
        return State(mates, survivors, fittest, generation)

    def take_over(self, state: State, island: int) -> State:
        """One island's parents breed for the whole population, which is a single island after."""
        mates = np.tile(state.mates[island], (1, len(state.mates), 1))
        survivors = np.full((1, self.params.population), NOBODY)
        return replace(state, mates=mates, survivors=survivors, fittest=state.fittest[[island]])

    def leaders(self, state: State) -> Slots:
        """An island's centre is the mean of its parents, which carries less noise than any one."""
        centres = self._free_slots(state)[: len(state.mates)]
        for centre, mates in zip(centres, state.mates, strict=True):
            # In order of appearance: slots' numbers change on resuming, and the sum must not.
            parents, firsts, counts = np.unique(mates, return_index=True, return_counts=True)
            order = firsts.argsort()
            self.population.breed([centre], [parents[order]], weights=counts[order] / mates.size)
        return np.column_stack([centres, state.fittest])

    def save(self, state: State) -> Tensors:
        kept = np.flatnonzero(self._is_kept(state))
        renumbered = {
            name: np.where(slots == NOBODY, NOBODY, kept.searchsorted(slots))
            for name, slots in state.tables.items()
        }
        return {"genomes": self.population.read(kept), **renumbered}

    def restore(self, tensors: Tensors, generation: int) -> State:
        self.population.write(np.arange(len(tensors["genomes"])), tensors["genomes"])
        return State(tensors["mates"], tensors["survivors"], tensors["fittest"], generation)

    def _survivors(self, members: Slots, scores: Fitness, generation: int) -> Slots:
        """Elites keep their places. Migrants take those of the worst on the next island."""
        params, survivors = self.params, np.full(members.shape, NOBODY)
        ranking = scores.argsort(axis=1, kind="stable")
        ranked = np.take_along_axis(np.where(scores < np.inf, members, NOBODY), ranking, axis=1)
        np.put_along_axis(survivors, ranking[:, : params.elites], ranked[:, : params.elites], 1)
        if len(members) > 1 and generation % params.migrate_every == 0:
            migrants = np.roll(ranked[:, : params.migrants], 1, axis=0)
            np.put_along_axis(survivors, ranking[:, ::-1][:, : params.migrants], migrants, 1)
        return survivors

    def _is_kept(self, state: State) -> NDArray[np.bool_]:
        is_kept = np.zeros(self.population.size + 1, bool)  # the last is NOBODY
        for slots in state.tables.values():
            is_kept[slots] = True
        return is_kept[:-1]

    def _free_slots(self, state: State) -> Slots:
        return (~self._is_kept(state)).nonzero()[0]
