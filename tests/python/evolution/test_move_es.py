"""Runs of move ES. tests/cpp/moves_test.cpp holds its trials and steps against plain loops."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import neurowordle as nw
from neurowordle._native import NO_ACTION
from neurowordle.evolution.default_algorithm import with_default_algorithm
from neurowordle.evolution.move_es.games import GamesInProgress
from neurowordle.evolution.move_es.strategy import pace
from neurowordle.genome import LAYERS
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.preparation import prepare

SMALL = nw.Settings(
    algorithm="move-es", sample=30, generations=4, boards=32, mutants=16, check_every=2
)


class StoppedError(Exception):
    pass


def stop_at(generation):
    def stop(progress):
        if progress.generation == generation:
            raise StoppedError

    return stop


def tensors(folder):
    return RunFolder(folder).load_checkpoint().tensors


def layers_of(genome):
    return [genome[at : at + (inputs + 1) * outputs] for _, inputs, outputs, at in LAYERS]


@pytest.mark.slow
def test_it_learns_a_small_game_and_its_best_plays_as_it_says(tmp_path, device):
    chosen = replace(SMALL, generations=60, boards=96, mutants=32, step=0.05, check_every=20)
    best = nw.evolve(tmp_path, chosen, device=device)
    assert best.wins >= 29  # any six words win six
    assert best.mean_guesses < 3.3
    assert best.conditions.method == "evolved (move-es)"
    assert nw.evaluate(tmp_path, device=device).strategy == best.strategy


def test_a_run_repeats_whatever_the_threads_and_the_resumes(tmp_path, device):
    chosen = replace(SMALL, forced_openers=0.5, forced_rows=(1, 3), held_out=0.1)
    nw.evolve(tmp_path / "whole", chosen, device=replace(device, threads=1))
    with pytest.raises(StoppedError):
        nw.evolve(tmp_path / "cut", chosen, device=device, on_progress=stop_at(3))
    nw.resume(tmp_path / "cut", device=replace(device, threads=3))
    whole, cut = tensors(tmp_path / "whole"), tensors(tmp_path / "cut")
    assert {"centre", "momentum", "best", "most_wins"} <= whole.keys() == cut.keys()
    for name in whole:
        assert_array_equal(whole[name], cut[name])


def test_layers_keep_their_size_and_a_frozen_one_its_weights(tmp_path, device):
    nw.evolve(tmp_path, replace(SMALL, layer_sigmas=(0, 1, 1, 1, 1), step=0.3), device=device)
    before = layers_of(nw.Model.load(RunFolder(tmp_path).ancestor).genome.astype(np.float32))
    after = layers_of(tensors(tmp_path)["centre"])
    assert [np.array_equal(*pair) for pair in zip(before, after, strict=True)] == [1, 0, 0, 0, 0]
    assert_allclose([*map(np.linalg.norm, after)], [*map(np.linalg.norm, before)], rtol=2e-3)


@pytest.mark.parametrize("mask", ["repeat", "hard", "consistent"])
def test_it_takes_any_mask_and_an_opener_that_is_no_action(tmp_path, device, mask):
    best = nw.evolve(tmp_path, replace(SMALL, mask=mask, opener="salet,qajaq"), device=device)
    assert {guesses[:2] for guesses in best.strategy.values()} == {("salet", "qajaq")}
    assert best.conditions.mask == mask


def test_a_run_goes_on_from_the_centre_of_another_and_has_a_report(tmp_path, cli):
    nw.evolve(tmp_path / "a", SMALL, device="cpu")
    flags = "--seconds", 0.001, "--step", 0, "--boards", 8, "--device", "cpu"
    assert cli("evolve", "--out", tmp_path / "b", "--from", tmp_path / "a", *flags).status == 0
    assert_array_equal(
        tensors(tmp_path / "b")["centre"], tensors(tmp_path / "a")["centre"].astype("f2")
    )
    assert cli("report", tmp_path / "a", "--out", tmp_path / "a.html").status == 0
    assert "move ES" in (tmp_path / "a.html").read_text()


@settings(max_examples=15)
@given(st.integers(0, 2**32), st.sampled_from([{}, {"forced_openers": 0.5, "forced_rows": (2,)}]))
def test_a_game_takes_its_move_until_it_ends(seed, forced):
    whole, start = prepare(replace(SMALL, sample=8, seed=seed, **forced), nw.select_device("cpu"))
    games, random = GamesInProgress(whole, start.task), np.random.default_rng(seed)
    for generation in range(1, 9):
        before, moves = games.table.tolist(), random.integers(-1, 8, 32).astype(np.int32)
        moves[0] = opener = random.integers(8)
        games.advance(moves, generation)
        assert games.table[0, 1] == NO_ACTION  # the place of the empty board
        for old, move, new in list(zip(before, moves, games.table.tolist(), strict=True))[1:]:
            played, now = ([word for word in row[1:] if word != NO_ACTION] for row in (old, new))
            assert new[0] not in now  # here the actions are the answers, in the same order
            if move not in (old[0], NO_ACTION) and len(played) < 5:
                assert (new[0], now) == (old[0], [*played, move])
            elif not forced:
                assert now == ([] if new[0] == opener else [opener])


def test_hard_answers_come_up_more_often():
    chosen = replace(SMALL, boards=4000, hard_answer_boost=29)
    whole, start = prepare(chosen, nw.select_device("cpu"))
    games = GamesInProgress(whole, start.task)
    games.difficulty[7] = 1
    games.advance(np.full(4000, NO_ACTION, np.int32), 1)
    assert np.mean(games.table[:, 0] == 7) == pytest.approx(0.5, abs=0.03)


def test_the_step_warms_up_and_falls_with_both_count_and_progress():
    paces = [pace(0, 0), pace(19, 0.1), pace(1999, 0.2), pace(499, 0.6), pace(1999, 1)]
    assert paces == pytest.approx([0.05, 1, 0.5, 0.51, 0.01])


@pytest.mark.parametrize(
    ("chosen", "algorithm"),
    [
        ({}, "move-es"),
        ({"seconds": 9, "sample": 50, "hard": True, "forced_openers": 1}, "move-es"),
        ({"seconds": 9, "generations": None, "start_from": "evolved"}, "move-es"),
        ({"generations": 9, "boards": 64}, "move-es"),
        ({"seconds": 9, "step": 0.01}, "move-es"),
        ({"generations": 9}, None),
        ({"games": 9}, None),
        ({"seconds": 9, "population": 64}, None),
        ({"seconds": 9, "sigma_start": 0.3}, None),
        ({"seconds": 9, "recipe": "evolved"}, None),
        ({"seconds": 9, "algorithm": "ga"}, "ga"),
    ],
)
def test_it_is_the_default_unless_something_is_meant_for_the_ga(chosen, algorithm):
    assert with_default_algorithm(chosen, None).get("algorithm") == algorithm


@pytest.mark.parametrize(("named", "method"), [({}, "move-es"), ({"algorithm": "ga"}, "ga")])
def test_a_copy_of_settings_remembers_whether_the_ga_was_named(tmp_path, named, method):
    copy = pickle.loads(pickle.dumps(replace(nw.Settings(seconds=0.001, **named), sample=9)))
    assert copy.algorithm == "ga"
    assert nw.evolve(tmp_path, copy, device="cpu").conditions.method == f"evolved ({method})"


def test_a_timed_run_keeps_the_algorithm_of_the_run_before_it(tmp_path, cli):
    def algorithm(name, *flags):
        out = tmp_path / name
        assert (
            cli("evolve", "--out", out, "--seconds", 0.001, "--device", "cpu", *flags).status == 0
        )
        return json.loads((out / "settings.json").read_text())["algorithm"]

    assert algorithm("moves", "--sample", 9) == "move-es"
    assert algorithm("more-moves", "--from", tmp_path / "moves") == "move-es"
    assert algorithm("gentler", "--from", tmp_path / "moves", "--sigma-start", 0.1) == "move-es"
    assert algorithm("ga", "--sample", 9, "--population", 4) == "ga"
    assert algorithm("ga", "--resume") == "ga"
    assert algorithm("more-ga", "--from", tmp_path / "ga") == "ga"
    assert with_default_algorithm({"seconds": 9}, "local") == {"seconds": 9}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--mutants 40", "mutants must be a multiple of 16, not 40"),
        ("--mutants 512", "256"),
        ("--boards 64 --population 8", "boards is a setting of move-es"),
        ("--algorithm move-es --tail-sigma 1", "not of move-es"),
        ("--algorithm ga --leap-size 3", "leap_size is a setting of move-es, not of ga"),
        ("--algorithm move-es --ray local", "move-es runs on one device"),
    ],
)
def test_settings_that_it_cannot_use_are_refused(tmp_path, cli, flags, cause):
    assert cause in cli("evolve", "--out", tmp_path, "--sample", 9, *flags.split()).refusal()
    assert not any(tmp_path.iterdir())


def test_a_setting_that_only_it_has_chooses_it():
    assert nw.Settings(generations=9, boards=16).algorithm == "move-es"


def test_the_command_says_when_the_settings_chose_the_ga(tmp_path, cli):
    flags = "--sample", 9, "--seconds", 0.001, "--device", "cpu"
    assert "algorithm: ga" in cli("evolve", "--out", tmp_path / "a", "--batch", 4, *flags).err
    assert "algorithm" not in cli("evolve", "--out", tmp_path / "b", *flags).err


def test_its_metrics_have_every_key_that_those_of_the_ga_have(tmp_path, device):
    def last_metrics(name, chosen):
        seen = []
        nw.evolve(tmp_path / name, chosen, device=device, on_progress=seen.append)
        return seen[-1].metrics

    own = last_metrics("own", SMALL)
    assert own.keys() == last_metrics("ga", nw.Settings(sample=9, generations=1)).keys()
    figures = [own["fitness"], *own["fitness_quartiles"]]
    assert figures == sorted(set(figures))


def test_it_has_no_trainer():
    with pytest.raises(nw.InputError, match="no population"):
        nw.Trainer.create(SMALL, device="cpu")
