from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import neurowordle as nw
from neurowordle import stages
from neurowordle.evolution.batches import Batches, draw_batch, updated_difficulty
from neurowordle.evolution.fitness import graded_fitness
from neurowordle.evolution.selection import best_first
from neurowordle.genome import tensor_views
from neurowordle.runs.initialisation import positional_tail, random_genome
from neurowordle.runs.randomness import Dice, Purpose
from neurowordle.runs.task import Task


def test_the_first_network_has_each_layers_scale_and_no_biases(answers):
    tensors = tensor_views(random_genome(answers, nw.Settings(tail="random")))
    fan_ins = {"encoder.0": 10, "encoder.1": 128, "trunk.0": 128, "trunk.1": 256, "trunk.2": 128}
    for name, fan_in in fan_ins.items():
        spread = tensors[f"{name}.weight"].std(dtype=float)
        assert spread == pytest.approx((2 / fan_in) ** 0.5, rel=0.03)
        assert not tensors[f"{name}.bias"].any()
    assert tensors["embedding.tail"].std(dtype=float) == pytest.approx(0.5, rel=0.03)


def test_the_positional_tail_adds_only_what_the_letters_lack(answers):
    embedding = stages.output_embedding(random_genome(answers, nw.Settings()), answers)
    letters, tail = embedding[:, :26], embedding[:, 26:]
    assert_allclose(tail.T @ tail / len(answers), 0.25 * np.eye(38), atol=1e-3)
    assert_allclose(letters.T @ tail / len(answers), 0, atol=1e-3)
    assert np.linalg.norm(tail[answers.index("slate")] - tail[answers.index("stale")]) > 1


def test_a_short_list_has_fewer_axes():
    assert not positional_tail(["crane"]).any()
    assert positional_tail(["slate", "stale", "crane"]).any(axis=0).sum() == 1


def test_fitness_is_guesses_plus_shaping_and_the_non_finite_are_last():
    histogram = np.array([[0, 1, 0, 0, 0, 0, 1]] * 2)
    terms = np.array([3.0, 0]), np.array([4.0, 0])
    results = nw.Results(
        histogram, None, np.array([9, 9]), None, None, *terms, np.array([True, False]), None
    )
    assert graded_fitness(results, 0.5).tolist() == [(9 + 0.5 * (2 * 3 + 4)) / 2, np.inf]
    with pytest.raises(nw.InputError, match="need results with boards_by_turn"):
        graded_fitness(results, split_weights=(1, 0, 0, 0))


@pytest.mark.parametrize(("weights", "opener"), [((9, 3, 0, 0), None), ((1, 2.5, 7, 20), "fuzzy")])
def test_split_weights_count_the_games_that_share_a_board(device, evolved, weights, opener):
    words = evolved.actions[:150]
    population = nw.Population(1, words, evolved.actions, shared_tail=evolved.tail, device=device)
    population.write([0], [evolved.network])
    results = population.evaluate(opener=opener, shaping=True, keep_games=True)
    tiles, guesses = results.games.patterns[0], results.games.guesses[0]
    unwon = [tiles[guesses > turns, :turns] for turns in (2, 3, 4, 5)]
    sharing = [len(boards) - len(np.unique(boards, axis=0)) for boards in unwon]
    assert sharing[0] > 0
    extra = graded_fitness(results, 0.5, 2, weights) - graded_fitness(results, 0.5, 2)
    assert extra == pytest.approx(0.5 * np.dot(weights, sharing) / len(words), abs=1e-5)


@pytest.mark.parametrize("weights", [(1, 2, 3), None, 5, "abcd", (np.nan, 0, 0, 0), (0, -1, 0, 0)])
def test_the_fitness_refuses_the_split_weights_that_the_settings_do(weights):
    results = nw.Population(1, ["crane"], ["crane"], device="cpu").evaluate()
    with pytest.raises(nw.InputError, match="split_weights must be"):
        graded_fitness(results, split_weights=weights)


def test_only_the_ga_on_a_gpu_has_split_weights_by_default():
    for algorithm, kind in [("ga", "cpu"), ("es", "cpu"), ("es", "cuda")]:
        assert not any(nw.Settings(algorithm=algorithm).with_defaults(kind, 2315).split_weights)
    usual = nw.Settings().with_defaults("cuda", 2315)
    assert (usual.split_weights, usual.batch) == ((70, 5, 10, 10), 512)


def test_hard_answers_are_drawn_more_often():
    difficulty = np.zeros(1000)
    for _ in range(10):
        difficulty = updated_difficulty(difficulty, np.repeat([6, 7, 5, 3], 250))
    random = np.random.default_rng(0)
    batches = np.array([draw_batch(difficulty, 20, 4.0, random) for _ in range(500)])
    assert (np.diff(batches) > 0).all()
    assert (batches < 500).mean() == pytest.approx(0.8, abs=0.02)
    assert_array_equal(draw_batch(difficulty, 1000, 4.0, random), np.arange(1000))


@pytest.mark.parametrize("algorithm", ["ga", "es"])
def test_a_batch_that_was_drawn_ahead_is_the_one_that_would_be_drawn(algorithm):
    settings = nw.Settings(algorithm=algorithm, sample=60, batch=8, population=4, curriculum=20)
    trainer = nw.Trainer.create(settings, device="cpu")
    early, plain = (Batches(trainer.settings, trainer.task) for _ in range(2))
    # The game grows at generation 2, a check comes before 4, and 6 is left out.
    for generation, progress in [(0, 0), (1, 0), (2, 0.3), (3, 0.3), (4, 0.3), (5, 0.3), (7, 0.3)]:
        if generation == 4:
            for batches in (early, plain):
                batches.note_difficulty(np.arange(60, dtype=np.uint8) % 8)
        drawn, expected = (batches.draw(generation, progress, 4) for batches in (early, plain))
        assert_array_equal(drawn.answers, expected.answers)
        assert drawn.action_count == expected.action_count
        early.draw_ahead()


def test_a_sample_follows_the_seed_and_is_the_actions():
    settings = nw.Settings(sample=30, seed=1)
    task = Task.of(settings)
    assert len(task.answers) == 30
    assert task.actions == task.answers == Task.of(settings).answers
    assert task.answers != Task.of(replace(settings, seed=2)).answers
    assert len(Task.of(replace(settings, actions="guesses")).actions) == 12972


def test_settings_take_numpy_values():
    stored = nw.Settings(seed=np.int64(1), answers=np.array(["CRANE"])).as_json()
    assert (stored["seed"], stored["answers"]) == (1, ["crane"])
    with pytest.raises(nw.InputError, match="nan is not a word"):
        nw.Settings(answers=["crane", np.nan])


def test_defaults_follow_the_job_and_given_settings_win():
    small, large = (nw.Settings().with_defaults(*job) for job in [("cpu", 50), ("cuda", 2315)])
    assert (small.batch, small.seconds) == (50, 120)
    assert small.population < large.population
    given = nw.Settings(population=7, generations=3).with_defaults("cuda", 2315)
    assert (given.population, given.seconds) == (7, None)


@pytest.mark.parametrize(
    "bad",
    [
        {"population": 0},
        {"population": 2.5},
        {"seconds": float("nan")},
        {"seconds": 1, "generations": 1},
        {"seed": -1},
        {"race_for": 5},
        {"race_for": 5, "islands": 2, "generations": 4},
        {"race_for": 5, "islands": 2, "race_until": 0.5},
        {"seed": None},
        {"actions": "nyt"},
        {"tail_sigma": -0.1},
        {"tail": "long"},
        {"mask": "easy"},
        {"sample": 3000},
        {"actions": ["qqqqq"]},
        {"opener": "qqqqq"},
    ],
)
def test_a_bad_setting_is_refused_by_name(bad):
    with pytest.raises(nw.InputError, match=next(iter(bad))):
        Task.of(nw.Settings(**bad))


@given(st.lists(st.sampled_from([0, 1, 2.5, np.inf]), min_size=1), st.integers(1, 20))
def test_the_best_few_are_the_start_of_a_stable_sort(fitness, count):
    expected = np.argsort(fitness, kind="stable")[:count]
    assert_array_equal(best_first(np.array(fitness, float), count), expected)


def test_dice_follow_the_seed_the_purpose_and_the_generation_alone():
    def roll(dice, generation):
        return tuple(dice.at(generation).integers(2**32, size=3, dtype=np.uint32))

    used = Dice(1, Purpose.BATCH)
    rolls = [roll(used, generation) for generation in (0, 11, 11)]
    assert rolls.pop() == rolls[1] == roll(Dice(1, Purpose.BATCH), 11)
    rolls += [roll(Dice(2, Purpose.BATCH), 11), roll(Dice(1, Purpose.MATING), 11)]
    assert len(set(rolls)) == 4
