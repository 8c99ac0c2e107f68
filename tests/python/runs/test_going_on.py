"""Going on from an earlier run's folder or model, and resuming when its files have changed."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from safetensors.numpy import load_file

import neurowordle as nw

FIRST = nw.Settings(sample=20, held_out=0.2, seed=1, mask="hard", population=8, generations=6)
STILL = {"sigma_start": 1e-6, "sigma_end": 1e-6, "decay": 0}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A run that was stopped halfway."""
    folder = tmp_path_factory.mktemp("first")
    with pytest.raises(ZeroDivisionError):
        nw.evolve(folder, FIRST, device="cpu", on_progress=lambda at: 1 / (3 - at.generation))
    return folder


def words(folder):
    return [(folder / f"{name}.txt").read_text() for name in ("answers", "held_out", "actions")]


def test_a_folder_brings_its_game(cli, first, tmp_path):
    flags = ["--from", first, "--generations", 2, "--population", 4, "--seed", 9]
    outcome = cli("evolve", "--out", tmp_path, *flags, "--device", "cpu", "--json")
    assert "warning" not in outcome.err
    assert (words(tmp_path), json.loads(outcome.out)["mask"]) == (words(first), "hard")
    assert cli("evolve", "--out", tmp_path, *flags, "--resume", "--json").out == outcome.out


def test_a_folder_brings_its_population(device, first):
    parents = load_file(first / "checkpoint.safetensors")["genomes"]
    settings = nw.Settings(start_from=first, population=8, crossover="none", **STILL)
    trainer = nw.Trainer.create(settings, device=device)
    children = trainer.population.read(trainer.ask(0)).astype(float)
    distances = np.abs(children[:, None] - parents).max(axis=2)
    assert len(parents) > 1
    assert_allclose([*distances.min(axis=0), *distances.min(axis=1)], 0, atol=1e-3)

    strategy = nw.Trainer.create(nw.Settings(start_from=first, algorithm="es"), device=device)
    centre = strategy.save()[1]["centre"]
    assert_allclose(centre, parents.mean(axis=0, dtype=float), atol=1e-6)


def test_only_the_best_can_be_taken(first):
    settings = nw.Settings(start_from=first, only_best=True, population=2, **STILL)
    trainer = nw.Trainer.create(settings, device="cpu")
    best = nw.Model.load(first / "best.safetensors")
    assert_allclose(trainer.population.read(trainer.ask(0))[0], best.network, atol=1e-3)


def test_what_is_given_wins_over_the_folders_game(cli, first, tmp_path):
    flags = ["--from", first, "--generations", 1, "--population", 2, "--batch", 2, "--json"]
    wider = json.loads(cli("evolve", "--out", tmp_path / "a", *flags, "--actions", "guesses").out)
    assert (wider["actions"], words(tmp_path / "a")[:2]) == (12972, words(first)[:2])
    whole = cli("evolve", "--out", tmp_path / "b", *flags, "--answers", "original", "--held-out", 0)
    assert json.loads(whole.out)["games"] == 2315


def test_the_new_run_needs_the_old_one_only_at_its_start(first, tmp_path):
    shutil.copytree(first, tmp_path / "old")
    settings = nw.Settings(start_from=tmp_path / "old", population=8, generations=3)
    nw.evolve(tmp_path / "new", settings, device="cpu")
    before = load_file(tmp_path / "new" / "checkpoint.safetensors")["genomes"]
    shutil.rmtree(tmp_path / "old")
    (tmp_path / "new" / "checkpoint.safetensors").unlink()
    nw.resume(tmp_path / "new", device="cpu")
    assert_array_equal(load_file(tmp_path / "new" / "checkpoint.safetensors")["genomes"], before)


@pytest.mark.filterwarnings("ignore:this run lacks")
def test_a_model_on_another_sample_is_told_how_to_keep_its_game(first):
    settings = nw.Settings(start_from=first / "best.safetensors", sample=20, mask="hard")
    with pytest.warns(nw.InputWarning, match=r"only 0 of its 20 answers.*--task-seed"):
        nw.Trainer.create(settings, device="cpu")
    nw.Trainer.create(replace(settings, task_seed=1), device="cpu")


@pytest.mark.parametrize("fate", ["rewritten", "deleted"])
def test_a_resumed_run_says_that_it_keeps_its_own_words(tmp_path, fate):
    file = tmp_path / "w.txt"
    file.write_text("crane moist lumpy")
    settings = nw.Settings(answers=file, population=2, generations=1)
    best = nw.evolve(tmp_path / "run", settings, device="cpu")
    file.write_text("plank blank") if fate == "rewritten" else file.unlink()
    with pytest.warns(nw.InputWarning, match=r"w\.txt .* keeps its own copy"):
        assert nw.resume(tmp_path / "run", {"answers": file}, device="cpu") == best


def test_a_default_that_is_passed_wins_too(first):
    with pytest.warns(nw.InputWarning, match="mask is hard"):
        trainer = nw.Trainer.create(nw.Settings(start_from=first, mask="repeat", population=2))
    assert trainer.settings.mask == "repeat"
    assert nw.Trainer.create(replace(nw.Settings(), start_from=first)).settings.mask == "hard"


def test_hard_mode_never_lowers_a_mask(cli, tmp_path):
    flags = ["--generations", 1, "--population", 2, "--json"]
    cli("evolve", "--out", tmp_path / "a", "--sample", 5, "--mask", "consistent", *flags)
    (tmp_path / "r.toml").write_text("sample = 5\nmask = 'consistent'\n[[stage]]\n[[stage]]")
    sources = {
        "a": ["--resume"],
        "b": ["--from", tmp_path / "a"],
        "c": ["--recipe", tmp_path / "r.toml"],
    }
    for out, source in sources.items():
        outcome = cli("evolve", "--out", tmp_path / out, *source, "--hard", *flags)
        assert json.loads(outcome.out)["mask"] == "consistent"


def test_a_game_with_held_out_answers_can_grow(first):
    task = nw.Trainer.create(nw.Settings(start_from=first, sample=100, population=2)).task
    assert (len(task.answers), len(task.held_out)) == (80, 20)
    assert set(nw.load_answers(first / "answers.txt")) < set(task.answers)
