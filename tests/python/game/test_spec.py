import pickle
from dataclasses import FrozenInstanceError

import pytest

from neurowordle import InputError
from neurowordle.game.spec import GameSpec

GAME = GameSpec.load(["Cigar", "rebut"], ["salet", "REBUT"])


def test_an_answer_is_always_legal():
    assert GAME.guesses == ("salet", "rebut", "cigar")
    assert GAME.legal_opener("CIGAR") == "cigar"
    assert GAME.with_answers(("sissy",)).legal == {"salet", "rebut", "cigar", "sissy"}


@pytest.mark.parametrize(
    ("mask", "raised"), [("repeat", "hard"), ("hard", "hard"), ("consistent", "consistent")]
)
def test_hard_mode_raises_only_the_loosest_mask(mask, raised):
    game = GameSpec.load(["cigar"], ["cigar"], mask=mask, hard=True)
    assert (game.mask, game.hard) == (raised, True)


def test_it_is_a_value_that_keeps_its_native_form():
    assert GAME.lexicon is GAME.with_mask("repeat").lexicon
    assert {pickle.loads(pickle.dumps(GAME)), GAME.with_mask("hard")} - {GAME} == {
        GameSpec(GAME.answers, GAME.guesses, "hard")
    }
    with pytest.raises(FrozenInstanceError):
        GAME.mask = "hard"


@pytest.mark.parametrize(
    ("guess", "board", "reason"),
    [
        ("crane", [], "not a legal guess"),
        ("rebut", [("salet", "bybbb")], "it must contain A"),
        ("cigar", [("rebut", "ggggg")], "won in row 1"),
        ("cigar", [("salet", "bybbb")] * 6, "only six rows"),
    ],
)
def test_a_refused_guess_gets_its_reason(guess, board, reason):
    with pytest.raises(InputError, match=reason):
        GAME.with_mask("hard").next_guess(guess, board)
