"""The native rules for training, against plain loops."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurowordle as nw
from neurowordle import _native, rules, stages

WORDS = [word for word in nw.load_answers() if word.startswith("s")][:300]
PATTERNS = {rules.tiles_of_pattern(pattern): pattern for pattern in range(243)}
ROUNDING = 1e-5  # of values to whole units, and of the sum to float32


def numbered(board, words):
    guesses, patterns = np.full((1, 5), -1, np.int32), np.zeros((1, 5), np.uint8)
    for slot, (guess, tiles) in enumerate(board):
        guesses[0, slot], patterns[0, slot] = words.index(guess), PATTERNS[tiles]
    return guesses, patterns


def plain_cost(guess, remaining, values):
    buckets = Counter(nw.feedback(guess, answer) for answer in remaining if answer != guess)
    return 1 + sum(size * values[size - 1] for size in buckets.values()) / len(remaining)


@pytest.mark.parametrize("simd", _native.simd_levels())
@given(
    random=st.randoms(use_true_random=True),
    action_count=st.sampled_from([1, 31, 33, 65, 130]),
    turns=st.integers(0, 5),
    mask=st.sampled_from(["repeat", "hard", "consistent"]),
)
def test_costs_and_masks_are_those_of_the_plain_rules(simd, random, action_count, turns, mask):
    answers, words = random.sample(WORDS, 150), random.sample(WORDS, action_count + 3)
    actions, answer = words[:action_count], random.choice(answers)
    misses = [word for word in random.choices(words, k=turns) if word != answer]
    board = [(guess, nw.feedback(guess, answer)) for guess in misses]
    values = np.random.default_rng(random.getrandbits(32)).uniform(1, 9, (6, 150))
    arena = _native.Arena(answers, words, action_count, mask, 2, simd)

    costs, counts = arena.costs(*numbered(board, words), values.astype(np.float32))
    remaining, allowed = (
        rules.candidates(board, answers),
        stages.allowed_actions(actions, board, mask),
    )
    expected = [plain_cost(guess, remaining, values[len(board)]) for guess in actions]
    assert counts.tolist() == [len(remaining)]
    assert arena.allowed(*numbered(board, words)).tolist() == [allowed.tolist()]
    action = random.randrange(action_count)
    assert arena.allows(*numbered(board, words), np.int32([action])).tolist() == [allowed[action]]
    np.testing.assert_allclose(costs[0], np.where(allowed, expected, np.inf), atol=ROUNDING)


def test_arrays_that_make_no_sense_are_refused():
    arena, values = _native.Arena(WORDS[:2], WORDS[:3], 3, "repeat", 1, ""), np.ones((6, 2), "f")
    guesses, patterns = numbered([(WORDS[0], "bbbbb")], WORDS)
    one, two = np.ones(1, np.int32), np.full(1, 2, np.int32)
    calls = {
        "no answer fits": lambda: arena.costs(guesses, patterns, values),
        "a value for each": lambda: arena.costs(guesses, patterns, values[1:]),
        "not finite": lambda: arena.costs(guesses, patterns, values * np.nan),
        "no word 3": lambda: arena.allowed(guesses + 3, patterns),
        "below 243": lambda: arena.allowed(guesses, patterns + 1),
        r"\[boards, 5\]": lambda: arena.allowed(guesses[:, 1:], patterns[:, 1:]),
        "no action 4": lambda: arena.allows(guesses, patterns, two + two),
        "no word -1": lambda: arena.feedback(-one, one),
        "no answer 2": lambda: arena.feedback(one, two),
        "all among the words": lambda: _native.Arena(WORDS, WORDS[:3], 4, "repeat", 1, ""),
    }
    for cause, call in calls.items():
        with pytest.raises(nw.InputError, match=cause):
            call()
