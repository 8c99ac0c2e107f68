"""A device that runs a generation ahead computes the same run, and seldom has to go back."""

import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from safetensors.numpy import load_file

import neurowordle as nw
from neurowordle import _native
from neurowordle.evolution import lookahead
from neurowordle.evolution.es import EvolutionStrategy
from neurowordle.evolution.ga import GeneticAlgorithm
from neurowordle.system import memory

SETTINGS = nw.Settings(sample=40, batch=20, population=16, generations=12, check_every=5, seed=3)


@pytest.fixture
def run(device, tmp_path, monkeypatch):
    """Gives a run's last tensors, and the generations that were bred only when Python asked."""
    asked = []
    for algorithm in (GeneticAlgorithm, EvolutionStrategy):

        def noting(self, state, progress, ask=algorithm.ask):
            asked.append(state.generation)
            return ask(self, state, progress)

        monkeypatch.setattr(algorithm, "ask", noting)

    def run(settings, looks_ahead):
        monkeypatch.setattr(lookahead, "_is_worth_it", lambda *_: looks_ahead)
        asked.clear()
        folder = tmp_path / str(looks_ahead)
        nw.evolve(folder, settings, device=device)
        return load_file(folder / "checkpoint.safetensors"), asked.copy()

    return run


def assert_same(tensors, expected):
    assert tensors.keys() == expected.keys()
    for name, tensor in tensors.items():
        assert_array_equal(tensor, expected[name], name)


@pytest.mark.parametrize(
    ("changes", "fresh_starts"),
    [
        ({"split_weights": (0, 0, 0, 0), "population": 15, "curriculum": 25}, [0, 5, 10]),
        ({"split_weights": (70, 5, 10, 10), "islands": 2, "race_for": 7}, [0, 5, 7, 10]),
        ({"generations": None, "games": 3000, "unrelated": True}, [0, 1, 5]),
        ({"algorithm": "es", "layer_sigmas": (1, 0, 1, 1, 1)}, [0, 5, 10]),
        ({"elites": 1}, list(range(12))),
    ],
)
def test_looking_ahead_changes_no_result(run, changes, fresh_starts):
    settings = replace(SETTINGS, **changes)
    tensors, asked = run(settings, looks_ahead=True)
    assert asked == fresh_starts
    assert_same(tensors, run(settings, looks_ahead=False)[0])


@pytest.mark.parametrize("algorithm", ["ga", "es"])
def test_python_overrules_a_device_that_grades_otherwise(run, monkeypatch, algorithm):
    monkeypatch.setattr(lookahead, "shaping_weight", lambda *_: -1.0)
    settings = replace(SETTINGS, algorithm=algorithm, generations=4)
    tensors, asked = run(settings, looks_ahead=True)
    assert asked == [0, 1, 2, 3]
    assert_same(tensors, run(settings, looks_ahead=False)[0])


def test_a_timed_run_looks_ahead_too(run):
    timed = replace(SETTINGS, algorithm="ga", generations=None, seconds=0.1, check_every=10**6)
    assert run(timed, looks_ahead=True)[1] == [0]


@pytest.mark.parametrize("algorithm", ["ga", "es"])
def test_nothing_is_queued_before_a_check(run, monkeypatch, algorithm):
    queued, queue_next = [], lookahead.LookaheadTrainer._queue_next

    def noting(self, *arguments):
        queued.append(self.generation + 1)
        queue_next(self, *arguments)

    monkeypatch.setattr(lookahead.LookaheadTrainer, "_queue_next", noting)
    run(replace(SETTINGS, algorithm=algorithm), looks_ahead=True)
    assert queued == [1, 2, 3, 4, 6, 7, 8, 9, 11]


def test_a_run_with_room_for_one_generation_does_not_look_ahead(run, device, monkeypatch):
    monkeypatch.setattr(memory, "free_host_bytes", lambda: 180 * 10**6)
    monkeypatch.setattr(_native, "cuda_free_bytes", lambda: 180 * 10**6)
    with pytest.raises(nw.InputError, match="would fit") as refusal:
        run(replace(SETTINGS, population=10**9), looks_ahead=True)
    size = int(re.search(r"(\d+) would fit", str(refusal.value))[1])
    assert run(replace(SETTINGS, population=size, generations=2), looks_ahead=True)[1] == [0, 1]


def test_a_loop_of_the_users_own_holds_one_generation(device, monkeypatch):
    monkeypatch.setattr(lookahead, "_is_worth_it", lambda *_: True)
    assert nw.Trainer.create(SETTINGS, device=device).population.size < 2 * SETTINGS.population


def test_a_timed_run_that_waits_follows_the_clock(run, monkeypatch):
    steps, step = [], nw.Trainer.step
    monkeypatch.setattr(nw.Trainer, "step", lambda self, at: (steps.append(at), step(self, at)))
    run(replace(SETTINGS, algorithm="ga", generations=None, seconds=1), looks_ahead=False)
    assert len(steps) > 1
    assert steps == sorted(set(steps))


def test_a_write_drops_what_is_under_way(device, random_model):
    population = nw.Population(1, random_model.actions, random_model.actions, device=device)
    population._start(np.arange(1), [0, 1], None, 2, "repeat")
    population.write([0], random_model.genome[None])
    with pytest.raises(nw.InputError, match="no evaluation is under way"):
        population._finish()
