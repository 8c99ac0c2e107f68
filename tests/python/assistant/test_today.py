"""The prior `today`, and what the assistant claims under it."""

import json

import pytest

import neurowordle as nw
from advice_strength import games_after
from neurowordle.assistant.openings import stored_openers
from neurowordle.assistant.prior import load_prior
from neurowordle.game.prior import today_weights, weights_from_lists
from oracle import tiles_for

WEIGHTS = today_weights()
GREEDY_PLAY_EXCESS = 0.03  # guesses; the manual states it
TIMID_OR_TIZZY = ("salet:bbbby", "north:bbbyb")


def test_every_legal_word_has_a_weight_by_its_kind():
    assert tuple(WEIGHTS) == nw.load_guesses("nyt") == nw.load_answers("today")
    assert min(WEIGHTS.values()) == 1
    listed, later, past_tense, common, plural, obscure = (
        WEIGHTS[word] for word in ("crane", "snafu", "baked", "ketch", "books", "aahed")
    )
    assert listed > later > 3 * max(past_tense, common)
    assert min(past_tense, common) > plural > obscure


def test_a_word_that_is_left_out_of_the_lists_keeps_its_commonness():
    weights = weights_from_lists((), ())
    assert weights["crane"] > 10 * weights["mokky"]
    assert weights["franc"] == WEIGHTS["franc"]


def test_a_later_answer_is_shown_beside_the_original_one(cli):
    advice = json.loads(cli("suggest", *TIMID_OR_TIZZY, "--json").out)
    assert (advice["candidates"], advice["widened"]) == (["timid"], False)
    assert [entry["word"] for entry in advice["likely"][:4]] == ["timid", "tummy", "tubby", "tizzy"]
    assert 0.5 > advice["likely"][0]["chance"] > advice["likely"][3]["chance"] > 0.1
    assert (advice["proven"], advice["proven_for"]) == (True, "today")


@pytest.mark.parametrize(("answers", "name"), [("today", "prior"), ("original", "list")])
def test_nothing_is_certain_while_another_legal_word_fits(cli, answers, name):
    text = cli("suggest", *TIMID_OR_TIZZY, "--answers", answers).out
    assert "TIZZY" in text
    assert f"Proven for the {name} {answers}" in text
    assert "100" not in text
    assert "1 word" not in text


@pytest.mark.parametrize("answers", ["today", "original"])
def test_common_words_come_first_where_no_listed_answer_fits(answers):
    advice = nw.suggest("salet:bbbbb courd:bgbbb minty:gbbbg", answers=answers)
    assert advice.widened
    assert "mokky" in dict(advice.likely)
    assert advice.likely[0].word == advice.suggestions[0].word == "mommy"


def test_a_reason_gives_the_chance_to_win_now_and_what_is_left():
    game = {"answers": ["batch", "latch", "match"], "guesses": ["blimp", "catch"]}
    reasons = {guess.word: guess.reason for guess in nw.suggest("catch:bgggg", **game).suggestions}
    assert reasons["blimp"] == "Cannot win now; leaves BATCH or LATCH or MATCH."
    assert reasons["batch"] == "33.3% to win now; if not, leaves 2.0 words on average, 2 at most."


def test_a_board_that_leaves_only_rare_words_is_questioned(cli):
    text = cli("suggest", "crane:bbggb", "blank:bgggg", "flank:bgggg", "plank:bgggg").out
    assert "Only rare words fit, so check the tiles. If tile 1 of row 4, the P, is green" in text


@pytest.mark.parametrize("hard", [False, True])
def test_the_stored_openers_are_those_of_this_prior(hard):
    """If this fails, run scripts/build_openings.py."""
    stored = stored_openers(load_prior(hard=hard).on(()), seconds=1)
    assert [guess.word for guess in nw.suggest(hard=hard).suggestions] == list(stored)[:5]


@pytest.mark.slow
def test_a_stored_cost_is_near_what_a_quick_search_finds(monkeypatch):
    stored = nw.suggest(top=1).suggestions[0]
    monkeypatch.setattr("neurowordle.assistant.openings.OPENING_SECONDS", 0)
    quick = nw.suggest((), lambda board, remaining: stored.word).suggestions[0]
    assert 0 < quick.expected_guesses - stored.expected_guesses < GREEDY_PLAY_EXCESS


def test_a_shorter_list_of_guesses_shortens_the_prior():
    advice = nw.suggest("crane:bbybg", guesses="original", seconds=1e-9)
    assert {word for word, _ in advice.likely} <= set(nw.load_guesses("original"))
    assert not stored_openers(load_prior(guesses="original").on(()), seconds=1)


def test_the_benchmark_plays_each_game_as_suggest_does():
    answers = ["timid", "tizzy", "tumid", "typic"]
    start = (("salet", "bbbby"),)
    lengths = dict(games_after("north", start, answers, load_prior(), None))
    for answer in answers:
        board = [*start, ("north", "bbbyb")]
        while board[-1][0] != answer:
            guess = nw.suggest(board).suggestions[0].word
            board.append((guess, tiles_for(guess, answer)))
        assert lengths[answer] == len(board)
