import runpy
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal
from safetensors.numpy import load_file

import neurowordle as nw

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_an_outside_optimiser_learns(kind, monkeypatch):
    pytest.importorskip("torch", reason="the example needs PyTorch")
    monkeypatch.setattr("sys.argv", ["cross_entropy.py", kind])
    ended = runpy.run_path(str(EXAMPLES / "cross_entropy.py"))
    assert ended["device"] == kind
    assert ended["before"].wins <= 10
    assert ended["after"].wins >= 28


@pytest.fixture
def stage(tmp_path, monkeypatch):
    """Runs a stage of evolved-wide on some answers, and opens the model that it made."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES / "evolved_wide")

    def run(name, model, answers, out="out.safetensors"):
        Path("answers.txt").write_text(" ".join(answers))
        monkeypatch.setattr("sys.argv", [name, model, out, "--answers", "answers.txt"])
        import_module(name).main()
        return nw.Model.load(out)

    return run


@pytest.mark.slow
def test_a_probe_wins_a_lost_game(stage, monkeypatch):
    monkeypatch.setattr("last_losses.WILD_SIGMAS", [2] * 3000)  # quicker, with few games to harm
    monkeypatch.setattr("last_losses.ATTEMPTS", 4)
    words = ["bound", "found", "mound"]
    model = stage("last_losses", "evolved", words)
    played = nw.evaluate(model, answers=words)
    assert (nw.evaluate("evolved", answers=words).wins, played.wins) == (2, 3)
    assert played.strategy["bound"][3] not in nw.load_answers()
    assert_array_equal(model.network, nw.Model.load("evolved").network)


def test_a_win_by_a_near_tie_counts_as_lost(stage, monkeypatch, capsys):
    monkeypatch.setattr("last_losses.ATTEMPTS", 1)
    monkeypatch.setattr("last_losses.WILD_SIGMAS", [])
    with pytest.raises(SystemExit, match="1 are lost or nearly lost"):
        stage("last_losses", "evolved", ["cigar", "foyer"])
    assert "2 of 2 won" in capsys.readouterr().out


def test_a_widening_that_still_does_harm_is_not_saved(stage, monkeypatch, answers):
    monkeypatch.setattr("widen.GENERATIONS", 1)
    with pytest.raises(SystemExit, match="still do harm"):
        stage("widen", "evolved", answers[::300])
    assert not Path("out.safetensors").exists()


@pytest.mark.slow
def test_a_widened_network_plays_no_worse(stage, monkeypatch, answers):
    monkeypatch.setattr("widen.CALM_GENERATIONS", 5)
    words, narrow = answers[::300], nw.Model.load("evolved")
    model = stage("widen", "evolved", words)
    assert sorted(model.actions) == sorted(nw.load_guesses())
    assert_array_equal(model.genome[: len(narrow.genome)], narrow.genome)
    before, after = (nw.evaluate(player, answers=words) for player in (narrow, model))
    assert after.total_guesses <= before.total_guesses
    assert model.method == "evolved (ga), then row evolution"
    assert sorted(model.metadata["answers"].split()) == sorted(answers)


@pytest.mark.parametrize(
    ("model", "answer", "out", "cause"),
    [
        ("missing.safetensors", "cigar", "out.safetensors", "missing.safetensors"),
        ("hard.safetensors", "cigar", "out.safetensors", "under the repeat mask"),
        ("forced.safetensors", "cigar", "out.safetensors", "from its own opener"),
        ("evolved-wide", "cigar", "out.safetensors", "no words to add"),
        ("evolved", "cigar", "missing/out.safetensors", "can't write in the folder missing"),
        ("evolved", "mouch", "out.safetensors", "can't play MOUCH"),
        ("evolved", "cigar", "hard.safetensors", "exists already"),
    ],
)
def test_a_stage_refuses_what_it_cant_do(stage, capsys, model, answer, out, cause):
    replace(nw.Model.load("evolved"), mask="hard").save("hard.safetensors")
    replace(nw.Model.load("evolved"), metadata={"opener": "slate"}).save("forced.safetensors")
    with pytest.raises(SystemExit):
        stage("widen", model, [answer], out)
    assert cause in capsys.readouterr().err
    assert not Path("out.safetensors").exists()
    assert nw.Model.load("hard.safetensors").mask == "hard"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("library", "algorithm", "genes"),
    [("evosax", "with_evosax:OpenES", "network"), ("cma", "with_pycma:CMA", "trunk.2.bias")],
)
def test_a_library_learns_in_a_full_run_that_resumes(
    device, tmp_path, monkeypatch, library, algorithm, genes
):
    pytest.importorskip(library)
    monkeypatch.syspath_prepend(EXAMPLES)
    sizes = {"sample": 20, "population": 16, "generations": 30, "check_every": 10}
    usual = {"split_weights": (0, 0, 0, 0), "sigma_start": 0.4}  # on either device
    settings, seen = nw.Settings(algorithm=algorithm, genes=[genes], **sizes, **usual), []
    best = nw.evolve(tmp_path / "whole", settings, device=device, on_progress=seen.append)
    assert best.total_guesses < seen[0].best.total_guesses - 5
    with pytest.raises(ZeroDivisionError):
        nw.evolve(tmp_path, settings, device=device, on_progress=lambda at: 1 / (at.generation - 7))
    nw.resume(tmp_path, device=device)
    whole, cut = (load_file(at / "checkpoint.safetensors") for at in (tmp_path / "whole", tmp_path))
    assert_array_equal(cut["centre"], whole["centre"])
