"""`assist`, a person's own game, and what reaches a terminal."""

import io
import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import neurowordle as nw

WORDS = ["batch", "catch", "hatch", "crane", "moist", "lumpy", "tenet"]


def test_assist_ends_quietly_with_no_input_at_all(cli, monkeypatch):
    with Path(os.devnull).open("w") as unreadable:
        for stream in (None, unreadable):
            monkeypatch.setattr("sys.stdin", stream)
            assert cli("assist", "catch:bgggg").status == 0


@pytest.fixture
def typing(cli, monkeypatch, tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(WORDS))

    def run(lines, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        outcome = cli(*arguments, "--answers", tmp_path / "words.txt")
        assert outcome.status == 0
        return outcome

    return run


def boards_of(outcome):
    return [json.loads(line)["board"] for line in outcome.out.splitlines()]


def test_assist_survives_mistakes_and_has_undo(typing):
    mistakes = ["undo", "fuzy bbbbb", "fuzzy bbbb", "eerie bybbb", "zzzzz bbbbb"]
    lines = [*mistakes, "", "fuzzy bbbbb", "fuzzy:gbbbb", "UNDO", "CATCH", "02222", "hatch ggggg"]
    outcome = typing([*lines, "never read"], "assist", "--json")
    catch = ["catch", "bgggg"]
    assert boards_of(outcome) == [
        [],
        [["fuzzy", "bbbbb"]],
        [],
        [catch],
        [catch, ["hatch", "g" * 5]],
    ]
    assert outcome.err.count("try again") == len(mistakes) + 1


@pytest.mark.parametrize(
    ("lines", "rows", "mistakes"),
    [
        (["catch", "bggg", "list", "bgggg"], ["catch"], 1),
        (["crane", "undo", "catch", "bgggg"], ["catch"], 0),
        (["crane", "catch bgggg"], ["catch"], 0),
        (["cacth", "catch", "bgggg"], ["catch"], 1),
        (["catch", "quit", "catch bgggg"], [], 0),
        (["catch bgggg, hatch bgggg"], ["catch", "hatch"], 0),
    ],
)
def test_a_guess_waits_for_its_tiles(typing, lines, rows, mistakes):
    outcome = typing(lines, "assist", "--json")
    assert boards_of(outcome)[-1] == [[guess, "bgggg"] for guess in rows]
    assert outcome.err.count("try again") == mistakes


def test_tiles_alone_go_with_the_first_suggestion(typing):
    outcome = typing(["list", "🟩🟩🟩🟩🟩"], "assist", "catch:bgggg")
    assert outcome.out.count("BATCH  HATCH") == 2
    assert outcome.out.endswith(" B  A  T  C  H   ggggg  MMMMM\nWon in 2.\n")


def test_fix_makes_the_change_of_a_tile_that_was_proposed(typing):
    outcome = typing(["fix", "catch bgggg", "batch bgggy", "fix"], "assist", "--json")
    assert "no change of a tile was proposed" in outcome.err
    assert boards_of(outcome)[-1] == [["catch", "bgggg"], ["batch", "bgggg"]]


def test_share_text_may_be_pasted_at_the_prompt(typing):
    pasted = ["Wordle 1,502 2/6*", "", "⬛🟩🟩🟩🟩", "🟩🟩🟩🟩🟩"]
    outcome = typing(["fuzzy bbbbb", *pasted, "cacth", "catch", "hatch"], "assist", "--json")
    last = json.loads(outcome.out.splitlines()[-1])
    assert (last["board"], last["hard"]) == ([["catch", "bgggg"], ["hatch", "ggggg"]], True)


def test_share_text_that_is_refused_leaves_the_mode_as_it_was(typing):
    pasted = ["Wordle 1,502 X/6*", "⬛🟩🟩🟩🟩", "⬛⬛⬛⬛⬛", "catch fuzzy"]
    outcome = typing([*pasted, "catch bgggg"], "assist", "--json")
    assert "breaks hard mode" in outcome.err
    assert not json.loads(outcome.out.splitlines()[-1])["hard"]


def test_assist_follows_several_boards(typing):
    mistakes = ["undo", "catch bgggg", "catch", "catch -,bgggg"]
    lines = [*mistakes, "fuzzy bbbbb bbbbb", "undo", "hatch:ggggg,bgggg", "list"]
    outcome = typing([*lines, "-,ggggg", "never read"], "assist", "--boards", 2, "--json")
    *earlier, before, last = map(json.loads, outcome.out.splitlines())
    assert [len(advice["rows"]) for advice in earlier] == [0, 1, 0]
    assert last["won"]
    assert last["rows"][1] == [before["suggestions"][0]["word"], ["-", "ggggg"]]
    assert outcome.err.count("try again") == len(mistakes)
    assert "Board 1: solved" in outcome.err


def test_assist_refuses_a_row_that_breaks_hard_mode_and_goes_on(typing):
    outcome = typing(["moist bbbby", "batch bgggg"], "assist", "catch:bgggg", "--hard", "--json")
    assert "letter 2 must be A" in outcome.err
    assert [len(board) for board in boards_of(outcome)] == [1, 2]


def test_a_persons_own_game_ends_in_a_review(typing):
    gave_up = json.loads(typing(["quit"], "play", "--seed", 1, "--json").out)
    assert (gave_up["won"], gave_up["turns"]) == (False, [])

    lines = ["four", "zzzzz", "FUZZY", gave_up["answer"]]
    outcome = typing(lines, "play", "--seed", 1, "--json")
    game = json.loads(outcome.out)
    assert (game["guesses"], game["won"]) == (["fuzzy", gave_up["answer"]], True)
    assert game["turns"][0]["skill"] > 0
    assert outcome.err.count("try again") == 2
    assert "Won in 2.\nThe best play expects" in typing(lines, "play", "--seed", 1).out


def test_a_persons_own_game_stops_after_six(typing):
    assert "Lost. The answer was" in typing(["fuzzy"] * 7, "play").out


def test_a_player_needs_an_answer(cli):
    assert "need an ANSWER" in cli("play", "--player", "buckets").refusal()


def shown(*flags, terminal=True, **variables):
    command = [sys.executable, "-m", "neurowordle", "suggest", "crane:gybbb", *flags]
    environment = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    environment |= {"TERM": "xterm-256color", "COLORTERM": "truecolor", **variables}
    reader, writer = pty.openpty() if terminal else os.pipe()
    output = b""
    with subprocess.Popen(command, stdout=writer, env=environment), suppress(OSError):
        os.close(writer)
        while chunk := os.read(reader, 4096):  # a terminal ends with an error, not with no bytes
            output += chunk
    os.close(reader)
    assert b"gybbb" in output
    return output.decode()


@pytest.mark.slow
def test_colours_follow_the_terminal_and_the_reader():
    green, orange, any_background = "48;2;83;141;78", "48;2;245;121;58", "48;2;"
    assert green in shown()
    contrasted = shown("--high-contrast")
    assert orange in contrasted
    assert green not in contrasted
    assert any_background not in shown("--high-contrast", NO_COLOR="1")
    assert "\x1b" not in shown(terminal=False)


def test_markup_in_a_row_stays_text(cli):
    message = cli("suggest", "[red]\x1b[2J:bbbbb").refusal()
    assert r"row 1 ([red]\x1b[2J:bbbbb)" in message
    assert "\x1b" not in message


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [("suggest", {"evolution", "reporting", "runs", "web"}), ("evaluate", {"assistant", "web"})],
)
def test_a_command_starts_without_the_parts_that_it_does_not_need(command, unneeded):
    arguments = [sys.executable, "-X", "importtime", "-m", "neurowordle", command, "--help"]
    imports = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    parts = set(re.findall(r"neurowordle\.(\w+)", imports))
    assert "players" in parts
    assert not parts & unneeded
    assert not re.search("jinja2|starlette|word_files", imports)


def test_every_public_name_can_be_found():
    assert all(getattr(nw, name) and name in dir(nw) for name in nw.__all__)
    assert not hasattr(nw, "advise")
    assert nw.rules.feedback is nw.feedback
