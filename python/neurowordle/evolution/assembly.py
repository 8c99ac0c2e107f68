"""From settings to an algorithm with a population that fits the device."""

from dataclasses import fields, replace
from typing import Any, TypeVar

from neurowordle.evolution import es, ga
from neurowordle.evolution.mutation import Mutation
from neurowordle.evolution.selection import Selection
from neurowordle.evolution.settings import Settings
from neurowordle.network.model import Model
from neurowordle.network.population import Population
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError
from neurowordle.system.memory import Footprint, require_room

COPIES_IN_CHECKPOINT = 3  # of each genome: the array, and two that safetensors makes

Params = TypeVar("Params", ga.Params, es.Params, Mutation)


def assemble(
    settings: Settings,
    answers: tuple[str, ...],
    ancestor: Model,
    device: Device,
    selection: Selection | None,
    kind: type[Population],
) -> ga.GeneticAlgorithm | es.EvolutionStrategy:
    shares_tail = settings.tail_sigma == 0

    def population_for(params: ga.Params | es.Params) -> Population:
        def footprint(size: int) -> Footprint:
            sized = replace(params, population=size)
            copies = COPIES_IN_CHECKPOINT * sized.kept
            return Footprint(sized.slots, len(ancestor.actions), shares_tail, len(answers), copies)

        require_room(params.population, footprint, device)
        tail = ancestor.tail if shares_tail else None
        return kind(params.slots, answers, ancestor.actions, shared_tail=tail, device=device)

    mutation = _pick(Mutation, settings)
    if settings.algorithm == "ga":
        rule = selection or settings.selection
        genetic = _pick(ga.Params, settings, mutation=mutation, selection=rule)
        return ga.GeneticAlgorithm(population_for(genetic), genetic)
    if selection:
        raise InputError("a selection rule is for ga, not for es")
    strategy = _pick(es.Params, settings, mutation=mutation)
    return es.EvolutionStrategy(population_for(strategy), strategy)


def _pick(kind: type[Params], settings: Settings, **others: Any) -> Params:
    values = vars(settings) | others
    return kind(**{field.name: values[field.name] for field in fields(kind)})
