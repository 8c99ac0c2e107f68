"""The options of `evolve` that reach past one run's flags."""

import json
import sys

import pytest

import neurowordle as nw

SMALL = ["--sample", 20, "--population", 8, "--generations", 4, "--device", "cpu"]


def settings_in(folder):
    return json.loads((folder / "settings.json").read_text())


def test_a_config_holds_any_setting_and_flags_win(cli, tmp_path):
    (tmp_path / "words.txt").write_text("crane moist lumpy dines rowth")
    text = (
        'answers = "words.txt"\r\nseconds = 500\r\nseed = 4\r\npopulation = 6\r\nhard = true\r\n'
        'tail-sigma = 0.1\r\nlayer_sigmas = [1, 1, 0.5, 1, 1]\r\ndevice = "cpu"\r\n'
    )
    (tmp_path / "run.toml").write_text(text, "utf-8-sig")
    flags = ["--config", tmp_path / "run.toml", "--generations", 2, "--seed", 5]
    assert cli("evolve", "--out", tmp_path / "run", *flags).status == 0
    stored = settings_in(tmp_path / "run")
    expected = {"seconds": None, "seed": 5, "population": 6, "mask": "hard", "tail_sigma": 0.1}
    assert stored == stored | expected | {"layer_sigmas": [1, 1, 0.5, 1, 1]}
    assert len(nw.load_answers(tmp_path / "run" / "answers.txt")) == 5
    assert cli("evolve", "--out", tmp_path / "run", *flags, "--resume").status == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("populaton = 8", "'populaton' is not a setting; did you mean population?"),
        ("population = 8.5", "population must be a whole number"),
        ('population = "8"', "population must be a whole number"),
        ("sigma_start = nan", "sigma_start must be a number"),
        ("split_weights = 20", "split_weights must be a list of 4 numbers"),
        ("split_weights = [1, -1, 0, 0]", "split_weights must be a number from 0.0"),
        ("layer_sigmas = [1, 2]", "layer_sigmas must be a list of 5 numbers"),
        ('selection = "roulette"', "selection"),
        ("tail-sigma = 1\ntail_sigma = 2", "given twice"),
        ("[ga]\nelites = 1", "'ga' is not a setting"),
        ("seed = ", "line 1"),
        ("hard = 1", "hard must be true or false"),
        ('algorithm = "es"\nelites = 1', "elites is a setting of ga"),
        ("tournament_size = 3", "a setting of tournament, not of truncation"),
        ("betas = [0.5, 0.9]", "betas is a setting of es"),
        ("islands = 3\npopulation = 8", "multiple of 6"),
        ("migrants = 1", "migrants need several islands"),
        ("elites = 8\npopulation = 8", "no room for a child"),
        ("tail_share = 0.5", "tail_share needs a tail_sigma"),
        ('openers = ["trace", "qqqqq"]', "QQQQQ"),
        ("held_out = 1", "held_out"),
        ('from = "nowhere"', "nowhere"),
    ],
)
def test_a_bad_config_is_refused_by_name_before_any_work(cli, tmp_path, text, cause):
    (tmp_path / "run.toml").write_text(text + "\n")
    outcome = cli("evolve", "--out", tmp_path / "run", "--config", tmp_path / "run.toml")
    assert cause.lower() in outcome.refusal().lower()
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("algorithm", ["ga", "es"])
def test_a_run_from_a_model_needs_that_file_only_at_the_start(cli, tmp_path, algorithm):
    cli("evolve", "--out", tmp_path / "first", *SMALL)
    start = tmp_path / "first" / "best.safetensors"
    flags = ["--out", tmp_path / "next", *SMALL, "--sample", 30, "--algorithm", algorithm, "--json"]
    result = json.loads(cli("evolve", *flags, "--from", start).out)
    assert (result["games"], result["actions"]) == (30, 30)
    assert result["method"].startswith("evolved (ga)")
    start.unlink()
    (tmp_path / "next" / "checkpoint.safetensors").unlink()
    assert json.loads(cli("evolve", *flags, "--resume").out) == result


def test_held_out_answers_are_reported_apart(cli, tmp_path):
    result = json.loads(cli("evolve", "--out", tmp_path, *SMALL, "--held-out", 0.25, "--json").out)
    apart = nw.evaluate(tmp_path / "best.safetensors", answers=tmp_path / "held_out.txt")
    last = json.loads((tmp_path / "metrics.jsonl").read_text().splitlines()[-1])
    assert (result["games"], result["held_out"]["games"], last["held_out_games"]) == (15, 5, 5)
    assert result["held_out"]["wins"] == last["held_out_wins"] == apart.wins


def test_tensorboard_gets_each_checks_figures(cli, tmp_path):
    events = pytest.importorskip("tensorboardX.proto.event_pb2")
    assert cli("evolve", "--out", tmp_path, *SMALL, "--tensorboard").status == 0
    (file,) = (tmp_path / "tensorboard").iterdir()
    records, logged = file.read_bytes(), {}
    while records:  # each is a length, its checksum, an event, and the event's checksum
        end = 12 + int.from_bytes(records[:8], "little")
        event, records = events.Event.FromString(records[12:end]), records[end + 4 :]
        logged |= {(value.tag, event.step): value.simple_value for value in event.summary.value}
    last = json.loads((tmp_path / "metrics.jsonl").read_text().splitlines()[-1])
    for name in ("wins", "fitness", "diversity", "sigma"):
        assert logged[name, 4] == pytest.approx(last[name])


def test_without_the_extra_tensorboard_says_what_to_install(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorboardX", None)
    outcome = cli("evolve", "--out", tmp_path / "run", *SMALL, "--tensorboard")
    assert "[tensorboard]" in outcome.refusal()
    assert not (tmp_path / "run").exists()


def test_a_resume_with_nothing_to_go_on_from_says_so(cli, tmp_path):
    command = "evolve", "--out", tmp_path / "typo", "--resume", "--sample", 9, "--generations", 2
    assert cli(*command).err.count("starts afresh") == 1
    assert "afresh" not in cli(*command).err
