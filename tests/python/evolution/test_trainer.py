"""Asking and telling, whatever the algorithm."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurowordle as nw
from neurowordle.runs.initialisation import extended_tail

SMALL = nw.Settings(sample=40, population=16, seed=3)
ALGORITHMS = [
    {"algorithm": "es"},
    {"selection": "truncation", "parent_share": 1.0, "elites": 12},
    {"selection": "tournament", "tournament_size": 1},
    {"selection": "grid", "grid_radius": 0, "islands": 2, "migrants": 4, "migrate_every": 1},
]


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["ga", "es"])
def test_a_fitness_of_ones_own_is_what_improves(device, algorithm):
    def boards_after_selection(sign):
        settings = replace(SMALL, algorithm=algorithm, population=32)
        trainer = nw.Trainer.create(settings, device=device)
        for _ in range(20):
            trainer.ask(0.5)
            boards = trainer.play(shaping=False).boards
            trainer.tell(sign * boards)
        return boards.mean()

    assert boards_after_selection(-1) > boards_after_selection(1) + 15


def test_a_split_weight_breeds_second_guesses_that_tell_the_games_apart(device):
    def third_boards(weight):
        settings = replace(SMALL, sample=100, opener="fuzzy", split_weights=(weight, 0, 0, 0))
        trainer = nw.Trainer.create(settings, device=device)
        for _ in range(15):
            trainer.step(0)
        trainer.ask(1)
        return trainer.play().boards_by_turn[:, 2].mean()

    assert third_boards(1000) > third_boards(0) + 5


@pytest.mark.parametrize("changes", ALGORITHMS)
@pytest.mark.parametrize("fitness", [np.nan, -np.inf, np.inf])
def test_a_fitness_that_is_not_finite_ranks_last(device, changes, fitness):
    def next_generation(first_fitness):
        trainer = nw.Trainer.create(replace(SMALL, **changes), device=device)
        trainer.ask(0)
        trainer.tell([first_fitness, *range(15)])
        return trainer.population.read(trainer.ask(0))

    children = next_generation(fitness)
    assert np.isfinite(children).all()
    assert_array_equal(children, next_generation(np.inf))
    assert (children != next_generation(-1)).any()


@pytest.mark.parametrize("changes", ALGORITHMS)
@pytest.mark.parametrize("spoilt", [[0, 1, 2, 9], list(range(16))])
@pytest.mark.parametrize("plays", [True, False])
def test_a_genome_that_is_not_finite_cannot_spread(device, changes, spoilt, plays):
    trainer = nw.Trainer.create(replace(SMALL, **changes), device=device)
    slots = trainer.ask(0)[spoilt]
    genomes = trainer.population.read(slots)
    genomes[:, 77] = np.nan
    trainer.population.write(slots, genomes)
    if plays:
        assert_array_equal(np.flatnonzero(~trainer.play().finite), spoilt)
    trainer.tell(np.arange(16))  # as if they were the best
    trainer.check()
    assert np.isfinite(trainer.population.read(trainer.ask(0))).all()


def test_bad_calls_are_refused():
    with pytest.raises(nw.InputError, match="must be a function"):
        nw.Trainer.create(SMALL, selection="grid")
    with pytest.raises(nw.InputError, match="takes Settings, not dict"):
        nw.Trainer.create({"seed": 1})
    with pytest.raises(nw.InputError, match="holds no run"):
        nw.Trainer.create(replace(SMALL, start_from="."))
    trainer = nw.Trainer.create(SMALL, device="cpu")
    with pytest.raises(nw.InputError, match="ask for a generation first"):
        trainer.tell(np.zeros(16))
    with pytest.raises(nw.InputError, match="from 0 to 1"):
        trainer.ask(7)
    trainer.ask(0)
    with pytest.raises(nw.InputError, match="each of 16 genomes"):
        trainer.tell(np.zeros(15))
    with pytest.raises(nw.InputError, match="must be numbers, not Results"):
        trainer.tell(trainer.play())
    with pytest.raises(nw.InputError, match="before a check"):
        trainer.check()


def test_a_curriculum_grows_the_answers_and_the_actions(device):
    settings = replace(SMALL, sample=160, batch=160, curriculum=10, curriculum_until=0.5)
    trainer = nw.Trainer.create(settings, device=device)
    assert trainer.population.actions == trainer.population.answers
    assert sorted(trainer.population.answers) != list(trainer.population.answers)
    for progress, size in [(0, 10), (0.25, 40), (0.5, 160), (1, 160)]:
        trainer.ask(progress)
        results = trainer.play(keep_games=True)
        trainer.tell(nw.graded_fitness(results))
        assert results.games.guesses.shape == (16, size)
        assert size / 2 < results.games.actions.max() < size


def test_held_out_answers_are_actions_but_are_never_trained_on(device):
    trainer = nw.Trainer.create(replace(SMALL, held_out=0.25), device=device)
    trained, apart = set(trainer.population.answers), set(trainer.task.held_out)
    assert (len(trained), len(apart)) == (30, 10)
    assert trained | apart == set(trainer.population.actions)
    trainer.step(0)
    trainer.check()
    best = trainer.best
    assert best.held_out == nw.evaluate(best.model, answers=trainer.task.held_out, device=device)


def test_a_run_goes_on_from_a_model_onto_more_actions(device, evolved):
    settings = nw.Settings(start_from="evolved", actions="guesses", population=2, batch=2)
    model = nw.Trainer.create(settings, device=device).best.model
    assert (len(model.actions), model.method) == (12972, evolved.method)
    assert_array_equal(model.network, evolved.network)
    assert_array_equal(model.tail[[model.actions.index(w) for w in evolved.actions]], evolved.tail)


def test_a_start_remembers_what_it_was_trained_on_and_how(tmp_path):
    first = nw.Trainer.create(replace(SMALL, opener="salet"), device="cpu")
    first.best.model.save(tmp_path / "start")
    settings = replace(SMALL, start_from=tmp_path / "start")
    with pytest.raises(nw.InputError, match="answers that the model was trained on"):
        nw.Trainer.create(replace(settings, held_out=0.1, opener="salet"), device="cpu")
    with (
        pytest.warns(nw.InputWarning, match="made to open with SALET"),
        pytest.warns(nw.InputWarning, match="another game.*--task-seed"),
    ):
        second = nw.Trainer.create(replace(settings, seed=4), device="cpu")
    recorded = second.best.model.metadata["answers"].split()
    assert sorted(recorded) == sorted({*first.task.answers, *second.task.answers})


def test_a_start_that_drops_the_models_other_words_is_warned_of():
    with pytest.warns(nw.InputWarning, match="lacks 10,657 of the model's actions"):
        nw.Trainer.create(replace(SMALL, start_from="distilled"), device="cpu")


def test_a_start_goes_on_as_gently_as_a_run_ends():
    usual = nw.Settings().with_defaults("cuda", 2315)
    for sigma, expected in [(None, usual.sigma_end), (0.02, 0.02)]:
        later = nw.Settings(start_from="evolved", sigma_start=sigma).with_defaults("cuda", 2315)
        assert later.sigma_start == later.sigma_end == expected
        assert later.decay == pytest.approx(usual.decay * expected / usual.sigma_start)


@pytest.mark.parametrize("algorithm", ["ga", "es"])
def test_a_layer_without_noise_is_frozen(device, algorithm):
    settings = replace(SMALL, algorithm=algorithm, layer_sigmas=(1, 0, 1, 1, 1), decay=0.1)
    trainer = nw.Trainer.create(settings, device=device)
    trainer.step(0)
    before = trainer.ancestor.tensors
    after = trainer.population.model(trainer.ask(0)[0]).tensors
    assert_array_equal(before["encoder.1.weight"], after["encoder.1.weight"])
    assert (before["encoder.0.weight"] != after["encoder.0.weight"]).mean() > 0.99


def test_new_words_continue_a_positional_tail(evolved):
    known = evolved.actions[:-100:2] + evolved.actions[-100:]
    rows = evolved.tail[[evolved.actions.index(word) for word in known]]
    half = nw.Model(np.concatenate([evolved.network, rows.ravel()]), known)
    errors = np.abs(extended_tail(half, evolved.actions) - evolved.tail).max(axis=1)
    assert_allclose(np.quantile(errors, 0.98), 0, atol=0.005)  # a few have letters in unseen places


@pytest.mark.parametrize(
    ("method", "algorithm", "expected"),
    [
        ("evolved (ga)", "ga", "evolved (ga)"),
        ("evolved (ga)", "es", "evolved (ga), then es"),
        ("imitated", "ga", "imitated, then ga"),
        ("imitated, then ga", "ga", "imitated, then ga"),
    ],
)
def test_the_method_keeps_the_ancestry(random_model, tmp_path, method, algorithm, expected):
    replace(random_model, metadata={"method": method}).save(tmp_path / "start")
    settings = replace(SMALL, start_from=tmp_path / "start", algorithm=algorithm)
    assert nw.Trainer.create(settings, device="cpu").best.model.method == expected
