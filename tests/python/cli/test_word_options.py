import json

import pytest


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.csv").write_text("crane,plank\nslate,mirth\ncrane,vodka\n")
    (tmp_path / "mixed.json").write_text('["mint", "plank", "mirth", "castle"]')
    (tmp_path / "past.txt").write_text("PLANK\n")


@pytest.mark.parametrize(
    ("flags", "count"),
    [
        ("--answers pairs.csv --column 1", 2),
        ("--answers pairs.csv --column 2", 3),
        ("--answers pairs.csv --column 2 --exclude past.txt", 2),
        ("--answers mixed.json --length 5", 2),
    ],
)
def test_the_flags_choose_the_answers(cli, flags, count):
    advice = json.loads(cli("suggest", "fuzzy:bbbbb", *flags.split(), "--json").out)
    assert len(advice["candidates"]) == count


@pytest.mark.parametrize(
    "command",
    ["review plank plank", "suggest crane:bbggb", "bench evolved"],
)
def test_each_refusal_names_a_flag_that_the_command_has(cli, command):
    assert "--column" in cli(*command.split(), "--answers", "pairs.csv").refusal()
    assert "no column '3'" in cli(*command.split(), "--answers=pairs.csv", "--column=3").refusal()
    assert "--length 5" in cli(*command.split(), "--answers", "mixed.json").refusal()
    assert "no word of 6 letters" in cli(*command.split(), "--length", "6").refusal()
