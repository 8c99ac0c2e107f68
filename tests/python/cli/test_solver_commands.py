import io
import json
import signal
import subprocess
import sys

import pytest


def result(cli, command):
    outcome = cli(*command.split(), "--json")
    assert outcome.status == 0
    return json.loads(outcome.out)


def test_evaluate_saves_a_strategy_that_plays_the_same(cli, tmp_path):
    proof = result(cli, f"evaluate optimal --opener SALET --hard --save-strategy {tmp_path}/s.txt")
    assert (proof["total_guesses"], proof["proven"], proof["exhaustive"]) == (8122, True, False)
    assert proof["openers"] == [{"word": "salet", "total": 8122, "exact": True}]
    replayed = result(cli, f"evaluate {tmp_path}/s.txt --hard")
    assert (replayed["histogram"], replayed["worst"]) == (proof["histogram"], proof["worst"])
    assert "mask" not in replayed


def test_evaluate_shows_worst_games_and_lost_words(cli):
    lost, text = result(cli, "evaluate weighted")["lost"], cli("evaluate", "weighted").out
    assert len(lost) == 18
    assert f"Lost: {', '.join(lost).upper()}" in text
    assert f"  {lost[0].upper()}  SOARE:" in text
    assert "weighted, normal mode, ties candidate" in text


def test_a_search_says_what_it_proved(cli):
    proven = cli("evaluate", "optimal", "--openers", 2).out
    assert "Proven optimal among strategies that open with TRACE, CRATE." in proven
    assert "Unproven" in cli("evaluate", "optimal", "--opener", "fuzzy", "--seconds", 0.01).out


@pytest.mark.slow
def test_a_long_search_shows_progress_and_stops_at_ctrl_c():
    with subprocess.Popen(
        [sys.executable, "-m", "neurowordle", "evaluate", "optimal", "--openers", "12972"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert "of 12,972 openers" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130


def test_a_function_from_the_current_folder(cli, tmp_path, monkeypatch):
    (tmp_path / "an_idea.py").write_text("def last(board, words):\n    return words[-1]\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert result(cli, "play zonal --player an_idea:last")["guesses"] == ["zonal"]


@pytest.mark.slow
def test_openers(cli):
    assert result(cli, "openers letters --top 2") == [
        {"word": "raine", "score": 78},
        {"word": "raile", "score": 79},
    ]
    assert len(result(cli, "openers buckets --all")) == 12972
    assert cli("openers", "buckets", "--top", 1).out == "    1  TRACE  150\n"
    assert result(cli, "openers optimal --top 1") == [{"word": "salet", "score": 7920}]
    assert result(cli, "openers optimal --openers 2 --hard")[-1] == {"word": "trace", "score": None}


def test_absurdle_plays_guesses_then_a_player(cli):
    game = result(cli, "absurdle ARSON plied beech fugue")
    assert (game["remaining"], game["won"], game["tiles"][-1]) == ([260, 17, 1, 1], True, "ggggg")
    assert not result(cli, "absurdle agile")["won"]
    for player, length in [("buckets", 5), ("optimal", 4)]:
        game = result(cli, f"absurdle --player {player}")
        assert (game["won"], len(game["guesses"])) == (True, length)
    assert result(cli, "absurdle agile snort --player optimal")["guesses"][:2] == ["agile", "snort"]


def test_absurdle_at_the_prompt_survives_a_typing_mistake(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("agile\nsnrt\n\n SNORT \ndumpy\nchuck\n"))
    outcome = cli("absurdle")
    assert "'snrt' is not a word" in outcome.err
    assert "263 left" in outcome.out
    assert outcome.out.endswith("Won in 4.\n")
    monkeypatch.setattr(sys, "stdin", io.StringIO("agile\n"))
    assert result(cli, "absurdle")["remaining"] == [263]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("evaluate bucket", "one of champion, generalist, evolved"),
        ("evaluate no_such_module:f", "No module named"),
        ("evaluate math:pi", "not a function"),
        ("evaluate .", "is a folder"),
        ("evaluate evolved --ties listed", "--ties is for solvers"),
        ("evaluate weighted --points 1,2", "three whole numbers"),
        ("evaluate optimal --opener trace --hard", "no strategy that opens with TRACE"),
        ("evaluate optimal --cache-mb 0", "cache must be"),
        ("evaluate optimal --openers 0", "at least one opener"),
        ("evaluate buckets --save-strategy absent/s.txt", "existing folder"),
        (f"evaluate buckets --answers {__file__} --save-strategy {__file__}", "overwrite an input"),
        ("play xylyl --player buckets", "not among the answers"),
        ("openers evolved", "the solver must be one of"),
        ("openers buckets --top 0", "at least 1"),
        ("absurdle agile qqqqq", "on the board AGILE:_____, 'qqqqq' is not a legal guess"),
        ("absurdle agile snort dumpy chuck crane", "won before 'crane'"),
    ],
)
def test_bad_input(cli, command, cause):
    assert cause in cli(*command.split()).refusal()


def test_a_function_that_prints_leaves_the_json_whole(cli, tmp_path, monkeypatch):
    (tmp_path / "chatty.py").write_text(
        "print(1)\ndef f(_, words):\n    return print(2) or words[0]"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert result(cli, "play aback --player chatty:f")["won"]
    assert "chatty:name" in cli("evaluate", "chatty.py:f").refusal()
    assert "overwrite" in cli("evaluate", "chatty:f", "--save-strategy", "chatty.py").refusal()


def test_a_strategy_is_saved_through_a_link(cli, tmp_path):
    (tmp_path / "link").symlink_to("target")
    result(cli, f"evaluate buckets --save-strategy {tmp_path}/link")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").read_text().count("\n") == 2315


def test_absurdle_says_whether_the_win_is_proven(cli):
    assert result(cli, "absurdle agile --player optimal")["proven"]
    assert "proven" not in result(cli, "absurdle agile --player buckets")
