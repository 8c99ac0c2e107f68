"""What follows from a setting's declaration."""

import json
import runpy
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
import typer

import neurowordle as nw
from neurowordle.cli.setting_flags import given_by_flags, with_setting_flags
from neurowordle.runs.declaration import ByJob, Need, setting
from neurowordle.runs.values import Number, Several
from neurowordle.system import memory

SMALL = nw.Settings(sample=10, population=4, generations=1)
FLAGS = ["--sample", 10, "--population", 4, "--generations", 1, "--device", "cpu"]


@dataclass(frozen=True, kw_only=True)
class Extended(nw.Settings):
    warm_up: tuple = setting(
        ByJob((1, 2), gpu=(3, 4)),
        Several(Number(1, 9), "numbers", 2),
        "An example.",
        only_for={"algorithm": ("ga",)},
        idle_without=Need("elites", lambda settings: settings.elites),
    )


def test_one_declaration_gives_a_flag_a_key_and_every_check(tmp_path, capsys):
    app = typer.Typer()

    @app.command()
    @with_setting_flags(Extended)
    def command(**flags):
        print(Extended(**given_by_flags(Extended, flags)).warm_up)

    app(["--warm-up", "5, 6"], standalone_mode=False)
    assert capsys.readouterr().out == "(5, 6)\n"
    (tmp_path / "run.toml").write_text("warm-up = [7, 8]")
    assert nw.read_config(tmp_path / "run.toml", Extended) == {"warm_up": [7, 8]}
    assert Extended().with_defaults("cuda", 100).warm_up == (3, 4)
    with pytest.raises(nw.InputError, match="warm_up must be a whole number from 1 to 9, not 10"):
        Extended(warm_up=(1, 10))
    with pytest.raises(nw.InputError, match="warm_up is a setting of ga, not of es"):
        Extended(warm_up=(1, 1), algorithm="es")
    with pytest.warns(nw.InputWarning, match="warm_up has no effect without elites"):
        nw.Trainer.create(Extended(warm_up=(1, 1), sample=5, population=2), device="cpu")


def test_the_manuals_page_is_up_to_date():
    script = runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "settings_page.py"))
    assert script["PAGE"].read_text() == script["page"](), "run scripts/settings_page.py"


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({"curriculum_until": 0.2}, "curriculum_until"),
        ({"islands": 2, "migrate_every": 5}, "migrate_every"),
        ({"crossover": "none", "parents_per_child": 2}, "parents_per_child"),
        ({"shaping_start": 0, "shaping_end": 0, "opener_weight": 5}, "opener_weight"),
        ({"opener": "salet", "opener_weight": 5}, "opener_weight"),
        ({"shaping_start": 0, "shaping_end": 0, "split_weights": (1, 0, 0, 0)}, "split_weights"),
        ({"fitness": "wins", "shaping_end": 1}, "shaping_end"),
        ({"layer_sigmas": (0,) * 5}, "layer_sigmas"),
        ({"forced_rows": (2,)}, "forced_rows"),
        ({"by_turn": True}, "by_turn"),
    ],
)
def test_a_setting_with_no_effect_is_named_once_and_its_run_resumes(tmp_path, changes, name):
    with pytest.warns(nw.InputWarning, match=f"^{name} ") as caught:
        best = nw.evolve(tmp_path, replace(SMALL, **changes), device="cpu")
    assert len(caught) == 1
    assert nw.resume(tmp_path, changes, device="cpu") == best


def test_a_default_that_is_typed_out_is_warned_of_too(cli, tmp_path):
    outcome = cli("evolve", "--out", tmp_path, *FLAGS, "--migrate-every", 50)
    assert "warning: migrate_every has no effect without migrants" in outcome.err


def test_a_race_that_outlasts_the_budget_says_so(tmp_path):
    race = replace(SMALL, generations=None, seconds=0.001, islands=2, race_for=10**6)
    with pytest.warns(nw.InputWarning, match="before its race was decided"):
        nw.evolve(tmp_path, race, device="cpu")


@pytest.mark.parametrize(
    "changes", [{"algorithm": "es"}, {"islands": 16}, {"islands": 3, "elites": 5}]
)
def test_the_population_that_is_suggested_runs(monkeypatch, changes):
    monkeypatch.setattr(memory, "free_host_bytes", lambda: 200 * 10**6)
    with pytest.raises(nw.InputError, match=r"\d+ would fit") as refusal:
        nw.Trainer.create(replace(SMALL, population=96_000, **changes), device="cpu")
    size = int(str(refusal.value).split()[-3])
    trainer = nw.Trainer.create(replace(SMALL, population=size, **changes), device="cpu")
    assert len(trainer.step(0)) == size


def test_a_budget_in_games_ends_with_the_generation_that_reaches_it(cli, tmp_path):
    cli("evolve", "--out", tmp_path, "--sample", 10, "--population", 4, "--games", "1e2")
    last = json.loads((tmp_path / "metrics.jsonl").read_text().splitlines()[-1])
    assert (last["generation"], last["games"]) == (3, 120)


def test_the_task_seed_alone_draws_the_game():
    def words(**seeds):
        settings = replace(SMALL, held_out=0.2, curriculum=4, **seeds)
        task = nw.Trainer.create(settings, device="cpu").task
        return task.answers, task.held_out

    assert words(seed=1) == words(seed=2, task_seed=1) != words(seed=1, task_seed=2)


def test_a_run_takes_the_options_of_word_files(cli, tmp_path):
    (tmp_path / "w.csv").write_text("first,second\ncrane,moist\nplank,lumpy\nguess,dines\n")
    flags = ["--answers", tmp_path / "w.csv", "--generations", 1, "--population", 2]
    assert cli("evolve", "--out", tmp_path / "run", *flags, "--column", 2).status == 0
    assert (tmp_path / "run" / "answers.txt").read_text().split() == ["moist", "lumpy", "dines"]
    assert "length must be 5" in cli("evolve", "--out", tmp_path / "no", "--length", 6).refusal()


def test_a_run_can_force_several_guesses(tmp_path):
    with warnings.catch_warnings(action="error"):
        best = nw.evolve(tmp_path, replace(SMALL, opener="Salet, CRONY"), device="cpu")
    assert {game[:2] for game in best.strategy.values()} == {("salet", "crony")}
    assert nw.resume(tmp_path, device="cpu") == best
