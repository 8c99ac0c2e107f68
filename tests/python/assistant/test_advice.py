"""The ranked guesses, against a search by brute force that shares no product code."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neurowordle as nw
from oracle import Network, allows, tiles_for

AMPLE = 60  # seconds: no search here comes near it, so no result depends on the clock
NO_TIME = 1e-9
RHYMES = ("batch", "catch", "hatch", "latch", "match", "patch", "watch", "witch", "pitch", "ditch")
PROBES = ("blimp", "whelp", "chomp", "dwarf", "fuzzy", "queue", "jerky", "vinyl")
# In hard mode, some guesses must lose a game here, and `buckets` is not the best play after them.
TRAP = (
    *("baker", "cater", "eager", "gamer", "maker", "paper"),
    *("racer", "rarer", "saner", "taker", "water", "waver"),
)
WASTED = ("fuzzy", "bbbbb")
SMALL_GAME = {"answers": RHYMES, "guesses": PROBES}


@cache
def plain_cost(guess, remaining, board, hard, words):
    """The games lost and the total after a guess, with the best play. A loss costs one more."""
    lost, total = 0, len(remaining)
    for tiles in {tiles_for(guess, word) for word in remaining} - {"ggggg"}:
        bucket = tuple(word for word in remaining if tiles_for(guess, word) == tiles)
        # For the cache's sake: rows matter only in hard mode, and their order never does.
        after = tuple(sorted([*board, (guess, tiles) if hard else WASTED]))
        if len(after) == 6:
            cost = (len(bucket), len(bucket))
        elif len(bucket) == 1:
            cost = (0, 1)
        else:
            cost = least_cost(bucket, after, hard, words)
        lost, total = lost + cost[0], total + cost[1]
    return lost, total


def least_cost(remaining, board, hard, words):
    return min(
        plain_cost(word, remaining, board, hard, words)
        for word in words
        if allows("hard" if hard else "repeat", word, board)
        and (word in remaining or len({tiles_for(word, other) for other in remaining}) > 1)
    )


@pytest.mark.parametrize(("answers", "hard"), [(RHYMES, False), (RHYMES, True), (TRAP, True)])
@pytest.mark.parametrize("wasted", range(6))
def test_exact_figures_are_those_of_the_best_play(wasted, answers, hard):
    board, words = (WASTED,) * wasted, answers + (PROBES if answers == RHYMES else WASTED[:1])
    advice = nw.suggest(board, top=20, seconds=AMPLE, hard=hard, answers=answers, guesses=words)
    count, first = len(advice.candidates), advice.suggestions[0]
    for guess in advice.suggestions:
        lost, total = plain_cost(guess.word, advice.candidates, board, hard, words)
        buckets = Counter(tiles_for(guess.word, word) for word in advice.candidates)
        assert (guess.buckets, guess.is_candidate) == (len(buckets), "ggggg" in buckets)
        assert guess.worst_case == max((buckets - Counter(["ggggg"])).values())
        assert guess.exact
        assert (guess.win_chance, guess.expected_guesses) == (1 - lost / count, total / count)
    lost, total = least_cost(answers, board, hard, words)
    assert (first.win_chance, first.expected_guesses) == (1 - lost / count, total / count)
    assert advice.proven


def test_a_trap_of_hard_mode_is_solved_although_a_game_must_be_lost():
    advice = nw.suggest("catch:bgggg", hard=True, seconds=AMPLE)
    first = advice.suggestions[0]
    assert (len(advice.candidates), advice.turns_left, advice.proven) == (6, 5, True)
    assert (first.exact, first.win_chance) == (True, pytest.approx(5 / 6))
    assert first.expected_guesses == (1 + 2 + 3 + 4 + 5 + 6) / 6


def test_the_turns_that_remain_decide_between_probing_and_trying():
    trap = "fuzzy:bbbbb " * 2 + "jerky:bbbbb catch:bgggg"
    probe = nw.suggest(trap, seconds=AMPLE).suggestions[0]
    assert (probe.is_candidate, probe.exact) == (False, True)
    last = nw.suggest(f"{trap} queue:bbbbb")
    assert last.turns_left == 1
    assert all(guess.is_candidate for guess in last.suggestions)
    assert last.suggestions[0].win_chance == pytest.approx(1 / len(last.candidates))


@pytest.mark.parametrize("board", ["crane:ggggg", "fuzzy:bbbbb " * 6])
def test_a_finished_game_gets_no_guess(board):
    advice = nw.suggest(board)
    assert (advice.suggestions, advice.turns_left) == ((), 0)


def test_an_estimate_is_marked_and_is_never_below_the_truth():
    rough = nw.suggest("tarse:bbbbb", seconds=NO_TIME, top=40)
    exact = nw.suggest("tarse:bbbbb", seconds=AMPLE, top=40)
    assert (rough.proven, exact.proven) == (False, True)
    assert not any(guess.exact for guess in rough.suggestions)
    truth = {guess.word: guess.expected_guesses for guess in exact.suggestions if guess.exact}
    gaps = [g.expected_guesses - truth[g.word] for g in rough.suggestions if g.word in truth]
    assert len(gaps) > 30
    assert 0 <= min(gaps) <= max(gaps) < 0.05


def test_the_empty_board_gets_a_known_good_opener():
    advice = nw.suggest(guesses="original")
    first = advice.suggestions[0]
    assert (first.word, first.buckets, first.exact, advice.proven) == ("salet", 148, False, False)
    assert 7920 <= round(first.expected_guesses * 2315) < 7950


@settings(max_examples=8)
@given(st.sampled_from(nw.load_answers()), st.sampled_from(["optimal", "entropy", "evolved"]))
def test_in_hard_mode_every_suggestion_is_legal(answer, player):
    board = [("tarse", tiles_for("tarse", answer))]
    suggestions = nw.suggest(board, player, hard=True, seconds=NO_TIME).suggestions
    assert suggestions
    assert all(allows("hard", guess.word, board) for guess in suggestions)


def test_a_network_shows_its_top_scores(evolved):
    board = [("crane", "bybbb")]
    scores = Network(evolved.tensors, evolved.actions).scores(board, "repeat")
    order = np.argsort(-scores)[:5]
    suggestions = nw.suggest(board, evolved, seconds=NO_TIME).suggestions
    assert [guess.word for guess in suggestions] == [evolved.actions[at] for at in order]
    assert [guess.score for guess in suggestions] == pytest.approx(scores[order], rel=1e-4)


def test_a_heuristic_gives_its_own_order():
    suggestions = nw.suggest((), "buckets", top=1, guesses="original").suggestions
    assert [(guess.word, guess.score) for guess in suggestions] == [("trace", 150)]


def test_a_strategy_file_advises_on_the_boards_that_it_holds(tmp_path):
    path = tmp_path / "strategy.txt"
    path.write_text("blimp,whelp,hatch\n")
    (guess,) = nw.suggest("blimp:bbbbb", path, **SMALL_GAME).suggestions
    assert (guess.word, guess.score) == ("whelp", None)
    elsewhere = nw.suggest("fuzzy:bbbbb", path, **SMALL_GAME)
    assert (elsewhere.suggestions, len(elsewhere.candidates)) == ((), len(RHYMES))
    assert "holds no guess" in elsewhere.stopped
