"""Other lengths, alphabets, weights, masks and turns, against plain Python that shares no code."""

import math
import random
import unicodedata
from collections import Counter
from functools import cache

import pytest

import neurowordle as nw
from neurowordle.solvers import (
    HEURISTICS,
    Heuristic,
    Puzzle,
    opener_totals,
    optimal,
    shortest_absurdle_win,
    total_guesses,
)

ALPHABETS = ["abcdef", "0123456", "añéüßøz", "αβγδεζη", "あいうえおか"]
MASKS = ["repeat", "hard", "consistent"]


@cache
def tiles(guess, answer):
    spare = Counter(a for g, a in zip(guess, answer, strict=True) if g != a)
    shown = ""
    for g, a in zip(guess, answer, strict=True):
        shown += "g" if g == a else "y" if spare[g] > 0 else "b"
        spare[g] -= g != a
    return shown


def allows(mask, word, guess, shown):
    if mask != "hard":
        return mask == "repeat" or tiles(guess, word) == shown
    used = Counter(g for g, tile in zip(guess, shown, strict=True) if tile != "b")
    greens_stay = all(w == g for w, g, tile in zip(word, guess, shown, strict=True) if tile == "g")
    return greens_stay and not used - Counter(word)


def least_total(weights, guesses, mask, turns):
    @cache
    def cost(answers, legal, turns):
        if turns == 0:
            return math.inf
        if len(answers) == 1:
            return weights[answers[0]]
        best = math.inf
        for guess in legal:
            total = sum(weights[answer] for answer in answers)
            for shown in {tiles(guess, answer) for answer in answers if answer != guess}:
                bucket = tuple(answer for answer in answers if tiles(guess, answer) == shown)
                allowed = tuple(word for word in legal if allows(mask, word, guess, shown))
                total += cost(bucket, allowed, turns - 1)
            best = min(best, total)
        return best

    return cost(tuple(weights), tuple(guesses), turns)


def small_game(seed):
    """Words that differ in a few places, so that the rules matter."""
    chance = random.Random(seed)
    alphabet, length = ALPHABETS[seed % 5], 3 + seed // 2 % 10
    stem, places = chance.choices(alphabet, k=length), chance.sample(range(length), 3)

    def word(varied):
        letters = (chance.choice(alphabet) if at in varied else c for at, c in enumerate(stem))
        return "".join(letters)

    answers = dict.fromkeys(word(places[:2]) for _ in range(11))
    weights = {answer: chance.random() ** 3 if seed % 2 else 1 for answer in answers}
    return weights, [*dict.fromkeys([*answers, *(word(places) for _ in range(4))])]


def assert_playable(games, mask, turns):
    moves = {}
    for answer, guesses in games.items():
        assert len(guesses) <= turns
        for turn, guess in enumerate(guesses):
            board = tuple((earlier, tiles(earlier, answer)) for earlier in guesses[:turn])
            assert moves.setdefault(board, guess) == guess
            assert all(allows(mask, guess, *row) for row in board)


@pytest.mark.slow
def test_the_exact_search_equals_an_exhaustive_one_on_mixed_games():
    endings = Counter()
    for seed in range(40):
        weights, guesses = small_game(seed)
        mask, turns = MASKS[seed % 3], 2 + seed // 3 % 4
        least = least_total(weights, guesses, mask, turns) / sum(weights.values())
        puzzle = Puzzle(weights, guesses, mask=mask, turns=turns)
        solution = optimal(puzzle, openers=None)
        assert solution.exhaustive
        assert (solution.expected_guesses or math.inf) == pytest.approx(least, abs=1e-7)
        assert_playable(solution.games, mask, turns)
        best = opener_totals(puzzle)[0].total
        assert (best or math.inf) / len(weights) == pytest.approx(least, abs=1e-6)
        endings[math.isinf(least)] += 1
    assert min(endings[True], endings[False]) >= 5


@pytest.mark.parametrize("name", HEURISTICS)
def test_heuristics_play_mixed_games_by_the_rules(name):
    for seed in range(20):
        weights, guesses = small_game(seed)
        mask, turns = MASKS[seed % 3], 2 + seed % 7
        heuristic = Heuristic(name, Puzzle(weights, guesses, mask=mask, turns=turns))
        games = heuristic.play_all()
        assert list(games) == sorted(weights)
        assert_playable(games, mask, turns)
        for answer, played in games.items():
            board = [(guess, tiles(guess, answer)) for guess in played[:-1]]
            assert heuristic.choose(board) == played[-1]


@pytest.mark.parametrize("first_letter", ["а", "ぁ", "𐐨"])  # noqa: RUF001
def test_another_alphabet_gives_the_same_totals(answers, first_letter):
    def totals(words):
        puzzle = Puzzle(words[::12], words[::5])
        played = [total_guesses(Heuristic(name, puzzle).play_all()) for name in HEURISTICS]
        return played, optimal(puzzle).total, len(shortest_absurdle_win(puzzle).guesses)

    rewriting = {ord("a") + at: ord(first_letter) + at + at // 17 for at in range(26)}
    assert totals([word.translate(rewriting) for word in answers]) == totals(answers)


def test_case_and_the_form_of_accents_do_not_matter():
    words = ["añejo", "ñandú", "sueño", "dueño"]
    typed = [unicodedata.normalize("NFD", word.upper()) for word in words]
    assert nw.evaluate("buckets", answers=typed) == nw.evaluate("buckets", answers=words)
    game = nw.play(typed[3], "entropy", answers=words, opener=typed[2])
    assert (game.guesses, game.tiles) == (("sueño", "dueño"), ("bgggg", "ggggg"))
    assert nw.feedback(typed[0], "ÑANDÚ") == "yybbb"
    assert nw.absurdle([typed[1]], "optimal", answers=words).won


def test_an_alphabet_has_at_most_64_letters():
    words = [3 * chr(0x4E00 + letter) for letter in range(65)]
    assert nw.evaluate("buckets", answers=words[:64], turns=64).wins == 64
    with pytest.raises(nw.InputError, match="65 different letters; the limit is 64"):
        nw.evaluate("buckets", answers=words)


@pytest.mark.parametrize("player", [*HEURISTICS, "optimal"])
def test_a_likely_answer_is_tried_first(player):
    weights = {"blank": 1, "flank": 2, "plank": 1, "prank": 16}
    result = nw.evaluate(player, answers=weights, guesses=["pfblk"])
    assert result.opener == "prank"
    advice = nw.suggest(player=player, answers=weights, guesses=["pfblk"])
    assert advice.suggestions[0].word == "prank"
    lengths = {answer: len(guesses) for answer, guesses in result.strategy.items()}
    expected = sum(weights[answer] * lengths[answer] for answer in weights) / 20
    assert result.as_json()["expected_guesses"] == pytest.approx(expected)
    assert expected < result.mean_guesses


def test_equal_weights_change_nothing_and_a_weight_of_zero_is_still_won(answers):
    words = answers[::20]
    plain = nw.evaluate("entropy", answers=words)
    assert nw.evaluate("entropy", answers=dict.fromkeys(words, 0.3)).strategy == plain.strategy
    weights = {word: at % 2 * 1e300 / len(words) for at, word in enumerate(words)}
    assert nw.evaluate(nw.Solver("optimal", openers=2), answers=weights).wins == len(words)


def test_a_lost_game_counts_one_more_than_the_turns():
    words = [letter + "ight" for letter in "eflmnrst"]
    result = nw.evaluate("buckets", answers=words, guesses="answers", turns=3)
    assert (result.histogram, result.total_guesses) == ((1, 1, 1, 5), 1 + 2 + 3 + 5 * 4)
    assert nw.evaluate("optimal", answers=words, guesses="answers", turns=8).histogram == (
        *[1] * 8,
        0,
    )
    with pytest.raises(nw.InputError, match=r"no strategy .* within seven guesses"):
        nw.evaluate("optimal", answers=words, guesses="answers", turns=7)


def test_a_refusal_spells_the_opener_as_the_list_does():
    with pytest.raises(nw.InputError, match=r"opens with GRÖßE wins every game within one guess$"):
        nw.evaluate("optimal", answers=["größe", "grüße"], opener="größe", turns=1)


def test_a_slow_failure_of_the_first_openers_warns_before_all_are_searched(monkeypatch, answers):
    monkeypatch.setattr("neurowordle.players.solver.SLOW_SEARCH_SECONDS", 0)
    with pytest.warns(nw.InputWarning, match="so all 232 are"), pytest.raises(nw.InputError):
        nw.evaluate("optimal", answers=answers[::10], guesses="answers", turns=2)


def test_a_game_with_no_answers_is_refused():
    heuristic = Heuristic("buckets", Puzzle(["cigar", "rebut"], "answers", boards=2))
    with pytest.raises(nw.InputError, match="2 boards, not 0"):
        heuristic.play_boards([["cigar", "rebut"], []])


def test_a_search_that_is_cut_short_gives_its_tree_and_a_true_bound():
    solution = optimal(Puzzle(), openers="fuzzy", seconds=0.01)
    assert (solution.proven, solution.exhaustive, len(solution.games)) == (False, False, 2315)
    assert 3 * 2315 < solution.lower_bound <= solution.total


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lists", "rules", "opener", "total"),
    [
        ("original", {"mask": "consistent"}, "salet", 8125),
        ("original", {"mask": "consistent"}, "scamp", 8417),
        ("original", {"hard": True, "turns": 5}, "palet", 8206),
        ("original", {"hard": True, "turns": 5}, "salet", None),
        ("original", {"turns": 5}, "trace", 7926),
        ("original", {"hard": True, "turns": 7}, "salet", 8116),
        ("wordlebot", {}, "tarse", 11219),
    ],
)
def test_selbys_totals(lists, rules, opener, total):
    solution = optimal(Puzzle(lists, lists, **rules), openers=opener)
    assert (solution.proven, solution.total, solution.lower_bound) == (True, total, total)
