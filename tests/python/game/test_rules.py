import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurowordle as nw
import oracle

words = st.text("abcde", min_size=5, max_size=5)


@given(words, words)
def test_feedback_matches_the_oracle_and_both_notations_read_back(guess, answer):
    tiles = nw.feedback(guess, answer)
    assert tiles == oracle.tiles_for(guess, answer)
    marks = nw.with_overflow(guess, tiles)
    assert nw.parse_tiles(marks) == nw.parse_tiles(tiles.upper()) == tiles
    for letter, tile, mark in zip(guess, tiles, marks, strict=True):
        assert (mark == ".") == (tile == "b" and letter in answer)


def test_a_grid_plays_until_it_is_won():
    grid = nw.WordleGrid("TENET")
    assert grid.is_virgin()
    assert [grid.play("eerie"), grid.play("tenet")] == ["ygbbb", "ggggg"]
    assert grid.board == [("eerie", "ygbbb"), ("tenet", "ggggg")]
    assert grid.is_won()
    with pytest.raises(nw.InputError, match="the game is over"):
        grid.play("crane")


@pytest.mark.parametrize("text", ["", "four", "toolong", "ab1de", "naïve", "café", "ab\udcffde"])
def test_a_grids_word_is_five_letters(text):
    with pytest.raises(nw.InputError, match="five letters"):
        nw.WordleGrid(text)


@pytest.mark.parametrize("text", ["", "four", "toolong", "ab de", "ab\udcffde", "a" * 13])
def test_feedback_needs_two_words_of_one_length(text):
    with pytest.raises(nw.InputError, match="is not a word of"):
        nw.feedback(text, "crane")
