"""The Python face of the population. tests/cpp checks the kernels at many more sizes."""

import sys
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import neurowordle as nw
import oracle
from neurowordle.genome import NETWORK_SIZE, segment_sigmas, tensor_views
from neurowordle.network.stretches import Stretches

# Of a chosen word's score, as a share of the policy vector's length: the GPU rounds to fp16.
SCORE_TOLERANCE = {"cpu": 2e-5, "cuda": 4e-3}


def family(model, size, device, sigma=0.3):
    """Unlike relatives of a model, each with a tail of its own. Slot 0 is the model."""
    population = nw.Population(size, model.actions, model.actions, device=device)
    population.write([0], [model.genome])
    children = np.arange(1, size)
    population.breed(children, np.zeros((size - 1, 1), int), sigma=segment_sigmas(sigma, sigma))
    return population


@pytest.mark.parametrize("mask", ["repeat", "hard", "consistent"])
def test_trained_genomes_match_the_oracle_move_by_move(backend, evolved, mask):
    population = family(evolved, 3, backend)
    answers = np.random.default_rng(1).choice(2315, (3, 8))
    openers = [None, "salet", "crane"]
    results = population.evaluate(answers=answers, mask=mask, opener=openers, keep_games=True)

    for slot, genome in enumerate(population.read([0, 1, 2])):
        network = oracle.Network(tensor_views(genome), evolved.actions)
        for game, answer in enumerate(evolved.actions[index] for index in answers[slot]):
            board = []
            for action in results.games.actions[slot, game]:
                if action == -1:
                    break
                guess = evolved.actions[action]
                if board or not openers[slot]:
                    scores = network.scores(board, mask)
                    slack = SCORE_TOLERANCE[backend.kind] * np.linalg.norm(network.policy(board))
                    assert scores[action] >= scores.max() - slack
                else:
                    guess = openers[slot]
                board.append((guess, oracle.tiles_for(guess, answer)))
            won = board[-1][0] == answer
            assert won or len(board) == 6
            assert results.games.guesses[slot, game] == (len(board) if won else 7)
    assert_array_equal(results.total_guesses, results.games.guesses.sum(axis=1))
    assert_array_equal(results.wins, (results.games.guesses < 7).sum(axis=1))


def test_a_shared_tail_plays_as_an_own_one(device, evolved, answers):
    shared = nw.Population(1, answers, evolved.actions, shared_tail=evolved.tail, device=device)
    shared.write([0], [evolved.network])
    assert shared.genome_size == NETWORK_SIZE
    ours = shared.evaluate(shaping=True)
    theirs = family(evolved, 2, device).evaluate([0], shaping=True)
    for name in ("histogram", "boards_by_turn", "opener", "log_answers_left", "log_rank"):
        assert_array_equal(getattr(ours, name), getattr(theirs, name))
    assert ours.log_rank[0] > 0


def test_breeding_defaults_to_the_mean_and_takes_weights(device):
    population = nw.Population(4, ["crane"], ["crane"], device=device)
    population.write([0, 1], np.repeat([[1], [3]], population.genome_size, axis=1))
    population.breed([2], [[0, 1]])
    population.breed([3], [[0, 1]], weights=[2, 1], decay=0.5)
    assert [set(genome) for genome in population.read([2, 3])] == [{2}, {2.5}]


def test_a_share_of_the_weights_mutates(device, evolved):
    population = nw.Population(4, evolved.actions, evolved.actions, device=device)
    population.breed([1], [[0]], sigma=1.0)
    population.breed([2, 3], [[0], [0]], sigma=1.0, weight_share=0.1)
    dense, sparse, other = population.read([1, 2, 3])
    moved = sparse != 0
    assert_array_equal(sparse[moved], dense[moved])
    for part in np.split(moved, [NETWORK_SIZE]):
        assert part.mean() == pytest.approx(0.1, abs=0.005)
    assert (moved & (other != 0)).mean() == pytest.approx(0.01, abs=0.002)


def test_stretches_play_as_the_rows_that_they_stand_for(device, evolved):
    population = family(evolved, 3, device)
    stretches = Stretches(np.arange(20) * 7, np.array([12, 0, 5]), 8)
    assert_array_equal(stretches[1:], [np.arange(8) * 7, np.arange(5, 13) * 7])
    short, written_out = (
        population.evaluate(answers=answers, keep_games=True).games.actions
        for answers in (stretches, np.asarray(stretches))
    )
    assert_array_equal(short, written_out)


def test_a_weighted_sum_keeps_float32(device, random_model):
    population = family(random_model, 4, device)
    weights = np.array([1000.0, -1000.0, 0.001])
    expected = weights @ population.read([3, 1, 2]).astype(float)
    assert np.abs(population.combine([3, 1, 2], weights) - expected).max() < 1e-3


def test_a_genome_becomes_a_model_and_back(device, evolved, answers):
    population = nw.Population(1, answers, evolved.actions, shared_tail=evolved.tail, device=device)
    population.write([0], [evolved.network])
    assert_array_equal(population.model(0).genome, evolved.genome)


def test_any_subset_of_a_plan_builds_the_same_children(device, random_model):
    population = family(random_model, 8, device)
    plan = {"sigma": 0.1, "seed": 5, "generation": 9}
    population.breed([2, 3, 4], [[0, 1], [1, 0], [1, 1]], **plan)
    population.breed([5], [[1, 1]], noise_streams=[2], **plan)
    genomes = population.read([2, 3, 4, 5])
    assert_array_equal(genomes[2], genomes[3])
    assert np.std(genomes[0] - genomes[1], dtype=float) == pytest.approx(0.1 * 2**0.5, rel=0.01)


@pytest.mark.parametrize("work", ["evaluate", "breed"])
def test_native_work_releases_the_gil(device, evolved, work):
    population = family(evolved, 4, device)
    calls = {"evaluate": population.evaluate, "breed": lambda: population.breed([1], [[0]])}
    gate, passed = threading.Event(), []
    other = threading.Thread(target=lambda: passed.append(gate.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that the GIL changes hands only when it is given up
    try:
        other.start()
        gate.set()
        for _ in range(1000):
            if not passed:
                calls[work]()
        assert passed
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda p: p.evaluate([3]), "slot 3 is outside"),
        (lambda p: p.evaluate([2**40]), "out of range"),
        (lambda p: p.evaluate([0.5]), "must be integers"),
        (lambda p: p.evaluate([0], [[0], [1]]), r"\[genomes, games\]"),
        (lambda p: p.evaluate([0], []), "not 0"),
        (lambda p: p.evaluate(opener="four"), "five letters"),
        (lambda p: p.evaluate(mask="easy"), "not a mask"),
        (lambda p: p.write([0], np.zeros((1, 5))), "genomes must be"),
        (lambda p: p.breed([1], [0]), "parents must be"),
        (lambda p: p.breed([1], [[0]], sigma=[1, 2]), "sigma must be"),
        (lambda p: p.breed([1], [[0]], seed=-1), "seed"),
    ],
)
def test_bad_arguments_are_refused(random_model, call, cause):
    with pytest.raises(nw.InputError, match=cause):
        call(family(random_model, 3, "cpu"))


def test_weights_that_are_not_numbers_are_refused():
    with pytest.raises(nw.InputError, match="must be an array of numbers"):
        nw.Population(1, ["crane"], ["crane"], shared_tail=["x"], device="cpu")
