import csv
import json
import shutil
import statistics
from contextlib import nullcontext

import pytest

import neurowordle as nw
from neurowordle.sweeps.plan import Plan

SWEEP = """
sample = 12
held_out = 0.25
population = 4
elites = 1
games = 140
checkpoint_every = 2
seeds = [5, 6, 7]
[vary]
algorithm = ["ga", "es"]
"""


def summary(folder):
    with (folder / "summary.csv").open(newline="") as file:
        return [row | {"seconds": None} for row in csv.DictReader(file)]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "sweep.toml").write_text(SWEEP)
    return tmp_path / "sweep.toml"


@pytest.mark.slow
def test_a_sweep_has_one_game_one_budget_and_true_means(cli, file, tmp_path):
    out = tmp_path / "out"
    rows = json.loads(cli("sweep", file, "--out", out, "--task-seed", 2, "--json").out)
    assert [(row["settings"], row["runs"]) for row in rows] == [
        ({"algorithm": name}, 3) for name in ("ga", "es")
    ]
    game = nw.Trainer.create(nw.Settings(sample=12, held_out=0.25, seed=2)).task.answers
    for row in rows:
        folders = [out / folder for folder in row["folders"]]
        assert {nw.load_answers(folder / "answers.txt") for folder in folders} == {game}
        means = [nw.evaluate(folder).mean_guesses for folder in folders]
        expected = {"mean": statistics.mean(means), "sd": statistics.stdev(means)}
        assert row["mean_guesses"] == pytest.approx(expected)
    assert {row["games"] for row in summary(out)} == {"144"}
    assert "algorithm=es" in (out / "report.html").read_text()
    table = cli("sweep", file, "--out", out, "--task-seed", 2).out
    assert f"{rows[1]['wins']['mean']:.1f} ± {rows[1]['wins']['sd']:.1f}" in table.splitlines()[3]
    assert "task_seed was 2, not 0" in cli("sweep", file, "--out", out).refusal()


@pytest.mark.slow
def test_a_killed_sweep_gives_the_same_summary(device, file, tmp_path):
    whole, cut, repeated = tmp_path / "whole", tmp_path / "cut", set()

    def copy(name, progress):
        if name.endswith("es/seed-6") and progress.generation == 3:
            shutil.copytree(whole, cut)

    rows = nw.sweep(file, whole, device=device, on_progress=copy)
    assert nw.sweep(file, cut, device=device, on_progress=lambda n, _: repeated.add(n)) == rows
    assert summary(cut) == summary(whole)
    assert len(repeated) == 3


@pytest.mark.slow
def test_it_goes_on_past_a_run_that_fails_and_tries_it_again(file, tmp_path):
    file.write_text(
        "seeds = [1]\ngenerations = 1\npopulation = 2\n"
        "[case.'=late']\nanswers = 'late.txt'\n[case.'../fine']\nsample = 5\nrecipe = 'original'"
    )
    with pytest.warns(nw.InputWarning, match=r"failed, and the sweep goes on.*late\.txt"):
        failed, fine = nw.sweep(file, tmp_path / "out")
    assert (failed.runs, failed.wins, fine.runs) == (0, None, 1)
    assert [(row["case"], bool(row["error"])) for row in summary(tmp_path / "out")] == [
        ("'=late", True),
        ("../fine", False),
    ]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "sweep.toml"]
    (tmp_path / "late.txt").write_text("crane moist")
    assert [row.runs for row in nw.sweep(file, tmp_path / "out")] == [1, 1]


@pytest.fixture
def quick(file, tmp_path, monkeypatch):
    """Writes a sweep of one generation, and carries it out with no report."""
    monkeypatch.setattr("neurowordle.sweeps.running.report", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w.txt").write_text("crane moist lumpy")

    def run(text, source=file):
        file.write_text(f"generations = 1\npopulation = 2\n{text}")
        return nw.sweep(source, "out", device="cpu")

    return run


def test_a_run_is_never_shown_under_other_settings(quick):
    top = "answers = 'w.txt'\nseeds = [0]\n[case.a]\n"
    quick(top + "[case.b]\nsigma_start = 0.1")
    assert [row.runs for row in quick(top, source="sweep.toml")] == [1]
    with pytest.raises(nw.InputError, match=r"sigma_start was 0\.1, not 9"):
        quick(top + "[case.b]\nsigma_start = 9")


def test_a_later_seed_must_have_the_same_words(quick, tmp_path):
    quick("answers = 'w.txt'\nseeds = [0]")
    (tmp_path / "w.txt").write_text("plank blank")
    with pytest.warns(nw.InputWarning, match="has a file changed"):
        assert quick("answers = 'w.txt'\nseeds = [0, 1]")[0].runs == 1


def test_a_sweep_from_a_run_keeps_its_game(quick, tmp_path):
    nw.evolve("old", nw.Settings(sample=9, seed=1, generations=1, population=2))
    (row,) = quick("from = 'old'\nseeds = [3]\nfitness = 'graded'")
    assert nw.load_answers(f"out/{row.folders[0]}/answers.txt") == nw.load_answers(
        "old/answers.txt"
    )


def test_a_run_that_a_signal_stopped_is_not_taken_for_finished(quick, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("neurowordle.runs.loop.deferred_signals", lambda: nullcontext([15]))
        assert quick("sample = 4")[0].runs == 0
    assert quick("sample = 4")[0].runs == 3


def test_a_shared_setting_reaches_only_the_methods_that_have_it(file):
    file.write_text("elites = 1\nmargin = 0.2\n[vary]\nalgorithm = ['ga', 'es', 'imitate']")
    shared = [case.settings.keys() & {"elites", "margin"} for case in Plan.read(file, {}).cases]
    assert shared == [{"elites"}, set(), {"margin"}]


def test_an_error_in_the_callback_ends_the_sweep(file, tmp_path):
    with pytest.raises(ZeroDivisionError):
        nw.sweep(file, tmp_path / "out", on_progress=lambda *_: 1 / 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("seed = 1", "list of seeds"),
        ("seeds = 3", "seeds must be a list"),
        ("seeds = [1, 1]", "listed twice"),
        ("[vary]\npopulation = 8", "population must be a list of values"),
        ("[vary]\npopulaton = [8]", "did you mean population"),
        ("[vary]\npopulation = [8, 0]", "population=0: population must be"),
        ("[vary]\ngames = [8, 9]", "games is the same for all"),
        ("step = 0.1", "step is a setting of none of the cases"),
        ("[case.a]\nalgorithm = 'es'\nelites = 1", "a: elites is a setting of ga"),
        (f"[vary]\nbatch = {[*range(1, 200)]}\nelites = {[*range(50)]}", "the limit is 10,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_sweep_is_refused_before_any_work(cli, file, tmp_path, text, cause):
    file.write_text(text)
    assert cause in cli("sweep", file, "--out", tmp_path / "out").refusal()
    assert not (tmp_path / "out").exists()
