"""What results look like in Jupyter, and the example notebook in a real kernel."""

import os
import re
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest
from markupsafe import Markup

import neurowordle as nw
from sample_runs import MARKUP

EXAMPLE = Path(__file__).parents[2] / "examples" / "first_network.ipynb"
GREEN, YELLOW, GREY, ORANGE, BLUE = "#538d4e", "#c9b458", "#3a3a3c", "#f5793a", "#85c0f9"
OUR_TAGS = {"b", "div", "span", "table", "td", "th", "tr"}


def text_of(result):
    return Markup(re.sub(r"</(t[dh]|div)>", " ", result._repr_html_())).striptags()


def rows_of(html):
    """Each row of tiles as its word and its colours."""
    rows = re.findall(r'<div role="img".*?</div>', html, re.DOTALL)
    return [(Markup(row).striptags(), re.findall(r"background-color:(#\w+)", row)) for row in rows]


def test_a_game_has_its_letters_and_colours(monkeypatch):
    game = nw.play("tenet", "buckets", opener="eerie")
    rows = rows_of(game._repr_html_())
    assert [word.lower() for word, _ in rows] == list(game.guesses)
    assert rows[0][1] == [YELLOW, GREEN, GREY, GREY, GREY]
    assert 'aria-label="E yellow, E green, R grey, I grey, E grey"' in game._repr_html_()
    assert f"TENET: won in {len(rows)}" in text_of(game)
    assert "TENET: lost" in text_of(replace(game, guesses=("eerie",) * 6))
    monkeypatch.setenv("NEUROWORDLE_HIGH_CONTRAST", "1")
    assert rows_of(game._repr_html_())[0][1] == [BLUE, ORANGE, GREY, GREY, GREY]


def test_each_of_several_boards_ends_with_its_own_answer():
    words = ["sueño", "dueño", "leños"]
    game = nw.play("leños,sueño", "buckets", answers=words, opener="leños")
    first, second = ["leños"], list(game.guesses)
    assert [word.lower() for word, _ in rows_of(game._repr_html_())] == first + second
    assert "LEÑOS: won in 1" in text_of(game)


def test_an_evaluation_has_its_histogram_and_its_lost_words():
    result = nw.evaluate("evolved", device="cpu")
    text = text_of(result)
    labels = [1, 2, 3, 4, 5, 6, "lost"]
    assert " ".join(f"{n} {c:,}" for n, c in zip(labels, result.histogram, strict=True)) in text
    assert str(result) in text
    assert "mask repeat" in text
    assert f"Lost: {' '.join(result.lost).upper()}" in text


def test_an_evaluation_says_what_was_proven_and_how_forced_openers_went(answers):
    result = nw.evaluate("optimal", answers=answers[:9], guesses="answers", forced_openers=2)
    assert "Proven optimal, over every opener." in text_of(result)
    assert str(result.forced) in text_of(result)


@pytest.mark.parametrize(
    ("board", "options", "expected"),
    [
        ("salet:bbbby north:bbbyb", {}, "19 words and 4 turns left TIMID 17.0%"),
        ("salet:bbbby north:bbbyb", {}, "TIMID 1.831 always"),
        ("salet:bbbby north:bbbyb", {"answers": "original"}, "TIMID 1.000 if listed"),
        ("tummy:bgggg", {"answers": ["cigar"]}, "No listed answer fits"),
        ("", {}, "14,855 words and 6 turns left Guess"),
        ("cigar:ggggg", {}, "Won in 1"),
        ("cigar:ggggg,bbbbb", {"boards": 2}, "Board 1: solved"),
        ("salet:bbbby,gybbb north:bbbyb,ybbbb", {"boards": 2}, "Board 1: 19 words TIMID 17.0%"),
    ],
)
def test_advice(board, options, expected):
    advice = nw.suggest(board, top=2, **options)
    assert expected in text_of(advice)
    assert all(guess.reason in text_of(advice) for guess in advice.suggestions)


def test_a_review_and_a_game_of_absurdle():
    review = nw.review("cigar", ["crane", "cigar"], seconds=0.01)
    assert all(turn.verdict in text_of(review) for turn in review.turns)
    assert "Won in 2. The best play expects" in text_of(review)
    game = nw.absurdle(["arise"])
    assert rows_of(game._repr_html_()) == [("ARISE", [GREY] * 5)]
    assert "168 words left" in text_of(game)


def test_text_from_users_stays_text(evolved):
    model = replace(evolved, metadata={"method": MARKUP})
    evaluation = nw.evaluate(model, answers=["cigar"], device="cpu")
    advice = nw.suggest("salet:bbbby north:bbbyb", top=1)
    results = [
        evaluation,
        nw.play("cigar", model),
        nw.absurdle(player=model),
        replace(advice, answers=MARKUP),
        replace(advice, stopped=MARKUP + os.fsdecode(b"\xff")),
        replace(nw.review("cigar", ["cigar"], seconds=0.01), answers=MARKUP),
    ]
    for result in results:
        html = result._repr_html_().encode().decode()
        assert set(re.findall(r"<(\w+)", html)) <= OUR_TAGS
        assert MARKUP in unescape(html)
        assert html.startswith('<div class="tex2jax_ignore mathjax_ignore">')


@pytest.mark.slow
def test_the_example_evolves_a_network_and_draws_its_curve_and_a_game(tmp_path, monkeypatch):
    nbclient = pytest.importorskip("nbclient", reason="needs the `docs` extra")
    nbformat = pytest.importorskip("nbformat")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")  # it is installed, so the first cell must not try to
    notebook = nbformat.read(EXAMPLE, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells), "stored outputs would go out of date"
    install, sizes, evolve, curve, play, suggest = cells
    sizes.source += "\nsettings = nw.Settings(sample=20, seconds=0.3)"

    nbclient.execute(notebook, cwd=tmp_path)

    assert install.outputs[0].text.startswith("neurowordle ")
    progress, best = (output.data["text/html"] for output in evolve.outputs)
    (folder,) = (tmp_path / "runs").iterdir()
    assert "100% done" in progress
    assert f"{nw.evaluate(folder).wins} of 20 won" in best
    assert "image/png" in curve.outputs[-1].data
    model = nw.Model.load(folder / "best.safetensors")
    assert play.outputs[0].data["text/html"] == nw.play(model.actions[0], model)._repr_html_()
    assert "TIMID" in suggest.outputs[0].data["text/html"]
