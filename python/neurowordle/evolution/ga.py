"""The genetic algorithm: select, cross over, and mutate every weight, on one island or several.

Crossover cancels the harmful part of the parents' mutations; without it little is learned. Children
come in pairs, a family, with the same parents and opposite noise.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from neurowordle.evolution.algorithm import NOBODY, Fitness, Grades, Room, Slots, free_slots
from neurowordle.evolution.mutation import Breeder
from neurowordle.evolution.selection import (
    Selection,
    by_rank,
    checked,
    deal,
    grid,
    tournament,
    truncation,
)
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.genome import SEGMENT_STARTS, Halves
from neurowordle.network.population import Grading, Population
from neurowordle.runs.randomness import Dice, Purpose
from neurowordle.system.formats import Tensors


def room(settings: ResolvedSettings, own_rule: Selection | None, population: int) -> Room:
    """For the most genomes that can outlive their generation."""
    kept = population
    if settings.selection == "truncation" and not own_rule:
        parents = _parent_count(settings, population // settings.islands)
        on_islands = settings.islands * max(parents, settings.elites, settings.migrants)
        kept = min(population, max(on_islands, _parent_count(settings, population)))
    return Room(kept, kept)


def _parent_count(settings: ResolvedSettings, island_size: int) -> int:
    return max(1, round(island_size * settings.parent_share))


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
    def __init__(
        self, population: Population, settings: ResolvedSettings, own_rule: Selection | None
    ) -> None:
        self.population, self.settings, self._own_rule = population, settings, own_rule
        self._breeder = Breeder(population, settings)
        self._dice = Dice(settings.seed, Purpose.MATING)

    def start(self, parents: Halves) -> State:
        """A new run has one ancestor for all parents, which makes its children fit to mix."""
        islands, size = self.settings.islands, self.settings.population // self.settings.islands
        count = room(self.settings, self._own_rule, self.settings.population).slots
        if self.settings.unrelated:
            self._draw_founders(parents[0], count)
        else:
            count = min(count, len(parents))
            self.population.write(
                np.arange(count), parents[np.arange(count) * len(parents) // count]
            )
        shape = (size + 1) // 2, self._breeder.parents_each
        each = np.array_split(np.arange(max(count, islands)) % count, islands)
        mates = np.stack([np.resize(slots, shape) for slots in each])
        return State(mates, np.full((islands, size), NOBODY), mates[:, 0, :1].copy(), generation=0)

    def ask(self, state: State, progress: float) -> Slots:
        children = self._free_slots(state)[: self.settings.population]
        self._breeder.breed(children, state.mates, state.generation, progress)
        survivors = state.survivors.ravel()
        return np.where(survivors == NOBODY, children, survivors)

    def tell(self, state: State, children: Slots, grades: Grades, progress: float) -> State:
        settings, islands, fitness = self.settings, len(state.mates), grades.fitness
        rule, random = self._rule(len(children) // islands), self._dice.at(state.generation)
        mates, fittest = state.mates.copy(), state.fittest.copy()
        members, scores = children.reshape(islands, -1), fitness.reshape(islands, -1)
        for island in range(islands):
            slots, score = members[island], scores[island]
            best = score.argmin()
            if score[score.argmax()] == np.inf:
                if score[best] == np.inf:
                    continue  # none is finite, so the old parents try again
                slots = np.where(score < np.inf, slots, slots[best])
            mates[island] = slots.take(rule(score, mates.shape[1:], random))
            fittest[island] = slots[best]
        generation, survivors = state.generation + 1, state.survivors
        if settings.elites or settings.migrants:
            survivors = self._survivors(members, scores, generation)
        return State(mates, survivors, fittest, generation)

    def ask_ahead(
        self, state: State, children: Slots, grading: Grading, progress: float, following: float
    ) -> Slots:
        later = free_slots(self.population, children, *state.tables.values())[: len(children)]
        plan = self._breeder.plan(later, self._ranks(state), state.generation + 1, following)
        self.population._breed_by_rank(plan, grading._replace(islands=len(state.mates)))
        return later

    def confirms(self, state: State) -> bool:
        return self.population._is_ahead() and np.array_equal(
            self.population._ranking().take(self._ranks(state)), state.mates
        )

    def take_over(self, state: State, island: int) -> State:
        """One island's parents breed for the whole population, which is a single island after."""
        mates = np.tile(state.mates[island], (1, len(state.mates), 1))
        survivors = np.full((1, self.settings.population), NOBODY)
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

    def metrics(self, state: State, progress: float) -> dict[str, Any]:
        return {"sigma": self._breeder.mutation.sigma(progress)}

    def save(self, state: State) -> Tensors:
        kept = np.setdiff1d(np.arange(self.population.size), self._free_slots(state))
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
        settings, survivors = self.settings, np.full(members.shape, NOBODY)
        ranking = scores.argsort(axis=1, kind="stable")
        ranked = np.take_along_axis(np.where(scores < np.inf, members, NOBODY), ranking, axis=1)
        np.put_along_axis(survivors, ranking[:, : settings.elites], ranked[:, : settings.elites], 1)
        if len(members) > 1 and generation % settings.migrate_every == 0:
            migrants = np.roll(ranked[:, : settings.migrants], 1, axis=0)
            np.put_along_axis(survivors, ranking[:, ::-1][:, : settings.migrants], migrants, 1)
        return survivors

    def _rule(self, island_size: int) -> Selection:
        settings = self.settings
        if self._own_rule:
            return checked(self._own_rule)
        if settings.selection == "truncation":
            return truncation(_parent_count(settings, island_size))
        if settings.selection == "tournament":
            return tournament(settings.tournament_size)
        if settings.selection == "grid":
            return grid(settings.grid_radius)
        is_local = settings.selection == "grid-rank"
        return by_rank(settings.rank_exponent, settings.grid_radius if is_local else None)

    def _ranks(self, state: State) -> Slots:
        """Whom truncation takes for `mates`. An island's ranks follow those of the one before."""
        islands, families, each = state.mates.shape
        size = self.settings.population // islands
        ranks = deal(_parent_count(self.settings, size), (families, each))
        return np.asarray(ranks + size * np.arange(islands)[:, None, None])

    def _draw_founders(self, ancestor: Halves, count: int) -> None:
        """Fills the first slots with random genomes, with the ancestor's spread in each part."""
        self.population.write([count], ancestor[None])
        parts = np.split(ancestor.astype(np.float64), SEGMENT_STARTS[1:])
        self.population.breed(
            np.arange(count),
            np.full((count, 1), count),
            sigma=[part.std() if part.size else 0 for part in parts],
            decay=1,
            seed=self.settings.seed,
            generation=2**64 - 1,  # so that no generation has the same noise
        )

    def _free_slots(self, state: State) -> Slots:
        return free_slots(self.population, *state.tables.values())
