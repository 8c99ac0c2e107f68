import json
import os
import signal
import subprocess
import sys

import pytest

import neurowordle as nw

EVALUATION_KEYS = {"games", "wins", "total_guesses", "mean_guesses", "histogram", "opener"}
NETWORK_KEYS = {"mask", "actions", "method"}
SMALL = ["--sample", "30", "--population", "8", "--generations", "3"]
COMMAND = [sys.executable, "-m", "neurowordle"]


def test_evolve_reports_the_best_as_evaluate_does(cli, device, tmp_path):
    common = ["--device", device.kind, "--json"]
    evolved = cli("evolve", "--out", tmp_path, "--hard", *SMALL, *common)
    assert evolved.status == 0
    assert all(word in evolved.err for word in ("100%", "wins", "mean", "games/s"))
    best, answers = tmp_path / "best.safetensors", tmp_path / "answers.txt"
    result = json.loads(cli("evaluate", best, "--answers", answers, *common).out)
    assert result == json.loads(evolved.out)
    assert result.keys() >= EVALUATION_KEYS | NETWORK_KEYS
    assert (result["games"], result["mask"], len(result["histogram"])) == (30, "hard", 7)


def test_resume_goes_with_the_runs_own_flags_or_none(cli, tmp_path):
    first = cli("evolve", "--out", tmp_path, "--resume", "--batch", 99, *SMALL)
    assert first.status == 0
    assert cli("evolve", "--out", tmp_path, "--resume", "--batch", 99, *SMALL).out == first.out
    assert cli("evolve", "--out", tmp_path, "--resume").out == first.out


def test_evaluate_says_its_device_and_its_conditions(cli):
    outcome = cli("evaluate", "evolved")
    assert outcome.err == f"device: {nw.select_device()}\n"
    assert "of 2,315 won" in outcome.out
    assert "mask repeat, 2,315 actions, method evolved (ga)" in outcome.out


def test_play_shows_a_game(cli):
    game = json.loads(cli("play", "CIGAR", "--json").out)
    assert game["tiles"] == [nw.feedback(guess, "cigar") for guess in game["guesses"]]
    assert game["guesses"][-1] == "cigar"
    text = cli("play", "cigar").out
    assert " C  I  G  A  R   ggggg  MMMMM" in text
    assert f"Won in {len(game['guesses'])}." in text


def test_tiles_are_coloured_on_a_terminal_alone():
    def output(**environment):
        plain = {"TERM": "xterm-256color"} | environment
        inherited = {name: value for name, value in os.environ.items() if "COLOR" not in name}
        return subprocess.check_output([*COMMAND, "play", "cigar"], env=inherited | plain)

    assert b"48;5;" in output(FORCE_COLOR="1")
    assert b"\x1b" not in output()


def test_bench_reports_speed_and_the_work_done(cli, device, monkeypatch):
    games, evaluate = [], nw.Population.evaluate

    def counted(*arguments, **options):
        results = evaluate(*arguments, **options)
        games.append(results.histogram.sum())
        return results

    monkeypatch.setattr(nw.Population, "evaluate", counted)
    monkeypatch.setattr("time.perf_counter", lambda: sum(games) / 1000)  # a game takes 1 ms
    result = json.loads(
        cli("bench", "evolved", "--population", 2, "--device", device.kind, "--json").out
    )
    assert (result["device"], result["population"]) == (device.kind, 2)
    assert result["games_per_second"] == pytest.approx(1000)
    assert result["wins"] == pytest.approx(nw.evaluate("evolved").wins, abs=15)
    assert 2315 < result["boards"] < 3000


def test_text_from_a_file_stays_text(cli, random_model, tmp_path):
    method = "[red]x[/red] :smile: \x1b[2J"
    nw.Model(random_model.genome, random_model.actions, metadata={"method": method}).save(
        tmp_path / "m"
    )
    assert r"[red]x[/red] :smile: \x1b[2J" in cli("play", "aback", "--player", tmp_path / "m").out


def test_ctrl_c_prints_and_keeps_the_best(tmp_path):
    arguments = ["evolve", "--out", tmp_path, "--sample", "30", "--device", "cpu", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*COMMAND, *arguments],
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job ignores it
        **pipes,
    ) as process:
        assert "gen 0" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert process.returncode == 130
    assert "interrupted" in err
    assert "Traceback" not in err
    kept = nw.evaluate(
        tmp_path / "best.safetensors", answers=tmp_path / "answers.txt", device="cpu"
    )
    assert json.loads(out)["total_guesses"] == kept.total_guesses
