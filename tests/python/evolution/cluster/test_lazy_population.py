import numpy as np
import pytest
from numpy.testing import assert_array_equal

import neurowordle as nw
from neurowordle.evolution.cluster.lazy_population import LazyPopulation

SIZE = 8


@pytest.fixture
def twins(device, random_model):
    """A plain population and a lazy one, with the same genomes."""
    words, tail = random_model.actions, random_model.tail
    kinds = nw.Population, LazyPopulation
    pair = [kind(SIZE, words, words, shared_tail=tail, device=device) for kind in kinds]
    for population in pair:
        population.write(np.arange(SIZE), np.tile(random_model.network, (SIZE, 1)))
    return pair


def test_any_sequence_of_calls_gives_what_a_plain_population_gives(twins, random_model):
    random = np.random.default_rng(0)
    calls = [
        lambda population, slots: population.read(slots[:2]),
        lambda population, slots: population.combine(slots[:3], [1, -2, 3]),
        lambda population, slots: population.evaluate(slots[:2], shaping=True).log_rank,
        lambda population, slots: population.write(slots[:1], random_model.network[None]),
    ]
    for generation in range(60):
        slots = random.permutation(SIZE)
        parents = random.choice(slots[5:], (5, 2))
        for population in twins:
            population.breed(slots[:5], parents, sigma=0.01, generation=generation)
        for call in random.choice(calls, random.integers(3)):
            slots = random.permutation(SIZE)
            assert_array_equal(*(call(population, slots) for population in twins))
    assert_array_equal(*(population.read(np.arange(SIZE)) for population in twins))


def test_an_unbuilt_child_is_finite_whatever_its_slot_held(twins, random_model):
    for population in twins:
        population.write([1, 2], np.full((2, len(random_model.network)), np.nan))
        population.breed([1], [[0]])
        assert population.finite([0, 1, 2]).tolist() == [True, True, False]
