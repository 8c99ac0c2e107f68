"""What each setting of the GA does to genomes."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import neurowordle as nw
from neurowordle import rules
from neurowordle.evolution.selection import by_rank
from neurowordle.genome import LAYER_SCALES, LAYERS, NETWORK_SIZE, tensor_views

SETTINGS = nw.Settings(sample=500, population=32, sigma_start=0.4, sigma_end=0.1, decay=0, seed=1)
QUIET = {"sigma_start": 1e-6, "sigma_end": 1e-6}


def told(device, values, fitness=None, selection=None, **changes):
    """A trainer whose last generation had one value in every gene, the first being the fittest."""
    trainer = nw.Trainer.create(replace(SETTINGS, **changes), device=device, selection=selection)
    slots, population = trainer.ask(0), trainer.population
    column = np.resize(values, len(slots))[:, None]
    population.write(slots, np.repeat(column, population.genome_size, axis=1))
    trainer.tell(np.arange(len(slots)) if fitness is None else fitness)
    return trainer


def offspring(trainer, progress=0.0):
    return trainer.population.read(trainer.ask(progress))


def lineage(trainer):
    """Which value each child took, where each has one parent and hardly mutates."""
    return offspring(trainer)[:, 0].round().astype(int)


def test_a_child_is_the_mean_of_four_parents_and_all_breed_equally(device):
    genes = offspring(told(device, 2 ** np.arange(8), **QUIET))[:, 0]
    parents_used = np.unpackbits((4 * genes).astype(np.uint8)[:, None], axis=1)
    assert_array_equal(parents_used.sum(axis=1), 4)
    assert_array_equal(parents_used.sum(axis=0), 16)


@pytest.mark.parametrize(("progress", "sigma"), [(0, 0.4), (0.5, 0.2), (1, 0.1)])
def test_mutation_is_mirrored_and_on_each_segments_scale(device, progress, sigma):
    factors = (1, 0.5, 0, 2, 1)
    trainer = told(device, [0], tail_sigma=0.2, layer_sigmas=factors)
    first, mirror, other = offspring(trainer, progress)[:3]
    assert_array_equal(first, -mirror)
    assert abs(np.corrcoef(first, other)[0, 1]) < 0.02
    tensors = tensor_views(first.astype(float))
    for layer, spread in zip(LAYERS, sigma * np.multiply(factors, LAYER_SCALES), strict=True):
        assert tensors[f"{layer.name}.weight"].std() == pytest.approx(spread, rel=0.03)
        assert tensors[f"{layer.name}.bias"].std() == pytest.approx(spread, rel=0.3)
    assert tensors["embedding.tail"].std() == pytest.approx(sigma / 2 * 0.5, rel=0.03)


def test_a_share_of_the_tails_rows_mutates_each_as_a_whole(device):
    children = offspring(told(device, [0], tail_sigma=0.2, tail_share=0.1))
    changed = children[:, NETWORK_SIZE:].reshape(32, 500, -1) != 0
    assert_array_equal(changed.any(axis=2), changed.mean(axis=2) > 0.9)
    assert changed.mean() == pytest.approx(0.1, abs=0.01)
    assert (changed[0] != changed[2]).any()


def test_decay_fades_with_sigma(device):
    for progress, kept in [(0, 0.9), (1, 0.975)]:
        children = offspring(told(device, [1], decay=0.1), progress)
        assert children[:2].mean(dtype=float) == pytest.approx(kept, abs=1e-3)


@pytest.mark.parametrize(
    ("crossover", "fewest", "most"),
    [("none", 0, 0), ("layer", 0, 0), ("neuron", 1, 1), ("weight", 2, 2)],
)
def test_a_crossover_takes_its_units_whole_from_the_parents(device, crossover, fewest, most):
    """`fewest` and `most`: along how many axes a layer varies."""
    children = offspring(told(device, 2 ** np.arange(8), crossover=crossover, **QUIET))
    assert set(np.unique(children)) == set(2 ** np.arange(8))
    for child in children[:4]:
        for layer in LAYERS:
            weights = tensor_views(child)[f"{layer.name}.weight"]
            across_neurons, within_one = (np.ptp(weights, axis=axis).any() for axis in (0, 1))
            assert fewest <= int(across_neurons) + int(within_one) <= most
            assert across_neurons or not within_one
    parent_counts = [len(np.unique(child)) for child in children]
    assert max(parent_counts) == 1 if crossover == "none" else 2 < max(parent_counts) <= 4


def test_truncation_breeds_the_best_share(device):
    trainer = told(device, np.arange(32), np.arange(32)[::-1], crossover="none", **QUIET)
    assert set(lineage(trainer)) == set(range(24, 32))


def test_a_larger_tournament_presses_harder(device):
    def mean_rank(size):
        changes = {"selection": "tournament", "tournament_size": size, "population": 128}
        trainer = nw.Trainer.create(replace(SETTINGS, **changes, **QUIET), device=device)
        slots = trainer.ask(0)
        trainer.population.write(slots, np.arange(128)[:, None].repeat(NETWORK_SIZE, axis=1))
        trainer.tell(np.arange(128))
        return offspring(trainer)[:, 0].mean(dtype=float)

    # The best of k ranks has a mean of about 128 / (k + 1).
    assert [mean_rank(size) for size in (1, 3, 7)] == pytest.approx([64, 32, 16], rel=0.15)


def test_on_the_grid_a_fit_genome_spreads_one_cell_a_generation(device):
    settings = replace(SETTINGS, selection="grid", population=128, crossover="none", **QUIET)
    trainer = nw.Trainer.create(settings, device=device)
    marks = np.zeros((128, NETWORK_SIZE))
    marks[2 * (8 * 3 + 3)] = 1
    trainer.population.write(trainer.ask(0), marks)
    trainer.tell(-marks[:, 0])
    for radius in (1, 2):
        marked = lineage(trainer)
        trainer.tell(-marked)
        expected = np.zeros((8, 8, 2), int)
        expected[3 - radius : 4 + radius, 3 - radius : 4 + radius] = 1
        assert_array_equal(marked.reshape(8, 8, 2), expected)


def test_a_rule_of_ones_own_chooses_the_parents(device):
    def worst(fitness, shape, random):
        return np.full(shape, fitness.argmax())

    assert set(lineage(told(device, np.arange(32), selection=worst, **QUIET))) == {31}


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda fitness, shape, random: [0, 1], "shape"),
        (lambda fitness, shape, random: np.zeros(shape), "integers"),
        (lambda fitness, shape, random: np.full(shape, -1), "from 0 to 31"),
    ],
)
def test_a_bad_rule_is_refused(rule, cause):
    with pytest.raises(nw.InputError, match=cause):
        told("cpu", [0], selection=rule)


@pytest.mark.parametrize("elites", [0, 3])
def test_elites_come_back_unchanged(device, elites):
    children = offspring(told(device, np.arange(32), elites=elites))
    assert sorted(child[0] for child in children if np.ptp(child) == 0) == list(range(elites))


@pytest.mark.parametrize("selection", ["truncation", "tournament", "grid"])
def test_islands_breed_apart_although_one_is_fitter(device, selection):
    settings = replace(SETTINGS, islands=4, selection=selection, **QUIET)
    trainer, island = nw.Trainer.create(settings, device=device), np.arange(32) // 8
    trainer.population.write(trainer.ask(0), island[:, None].repeat(NETWORK_SIZE, axis=1))
    for _ in range(3):
        trainer.tell(np.arange(32))
        assert_array_equal(lineage(trainer), island)


@pytest.mark.parametrize(("migrate_every", "arrivals"), [(1, 2), (2, 0)])
def test_migrants_are_the_best_and_go_to_the_next_island(device, migrate_every, arrivals):
    trainer = told(device, np.arange(32), islands=4, migrants=2, migrate_every=migrate_every)
    for island, children in enumerate(offspring(trainer).reshape(4, 8, -1)):
        unchanged = sorted(child[0] for child in children if np.ptp(child) == 0)
        assert unchanged == [(island - 1) % 4 * 8 + place for place in range(arrivals)]


def test_openers_race_and_the_best_takes_over(device):
    settings = replace(SETTINGS, openers=("fuzzy", "trace"), race_until=0.5, actions="guesses")
    trainer = nw.Trainer.create(replace(settings, batch=8, population=8), device=device)
    seen = []
    for progress in (0.0, 0.5, 1.0):
        trainer.ask(progress)
        results = trainer.play()
        trainer.tell(nw.graded_fitness(results))
        seen.append([trainer.population.actions[action] for action in results.opener])
    assert seen == [["fuzzy"] * 4 + ["trace"] * 4] * 2 + [["trace"] * 8]


@pytest.mark.parametrize(("share", "breeders"), [(1.0, 16), (0.75, 16), (0.3, 10)])
def test_spare_places_go_to_the_best(share, breeders):
    chosen = lineage(told("cpu", np.arange(32), crossover="none", parent_share=share, **QUIET))
    counts = np.bincount(chosen)
    assert len(counts) == breeders
    assert counts.tolist() == sorted(counts, reverse=True)


def test_islands_race_for_their_own_opener(device):
    race = {"islands": 16, "race_for": 3, "opener_weight": 1000}
    trainer = nw.Trainer.create(replace(SETTINGS, sample=40, batch=4, **race), device=device)
    for _ in range(2):
        trainer.step(0)
    entrants, words = trainer.check(), trainer.task.answers
    left = [
        np.mean(
            [np.log(len(rules.candidates([(word, nw.feedback(word, a))], words))) for a in words]
        )
        for word in (island.opener for island in entrants.islands)
    ]
    assert left[entrants.leading] == pytest.approx(min(left), abs=0.01)
    assert max(left) > min(left) + 0.1
    trainer.step(0)
    assert (len(entrants.islands), len(trainer.check().islands)) == (16, 1)


def test_the_parents_mean_leads_and_is_not_overwritten_while_they_breed(device):
    trainer = told(device, np.arange(32), [np.inf, *range(31, 0, -1)])
    ((mean, *fittest),) = trainer.algorithm.leaders(trainer.state)
    assert_array_equal(trainer.population.read([mean, *fittest])[:, 0], [27.5, 31])
    assert not set(trainer.ask(0.0)) & set(fittest)


@pytest.mark.parametrize("exponent", [0, 0.5, 2])
def test_roulette_draws_by_a_power_of_the_rank(exponent):
    fitness, random = np.array([3.0, 1, 4, 2]), np.random.default_rng(0)
    drawn = by_rank(exponent, radius=None)(fitness, (20_000, 2), random)
    weights = np.array([2, 4, 1, 3]) ** exponent
    assert np.bincount(drawn[:, 0]) / 20_000 == pytest.approx(weights / weights.sum(), abs=0.01)
    assert (drawn[:, 0] != drawn[:, 1]).all()


def test_roulette_on_the_grid_draws_from_the_neighbourhood_and_breaks_ties_at_random():
    rule, random = by_rank(4, radius=1), np.random.default_rng(0)
    drawn = np.array([rule(np.zeros(128), (64, 2), random)[8 * 3 + 3] for _ in range(400)])
    counts = np.bincount(drawn.ravel() // 2, minlength=64).reshape(8, 8)
    assert counts[2:5, 2:5].sum() == counts.sum()
    assert counts[2:5, 2:5].min() > 50


def test_a_rare_crossover_mostly_copies_the_first_parent(device):
    population = nw.Population(402, ["crane"], ["crane"], device=device)
    population.write([1], np.ones((1, population.genome_size)))
    population.breed(np.arange(2, 402), [[0, 1]] * 400, crossover="rare")
    taken = (population.read(np.arange(2, 402)) != 0).mean(axis=1)
    assert (taken == 0).mean() == pytest.approx(0.98**3 * 0.99**5 * (1 - 4e-5) ** 641, abs=0.05)
    assert 0 < taken[taken > 0].min() < 0.01  # a neuron
    assert taken.max() > 0.8  # the trunk


def test_a_share_of_the_weights_mutates(device):
    changed = offspring(told(device, [0], weight_share=0.01, population=4)) != 0
    assert changed.mean() == pytest.approx(0.01, rel=0.05)


def test_unrelated_founders_differ_and_have_the_ancestors_spread(device):
    changes = {"unrelated": True, "crossover": "none", "tail": "small", "tail_sigma": 1e-6}
    trainer = nw.Trainer.create(replace(SETTINGS, **changes, **QUIET), device=device)
    first, _, other = offspring(trainer)[:3].astype(float)
    assert abs(np.corrcoef(first, other)[0, 1]) < 0.02
    tensors = tensor_views(first)
    assert tensors["trunk.0.weight"].std() == pytest.approx(LAYER_SCALES[2], rel=0.03)
    assert tensors["embedding.tail"].std() == pytest.approx(0.05, rel=0.03)


def test_the_fitness_of_wins_is_the_score_of_each_game():
    trainer = nw.Trainer.create(replace(SETTINGS, sample=9, fitness="wins"), device="cpu")
    trainer.ask(0)
    guesses = trainer.play(keep_games=True).games.guesses.astype(int)
    scores = np.where(guesses <= 6, 10 + (6 - guesses), 0)
    assert trainer.step(0) == pytest.approx(-scores.mean(axis=1) / 15)
