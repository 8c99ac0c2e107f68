"""Files of every released format open whole. Never make these fixtures again: add new ones.

format-1.zip is a GA's run on 20 words that was stopped after its checkpoint at generation 4 of 8.
Most of its weights are zeros and frozen, so that it packs small. format-1-es.zip,
format-1-move-es.zip, format-1-imitate.zip and format-1-reinforce.zip are the same for the other
methods.
"""

import json
import zlib
from pathlib import Path
from zipfile import ZipFile

import pytest

import neurowordle as nw
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.methods import load_settings


@pytest.fixture
def run(tmp_path):
    with ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def test_a_model_has_its_weights_and_its_ancestry(run):
    model = nw.Model.load(run / "best.safetensors")
    assert zlib.crc32(model.genome) == 3797432374
    assert (model.mask, len(model.actions), model.method) == ("repeat", 20, "sparse, then ga")
    assert nw.evaluate(model, answers=run / "answers.txt", device="cpu").total_guesses == 111


def test_a_run_goes_on_from_its_checkpoint_as_it_would_have(run):
    seen = []
    nw.resume(run, device=nw.Device("cpu", "portable"), on_progress=seen.append)
    lines = [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
    assert [progress.generation for progress in seen] == [4, 5, 6, 7, 8]
    assert [line["generation"] for line in lines] == [2, 4, 6, 8]
    assert lines[-1]["fitness"] == pytest.approx(7.9100, abs=1e-3)


@pytest.mark.parametrize(
    ("method", "best_checksum", "ending"),
    [
        ("es", 1193396516, {"games": 1280, "wins": 8, "fitness": 8.51576}),
        ("move-es", 3797432374, {"games": 4096, "current_wins": 9, "current_mean_guesses": 5.7}),
        ("imitate", 704602455, {"games": 626, "boards": 105, "loss": 3.04651}),
        ("reinforce", 1365243942, {"games": 256, "wins": 8, "loss": 17.4996}),
    ],
)
def test_the_other_methods_end_as_they_did_in_that_release(tmp_path, method, best_checksum, ending):
    if method in ("imitate", "reinforce"):
        pytest.importorskip("torch")
    with ZipFile(Path(__file__).with_name(f"format-1-{method}.zip")) as archive:
        archive.extractall(tmp_path)
    assert zlib.crc32(nw.Model.load(tmp_path / "best.safetensors").genome) == best_checksum
    seen = []
    nw.resume(tmp_path, device=nw.Device("cpu", "portable", threads=1), on_progress=seen.append)
    assert [progress.generation for progress in seen] == [4, 5, 6, 7, 8]
    # PyTorch's sums differ a little between processors.
    assert {key: seen[-1].metrics[key] for key in ending} == pytest.approx(ending, rel=2e-3)


def test_a_newer_setting_is_off_in_an_older_run(run):
    assert "split_weights" not in json.loads((run / "settings.json").read_text())
    settings = load_settings(RunFolder(run))
    assert settings.with_defaults("cuda", 20).split_weights == (0, 0, 0, 0)


@pytest.mark.slow
def test_a_run_has_its_report(run):
    assert "sparse, then ga" in nw.report([run], run / "page.html").read_text()


def test_a_sweep_of_a_recipe_goes_on_from_its_second_stage(tmp_path, monkeypatch):
    """It was stopped at generation 6 of 8, in a stage of MAP-Elites that has parents."""
    with ZipFile(Path(__file__).with_name("format-1-sweep.zip")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    seen, device = [], nw.Device("cpu", "portable")
    (row,) = nw.sweep("sweep.toml", "out", device=device, on_progress=lambda _, at: seen.append(at))
    assert [progress.generation for progress in seen] == [6, 7, 8]
    assert (row.wins.mean, seen[-1].metrics["cells"]) == (9, 8)
    assert seen[-1].metrics["fitness"] == pytest.approx(7.7417, abs=1e-3)
