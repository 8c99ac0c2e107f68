"""From settings to an algorithm with a population that fits the device."""

from collections.abc import Callable
from functools import partial
from typing import Any

from neurowordle.evolution import es, ga, map_elites, outside
from neurowordle.evolution.algorithm import Algorithm, Room
from neurowordle.evolution.gene_subset import GeneSubset
from neurowordle.evolution.selection import Selection
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.network.model import Model
from neurowordle.network.population import Population
from neurowordle.runs.task import Task
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError
from neurowordle.system.memory import Footprint, require_room

COPIES_IN_CHECKPOINT = 3  # of each genome: the array, and two that safetensors makes


def assemble(
    settings: ResolvedSettings,
    task: Task,
    ancestor: Model,
    device: Device,
    selection: Selection | None,
    population_type: type[Population],
    holds_two_generations: bool,
) -> Algorithm[Any]:
    def population_for(room: Callable[[int], Room], shares_tail: bool) -> Population:
        """`room` gets the number of children in a generation."""

        def footprint(size: int) -> Footprint:
            slots, copies = size + room(size).slots, COPIES_IN_CHECKPOINT * room(size).saved
            if holds_two_generations:
                slots += size + 1  # the next generation, and the centre that ES breeds it from
            return Footprint(slots, len(task.actions), shares_tail, len(task.answers), copies)

        size = settings.population
        require_room(size, footprint, device, settings._population_sizes(size))
        return population_type(
            footprint(size).slots,
            task.answers,
            task.actions,
            shared_tail=ancestor.tail if shares_tail else None,
            guesses=task.game.guesses,
            device=device,
        )

    shares_tail, name = settings.tail_sigma == 0, settings._choice("algorithm")
    if name == "ga":
        population = population_for(partial(ga.room, settings, selection), shares_tail)
        return ga.GeneticAlgorithm(population, settings, selection)
    if selection:
        raise InputError(f"a selection rule is for ga, not for {name}")
    if name == "es":
        return es.EvolutionStrategy(population_for(lambda _: es.ROOM, shares_tail), settings)
    if name == "map-elites":
        population = population_for(partial(map_elites.room, settings), shares_tail)
        return map_elites.MapElites(population, settings)
    shares_tail = not GeneSubset(ancestor.genome, settings.genes).has_tail
    return outside.OutsideAlgorithm(population_for(lambda _: outside.ROOM, shares_tail), settings)
