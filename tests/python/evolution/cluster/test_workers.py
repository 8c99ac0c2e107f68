"""The driver and its workers, in one process and without Ray."""

import pickle
from dataclasses import replace
from functools import cache

import pytest

import neurowordle as nw
from neurowordle.evolution.cluster.driver import Driver
from neurowordle.evolution.cluster.replica import Snapshot
from neurowordle.evolution.cluster.worker import Job, Worker


def by_rank(results):
    return results.total_guesses.argsort(kind="stable").argsort()


GENERATIONS = 9
SMALL = nw.Settings(sample=30, batch=10, population=12, generations=GENERATIONS, seed=3)
KINDS = {
    "ga": {},
    "odd": {"population": 7, "crossover": "weight", "opener": "salet", "mask": "hard"},
    "tiny": {"population": 1},
    "tournament": {"selection": "tournament", "crossover": "none", "elites": 2},
    "grid": {"selection": "grid", "crossover": "neuron", "elites": 1, "held_out": 0.2},
    "tail": {"tail_sigma": 0.1, "tail_share": 0.5, "crossover": "layer", "tail": "random"},
    "islands": {"islands": 2, "migrants": 1, "migrate_every": 2, "curriculum": 8},
    "race": {"openers": ("trace", "salet", "crane"), "race_until": 0.4},
    "own-race": {"islands": 3, "race_for": 2, "opener_weight": 20},
    "own-fitness": {"fitness": "wins", "forced_openers": 0.5, "selection": "grid-rank"},
    "relative": {"fitness": by_rank},
    "map-elites": {"algorithm": "map-elites", "cells": (8, 8)},
    "es": {"algorithm": "es"},
    "es-ranks": {"algorithm": "es", "utility": "ranks", "tail_sigma": 0.1, "curriculum": 8},
    "es-opener": {"algorithm": "es", "opener": "salet", "batch": 30, "mask": "consistent"},
}
QUICK = {"ga", "es"}


class PickledLink:
    """A worker that shares no object with the driver. It misses the generations in `away`."""

    def __init__(self, driver, away=()):
        self.driver, self.away, self.worker = driver, away, Worker()
        self.job = Job(driver.settings, driver.task, driver.ancestor, driver.device)
        self.worker.prepare(pickle.loads(pickle.dumps(self.job)))
        self.snapshots, self.bytes = [], []

    def is_ready(self):
        return self.worker is not None or self._restart()

    def send(self, order):
        if isinstance(order.update, Snapshot):
            self.snapshots.append(self.driver.generation)
        self.message = pickle.dumps(order)

    def receive(self, seconds):
        if self.driver.generation in self.away:
            self.worker = None
            return None
        reply = pickle.dumps(self.worker.play(pickle.loads(self.message)))
        self.bytes.append(len(self.message) + len(reply))
        return pickle.loads(reply)

    def _restart(self):
        if self.driver.generation not in self.away:
            self.worker = Worker()
            self.worker.prepare(self.job)
        return self.worker is not None


def driver_with(absences, settings, device):
    """A worker for each item of `absences`."""
    driver = Driver.create(settings, device=device)
    driver.links = [PickledLink(driver, away) for away in absences]
    return driver


def history(trainer, until=GENERATIONS):
    """Every generation's fitness, the reports, and the checkpoint at the end."""
    events = []
    while trainer.generation < until:
        fitness = trainer.step(trainer.generation / GENERATIONS)
        events.append((fitness.tolist(), trainer.generation % 3 or trainer.report()))
    values, tensors = trainer.save()
    return events, values, {name: tensor.tobytes() for name, tensor in tensors.items()}


@pytest.fixture(
    params=[pytest.param(kind, marks=() if kind in QUICK else pytest.mark.slow) for kind in KINDS]
)
def kind(request):
    return request.param


@pytest.fixture
def settings(kind):
    return replace(SMALL, **KINDS[kind])


@cache
def history_alone(kind, device):
    return history(nw.Trainer.create(replace(SMALL, **KINDS[kind]), device=device))


@pytest.fixture
def alone(kind, device):
    return history_alone(kind, device)


@pytest.mark.parametrize("workers", [2, 3])
def test_workers_change_nothing(settings, device, alone, workers):
    driver = driver_with([()] * workers, settings, device)
    assert history(driver) == alone
    assert driver.links[0].snapshots == [0]


def test_lost_workers_change_nothing(settings, device, alone):
    driver = driver_with([(2, 3, 4), (4, 6)], settings, device)  # in generation 4, both
    with pytest.warns(nw.InputWarning, match="a worker was lost"):
        assert history(driver) == alone
    assert driver.links[0].snapshots == [0, 5]


def test_a_run_resumes_with_other_workers(settings, device, alone):
    first, second = (driver_with([()] * workers, settings, device) for workers in (3, 2))
    earlier, *_ = history(first, until=4)
    second.restore(*first.save())
    later, *ending = history(second)
    assert (earlier + later, *ending) == alone


@pytest.mark.parametrize("algorithm", ["ga", "es"])
def test_after_the_start_a_generation_takes_a_few_numbers(device, algorithm):
    driver = driver_with([(), (), ()], replace(SMALL, algorithm=algorithm), device)
    history(driver)
    busiest = sum(max(link.bytes[1:]) for link in driver.links)
    assert busiest < 0.002 * SMALL.population * 2 * driver.population.genome_size


def test_a_worker_builds_only_its_share_and_the_parents(device, monkeypatch):
    driver, built = driver_with([()] * 4, replace(SMALL, population=64), device), []
    history(driver, until=1)
    watched, carry_out = driver.links[0].worker._replica.population, nw.Population._carry_out

    def counting(population, plan):
        built.extend(plan.children if population is watched else ())
        carry_out(population, plan)

    monkeypatch.setattr(nw.Population, "_carry_out", counting)
    history(driver, until=2)
    assert 16 <= len(built) <= 16 + 16


def test_a_worker_that_breeds_differently_is_found_out(device):
    driver = driver_with([(), ()], SMALL, device)
    breeder = driver.links[1].worker._replica.algorithm._breeder
    breeder.settings = replace(breeder.settings, seed=4)
    with pytest.raises(nw.InputError, match="bred other genomes"):
        driver.step(0)


def test_a_worker_that_strays_later_is_found_out_after_the_next_check():
    driver = driver_with([(), ()], SMALL, "cpu")
    history(driver, until=1)
    breeder = driver.links[1].worker._replica.algorithm._breeder
    breeder.settings = replace(breeder.settings, seed=4)
    history(driver, until=3)
    with pytest.raises(nw.InputError, match="bred other genomes"):
        history(driver, until=4)


def test_a_worker_refuses_another_kind_of_processor(device):
    job = driver_with([()], SMALL, device).links[0].job
    with pytest.raises(nw.InputError, match=r"has no abacus; set NEUROWORDLE_SIMD|must be alike"):
        Worker().prepare(job._replace(device=replace(device, name="abacus")))
