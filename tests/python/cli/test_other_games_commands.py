import io
import json

import pytest

SPANISH = ["añadir", "bañera", "cañada", "dañino", "engaño", "mañana", "piñata", "señora"]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{word},{at}\n" for at, word in enumerate(SPANISH, start=1))
    (tmp_path / "counted.csv").write_text("word,count\n" + rows)
    (tmp_path / "mixed.txt").write_text("\n".join([*SPANISH, "año", "sueño"]))
    (tmp_path / "five.txt").write_text("perro\ngatos\nsueño\n")
    (tmp_path / "past.txt").write_text("MAÑANA\n")
    (tmp_path / "used.txt").write_text("cigar\nrebut\n")


def result(cli, command):
    outcome = cli(*command.split(), "--json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)


def test_a_list_of_another_length_plays_from_end_to_end(cli, files):
    game = "--answers mixed.txt --length 6 --turns 3"
    found = result(cli, f"evaluate optimal {game} --mask consistent --save-strategy s.txt")
    assert (found["wins"], len(found["histogram"]), found["mask"]) == (8, 4, "consistent")
    assert found["exhaustive"]
    assert found["lower_bound"] == found["total_guesses"]
    replayed = result(cli, f"evaluate s.txt {game} --mask consistent")
    assert replayed["histogram"] == found["histogram"]
    assert result(cli, f"openers optimal {game}")[0]["score"] <= found["total_guesses"]
    assert result(cli, f"play SEÑORA --player letters {game}")["guesses"][-1] == "señora"
    assert result(cli, "absurdle --player optimal --answers mixed.txt --length 6")["proven"]


def test_excluded_words_are_no_answers_but_stay_legal(cli, files):
    found = result(cli, "evaluate buckets --answers counted.csv --exclude past.txt --opener mañana")
    assert (found["games"], found["histogram"][0]) == (7, 0)
    assert result(cli, "evaluate buckets --exclude used.txt")["games"] == 2313


def test_weights_give_the_expected_guesses(cli, files):
    game = "--answers counted.csv --weights count"
    found, best = result(cli, f"evaluate optimal {game}"), result(cli, f"openers optimal {game}")[0]
    assert found["expected_guesses"] == pytest.approx(best["score"])
    assert found["expected_guesses"] < found["mean_guesses"]


def test_several_boards_are_shown_side_by_side(cli):
    shown = cli("play", "cigar,rebut", "--player", "entropy", "--opener", "cigar").out
    assert shown.startswith(" C  I  G  A  R    C  I  G  A  R   ggggg,bbbby\n")
    assert "-,ggggg\nWon in" in shown
    assert "standard error" in cli("evaluate", "buckets", "--boards", 2, "--games", 5).out


def test_a_search_that_is_cut_short_says_its_bound(cli):
    shown = cli("evaluate", "optimal", "--opener", "fuzzy", "--seconds", 0.01).out
    assert "Unproven" in shown
    assert "takes at least" in shown
    assert "Proven" not in shown


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("evaluate evolved --answers five.txt", "five.txt, line 3: 'sueño' is not a word of five"),
        ("evaluate evolved --turns 7", "a network plays six turns, not 7"),
        ("play cigar,rebut", "a network plays one board, not 2"),
        ("absurdle --player evolved --answers five.txt", "a network plays words of five letters"),
        ("evaluate optimal --boards 2", "several boards are for the heuristics"),
        ("evaluate buckets --boards 9", "boards must be from 1 to 8"),
        ("evaluate buckets --boards 2 --hard", "no hard mode"),
        ("evaluate buckets --boards 2 --save-strategy s.txt", "for one board"),
        ("evaluate buckets --boards 4 --answers five.txt", "need as many answers"),
        ("evaluate buckets --games 5", "for several boards"),
        ("evaluate buckets --turns 0", "turns must be from 1 to 100"),
        ("evaluate buckets --answers counted.csv --guesses five.txt", "the guesses have five"),
        ("evaluate buckets --mask consistent --opener crane,crane", "doesn't fit"),
        ("evaluate optimal --hard --turns 5 --opener salet", "within five guesses"),
        ("play cigar --player buckets --boards 2", "one answer for each of the 2 boards"),
        ("openers buckets --progress p.jsonl", "for optimal"),
        ("openers optimal --workers 2", "also give --ray"),
    ],
)
def test_what_cannot_be_played_is_refused(cli, files, command, reason):
    assert reason in cli(*command.split()).refusal()


@pytest.mark.parametrize("boards", [1, 3])
def test_a_person_plays_another_game(cli, files, monkeypatch, boards):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(["crane", *SPANISH]).upper()))
    game = result(cli, f"play --answers counted.csv --boards {boards} --turns 8 --seed 1")
    hidden = game["answer"].split(",")
    assert (game["won"], len(hidden)) == (True, boards)
    assert game["guesses"] == SPANISH[: max(map(SPANISH.index, hidden)) + 1]


def test_share_text_is_refused_when_spaces_split_the_answers(cli):
    refused = cli("play", "cigar rebut", "--player", "buckets", "--share")
    assert "for one board" in refused.refusal()
