"""Share text, in and out."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurowordle as nw
from neurowordle.game.share import share_text
from oracle import tiles_for

SQUARES = "⬛⬛🟩🟩⬛\n⬛🟩🟩🟩🟩\n🟩🟩🟩🟩🟩\n"
SHARE = f"Wordle 1,502 3/6*\n\n{SQUARES}"
GUESSES = ["crane", "blank", "plank"]
BOARD = (("crane", "bbggb"), ("blank", "bgggg"), ("plank", "ggggg"))
WORDS = nw.load_answers()[::100]


@pytest.mark.parametrize(
    ("header", "hard"),
    [
        ("Wordle 1,502 3/6*", True),
        ("Wordle 1.502 3/6", False),
        ("Wordle 1\u202f502 3/6*", True),
        ("Wordle 1'502 X/6", False),
        ("#Wordle 999 3/6\\*", True),
        ("**Wordle 1,502 3/6**", False),
        ("Wordle 1,000 🎉 3/6*", True),
        ("Wordle (ES) #12 3/6", False),
        ("", False),
    ],
)
def test_a_header_is_skipped_and_its_star_means_hard_mode(header, hard):
    text = f"{header}\r\n\r\n{SQUARES}#wordle https://www.nytimes.com/games/wordle/index.html"
    for pieces in ([text, *GUESSES], [*GUESSES, text], [*text.split(), "Crane, Blank, Plank"]):
        advice = nw.suggest(pieces)
        assert (advice.board, advice.conditions.hard) == (BOARD, hard)


@pytest.mark.parametrize("line", ["{} ||{}||", "{} >!{}!<", "> {} {}", "{} `{}`"])
def test_the_marks_of_spoilers_and_quotations_are_skipped(line):
    rows = map(line.format, SQUARES.split(), GUESSES)
    assert nw.suggest("\n".join(["Wordle 1,502 3/6", *rows])).board == BOARD


@given(st.lists(st.sampled_from(WORDS), min_size=2, max_size=7, unique=True), st.booleans())
def test_what_is_shared_reads_back(words, high_contrast):
    answer, *guesses = words
    board = tuple((guess, tiles_for(guess, answer)) for guess in [*guesses, answer][:6])
    text = share_text(board, False, high_contrast=high_contrast)
    assert text.startswith("Wordle X/6\n" if len(words) == 7 else f"Wordle {len(board)}/6\n")
    assert nw.suggest([text, *dict(board)], answers=WORDS, guesses=WORDS).board == board


@pytest.mark.parametrize(
    "arguments",
    [
        ["plank", SHARE, *GUESSES],
        ["plank", *GUESSES, "share.txt"],
        ["plank", "share.txt", "crane", "blank"],
        [*GUESSES, "-"],
        [*SHARE.split(), *GUESSES],
        ["plank", "crane:bbggb", "blank", "plank", "--hard"],
        ["plank", "crane", "blank", "⬛🟩🟩🟩🟩", "plank", "--hard"],
    ],
)
def test_review_takes_rows_as_suggest_does(cli, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "share.txt").write_text(SHARE, "utf-8-sig")
    (tmp_path / "words.txt").write_text("\n".join(GUESSES))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SHARE.encode())))
    review = json.loads(cli("review", *arguments, "--answers", "words.txt", "--json").out)
    assert (review["answer"], review["hard"]) == ("plank", True)
    assert review["share"] + "\n" == SHARE.replace("1,502 ", "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([SHARE], "row 1 (⬛⬛🟩🟩⬛): it has tiles but no guess"),
        ([SHARE, "crane", "blank"], "row 3 (🟩🟩🟩🟩🟩): it has tiles but no guess"),
        ([SHARE, "crane", "moist", "plank"], "'moist' breaks hard mode"),
        (["missing.txt", "crane"], "missing.txt: No such file"),
    ],
)
def test_share_text_that_does_not_fit_its_guesses_is_refused(cli, arguments, cause):
    assert cause in cli("suggest", *arguments).refusal()


def test_play_and_review_print_it(cli):
    played = cli("play", "crane", "--opener", "crane", "--share", "--high-contrast")
    assert played.out.endswith("\nWordle 1/6\n\n🟧🟧🟧🟧🟧\n")
    reviewed = cli("review", "tarse", "tarse", "--share", "--hard")
    assert reviewed.out.endswith("\nWordle 1/6*\n\n🟩🟩🟩🟩🟩\n")
