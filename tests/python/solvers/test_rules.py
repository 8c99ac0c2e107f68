import random

import numpy as np
import pytest

from neurowordle import InputError, _native, feedback, load_answers, load_guesses, rules


def test_candidates_are_the_words_that_give_the_same_tiles() -> None:
    answers, chance = load_answers(), random.Random(1)
    for _ in range(20):
        answer = chance.choice(answers)
        board = [(guess, feedback(guess, answer)) for guess in chance.sample(answers, 2)]
        fitting = [w for w in answers if all(feedback(g, w) == tiles for g, tiles in board)]
        assert rules.candidates(board, answers) == tuple(fitting)
        assert answer in fitting


def test_candidates_read_both_notations() -> None:
    assert rules.candidates([("EERIE", "oM__.")], ["tenet", "beast"]) == ("tenet",)


@pytest.mark.parametrize(
    ("guess", "legal"),
    [("tenet", True), ("eerie", True), ("beast", False), ("elder", False)],
)
def test_hard_mode_keeps_greens_and_counts(guess: str, legal: bool) -> None:
    assert rules.is_legal_in_hard_mode(guess, [("eerie", "ygbbb")]) is legal


def test_a_guess_is_informative_if_it_splits_the_words() -> None:
    assert rules.is_informative("jumpy", ["boxer", "joker"])
    assert not rules.is_informative("later", ["boxer", "joker"])
    assert not rules.is_informative("boxer", ["boxer"])


@pytest.mark.parametrize("level", _native.simd_levels())
def test_the_pattern_table_follows_the_lists(level: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("NEUROWORDLE_SIMD", level)
    chance = random.Random(2)
    guesses, answers = chance.sample(load_guesses(), 131), chance.sample(load_answers(), 70)
    table = rules.pattern_table(guesses, answers)
    assert table.dtype == np.uint8
    spelt = [[rules.tiles_of_pattern(pattern) for pattern in row] for row in table.tolist()]
    assert spelt == [[feedback(guess, answer) for answer in answers] for guess in guesses]


def test_a_table_that_cannot_fit_is_refused(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("neurowordle.game.rules.free_host_bytes", lambda: 10**6)
    with pytest.raises(InputError, match="12,972 guesses and 2,315 answers need"):
        rules.pattern_table()


@pytest.mark.parametrize("row", [("cran", "bbbbb"), ("crane", "bbbbbb"), ("crane", "bbqbb")])
def test_a_bad_row_is_refused(row: tuple[str, str]) -> None:
    with pytest.raises(InputError, match="tiles"):
        rules.candidates([row], ["crane"])
