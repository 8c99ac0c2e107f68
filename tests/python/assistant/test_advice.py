"""The ranked guesses, against a search by brute force that shares no product code."""

import json
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neurowordle as nw
from neurowordle.assistant.advice import advise
from neurowordle.assistant.prior import Prior
from neurowordle.game.spec import GameSpec
from neurowordle.solvers import Puzzle, optimal
from oracle import Network, allows, tiles_for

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
def plain_cost(guess, remaining, board, mask, words, price):
    """The priced cost, the weight lost and the weighted guesses, with the best play after a guess.

    `remaining` holds (word, weight) pairs.
    """
    lost, total = 0, sum(weight for _, weight in remaining)
    for tiles in {tiles_for(guess, word) for word, _ in remaining} - {"ggggg"}:
        bucket = tuple(pair for pair in remaining if tiles_for(guess, pair[0]) == tiles)
        weight = sum(weight for _, weight in bucket)
        # For the cache's sake: rows matter only in hard mode, and their order never does.
        after = tuple(sorted([*board, WASTED if mask == "repeat" else (guess, tiles)]))
        if len(after) == 6:
            cost = (weight, weight)
        elif len(bucket) == 1:
            cost = (0, weight)
        else:
            cost = least_cost(bucket, after, mask, words, price)[1:]
        lost, total = lost + cost[0], total + cost[1]
    return total + price * lost, lost, total


def least_cost(remaining, board, mask, words, price):
    return min(
        plain_cost(word, remaining, board, mask, words, price)
        for word in words
        if allows(mask, word, board)
        and (word in dict(remaining) or len({tiles_for(word, other) for other, _ in remaining}) > 1)
    )


def assert_plain_costs(advice, weights, mask, words, price):
    """Each exact figure is the best play's, no estimate is below it, and the first is the best."""
    remaining = tuple((word, weights[word]) for word, _ in advice.likely)
    total = sum(weight for _, weight in remaining)
    for guess in advice.suggestions:
        truth = plain_cost(guess.word, remaining, advice.board, mask, words, price)[0] / total
        stated = guess.expected_guesses + price * (1 - guess.win_chance)
        assert stated == pytest.approx(truth, abs=1e-6) if guess.exact else stated > truth - 1e-6
    first = advice.suggestions[0]
    assert (advice.proven, first.exact) == (True, True)
    least = least_cost(remaining, advice.board, mask, words, price)[0] / total
    assert first.expected_guesses + price * (1 - first.win_chance) == pytest.approx(least, abs=1e-6)


@pytest.mark.parametrize(("answers", "hard"), [(RHYMES, False), (RHYMES, True), (TRAP, True)])
@pytest.mark.parametrize("wasted", range(6))
@pytest.mark.slow
def test_on_a_list_the_fewest_losses_come_before_the_fewest_guesses(wasted, answers, hard):
    board, words = (WASTED,) * wasted, answers + (PROBES if answers == RHYMES else WASTED[:1])
    advice = nw.suggest(board, top=20, hard=hard, answers=answers, guesses=words)
    for guess in advice.suggestions:
        buckets = Counter(tiles_for(guess.word, word) for word in advice.candidates)
        assert (guess.buckets, guess.is_candidate) == (len(buckets), "ggggg" in buckets)
        assert guess.worst_case == guess.most_left == max((buckets - Counter(["ggggg"])).values())
    assert all(guess.exact for guess in advice.suggestions[:5])
    mask = "hard" if hard else "repeat"
    assert_plain_costs(advice, dict.fromkeys(answers, 1), mask, words, price=1000)


@settings(max_examples=40)
@given(
    st.dictionaries(
        st.sampled_from(RHYMES + TRAP),
        st.sampled_from([1, 20, 700, 5000, 10_000]),
        min_size=3,
        max_size=9,
    ),
    st.integers(1, 5),
    st.sampled_from(["repeat", "hard"]),
)
@pytest.mark.slow
def test_under_a_prior_the_search_equals_a_plain_one(weights, wasted, mask):
    words = (*weights, *PROBES)
    game = GameSpec(tuple(weights), words, mask, weights=tuple(weights.values()))
    prior = Prior("a test", game, game.answers, loss_price=50)
    assert_plain_costs(advise((WASTED,) * wasted, prior, top=12), weights, mask, words, price=50)


def test_a_trap_of_hard_mode_is_solved_although_a_game_must_be_lost():
    advice = nw.suggest("catch:bgggg", hard=True, answers="original")
    first = advice.suggestions[0]
    assert (len(advice.candidates), advice.turns_left, advice.proven) == (6, 5, True)
    assert (first.exact, first.win_chance) == (True, pytest.approx(5 / 6))
    assert first.expected_guesses == (1 + 2 + 3 + 4 + 5 + 6) / 6


def test_the_turns_that_remain_decide_between_probing_and_trying():
    trap = "fuzzy:bbbbb " * 2 + "jerky:bbbbb catch:bgggg"
    probe = nw.suggest(trap).suggestions[0]
    assert (probe.is_candidate, probe.exact) == (False, True)
    last = nw.suggest(f"{trap} queue:bbbbb")
    assert last.turns_left == 1
    chances = [(guess.word, pytest.approx(guess.win_chance)) for guess in last.suggestions]
    assert chances == list(last.likely[:5])


@pytest.mark.parametrize("board", ["crane:ggggg", "fuzzy:bbbbb " * 6])
def test_a_finished_game_gets_no_guess(board):
    advice = nw.suggest(board)
    assert (advice.suggestions, advice.turns_left) == ((), 0)


def test_an_estimate_is_marked_and_is_close_to_the_solvers_optimum():
    board = [("tarse", "bbbbb")]
    rough = nw.suggest(board, seconds=NO_TIME, answers="original")
    assert not rough.proven
    assert not any(guess.exact for guess in rough.suggestions)
    least = optimal(Puzzle(guesses="nyt"), board, openers=None).total / len(rough.candidates)
    assert least <= rough.suggestions[0].expected_guesses < least + 0.05
    assert nw.suggest(board, answers="original").suggestions[0].expected_guesses == least


def test_the_empty_board_gets_a_known_good_opener():
    advice = nw.suggest(answers="original", guesses="original")
    first = advice.suggestions[0]
    assert (first.word, first.buckets, first.exact, advice.proven) == ("salet", 148, False, False)
    assert 7920 <= round(first.expected_guesses * 2315) < 7950


@pytest.mark.parametrize("board", ["crane:bbybg", "adieu:bybbb --hard"])
def test_advice_is_the_same_whatever_the_threads_and_the_top(cli, board):
    few, many = (
        json.loads(cli("suggest", *board.split(), *flags.split(), "--json").out)["suggestions"]
        for flags in ("--threads 1 --top 3", "--threads 3 --top 9")
    )
    assert few == many[:3]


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
    suggestions = nw.suggest(
        (), "buckets", top=1, answers="original", guesses="original"
    ).suggestions
    assert [(guess.word, guess.score) for guess in suggestions] == [("trace", 150)]


def test_a_strategy_file_advises_on_the_boards_that_it_holds(tmp_path):
    path = tmp_path / "strategy.txt"
    path.write_text("blimp,whelp,hatch\n")
    (guess,) = nw.suggest("blimp:bbbbb", path, **SMALL_GAME).suggestions
    assert (guess.word, guess.score) == ("whelp", None)
    elsewhere = nw.suggest("fuzzy:bbbbb", path, **SMALL_GAME)
    assert (elsewhere.suggestions, len(elsewhere.candidates)) == ((), len(RHYMES))
    assert "holds no guess" in elsewhere.stopped


def test_a_long_list_of_suggestions_is_exact_on_a_small_board():
    rhymes = ["batch", "catch", "hatch", "latch", "match", "patch", "watch", "witch", "pitch"]
    advice = nw.suggest(top=20, answers=rhymes, guesses=["blimp", "whelp", "chomp"])
    assert len(advice.suggestions) > 6
    assert all(guess.exact for guess in advice.suggestions)
