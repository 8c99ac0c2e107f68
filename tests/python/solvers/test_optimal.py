"""Proven totals are Alex Selby's. tests/cpp/search_test.cpp compares with an exhaustive search."""

import signal

import pytest

from neurowordle import InputError, WordleGrid, rules
from neurowordle.solvers import GamesByAnswer, Puzzle, SearchProgress, optimal

ENDLESS = "qajaq"  # an opener so poor that its proof far outlasts any test


@pytest.fixture(scope="module")
def puzzle() -> Puzzle:
    return Puzzle()


def assert_wins_fairly(games: GamesByAnswer, puzzle: Puzzle) -> None:
    assert list(games) == sorted(puzzle.answers)
    legal, moves = set(puzzle.guesses), {}
    for answer, guesses in games.items():
        grid = WordleGrid(answer)
        for guess in guesses:
            assert guess in legal
            assert moves.setdefault(tuple(grid.board), guess) == guess
            assert not puzzle.hard or rules.is_legal_in_hard_mode(guess, grid.board)
            grid.play(guess)
        assert grid.is_won()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lists", "hard", "totals"),
    [
        ("original", False, {"raise": 8014, "trace": 7926, "salet": 7920, "reast": 7923}),
        ("original", True, {"least": 8127, "salet": 8122, "reast": 8134}),
        ("nyt", False, {"salet": 7894, "tarse": 7883}),
        ("nyt", True, {"salet": 8097}),
    ],
)
def test_the_proven_totals(lists: str, hard: bool, totals: dict[str, int]) -> None:
    puzzle = Puzzle(lists, lists, hard=hard)
    solution = optimal(puzzle, openers=list(totals), prove_each=True)
    assert solution.openers == tuple((word, total, True) for word, total in totals.items())
    assert (solution.proven, solution.exhaustive) == (True, False)
    assert solution.total == min(totals.values())
    assert_wins_fairly(solution.games, puzzle)


def test_the_promising_openers_hold_the_best(puzzle: Puzzle) -> None:
    reports: list[SearchProgress] = []
    solution = optimal(puzzle, openers=4, on_progress=reports.append)
    assert (solution.opener, solution.total) == ("salet", 7920)
    assert reports[-1][1:] == (4, 4, "salet", 7920)
    known = {"trace": 7926, "crate": 7926, "salet": 7920, "slate": 7928}
    assert {opener.word for opener in solution.openers} == set(known)
    for word, total, exact in solution.openers:
        assert total == known[word] if exact else 7920 <= total <= known[word]


@pytest.mark.slow
def test_the_strategy_depends_on_neither_threads_nor_cache_nor_drafts() -> None:
    openers = ["crate", "trace", "slate", "raise", "carte", "crane"]  # the first two tie
    plain = optimal(Puzzle(threads=1), openers=openers)
    assert plain.opener == "crate"
    assert optimal(Puzzle(threads=3), openers=openers, cache_mb=1, seconds=1e6).games == plain.games


@pytest.mark.parametrize("hard", [False, True])
def test_a_board_is_solved_as_the_whole_tree_solves_it(hard: bool) -> None:
    puzzle, board = Puzzle(hard=hard), [("salet", "bybbb")]
    whole = optimal(puzzle, openers="salet").games
    solution = optimal(puzzle, board, openers=None)
    assert solution.exhaustive
    assert tuple(solution.games) == rules.candidates(board, sorted(puzzle.answers))
    assert solution.total == sum(len(whole[answer]) - 1 for answer in solution.games)


def test_the_turns_that_remain_are_honoured() -> None:
    words = ["fight", "might", "night", "sight"]
    puzzle, wasted = Puzzle(words, ["fumes", "zzzzz"]), [("zzzzz", "bbbbb")]
    assert optimal(puzzle, wasted * 4, openers=None).games["night"] == ("fumes", "night")
    assert optimal(puzzle, wasted * 5, openers=None).total is None


def test_it_says_when_no_strategy_wins_every_game() -> None:
    words = [letter + "ight" for letter in "eflmnrs"]
    for seconds in (None, 1e6):
        solution = optimal(Puzzle(words, words), seconds=seconds)
        assert (solution.games, solution.proven, solution.exhaustive) == ({}, True, True)
        assert solution.openers == tuple((word, None, True) for word in words)


def test_a_time_limit_gives_a_whole_tree_unproven(puzzle: Puzzle) -> None:
    solution = optimal(puzzle, openers=ENDLESS, seconds=0.001)
    assert (solution.proven, solution.openers, solution.opener) == (False, (), ENDLESS)
    assert len(solution.games) == len(puzzle.answers)


def test_ctrl_c_ends_the_search(puzzle: Puzzle) -> None:
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            optimal(puzzle, openers=ENDLESS)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"openers": "zzzzz"}, "not a legal guess"),
        ({"openers": ["sale"]}, "five letters"),
        ({"openers": []}, "at least one opener"),
        ({"openers": 0}, "at least one opener"),
        ({"seconds": float("nan")}, "time limit"),
        ({"cache_mb": 0}, "the cache"),
        ({"board": [("eerie", "bybbb")]}, "no answer fits"),
        ({"board": [("crane", "bbbbb")] * 6}, "no turn remains"),
    ],
)
def test_bad_input_is_refused(puzzle: Puzzle, arguments: dict[str, object], cause: str) -> None:
    with pytest.raises(InputError, match=cause):
        optimal(puzzle, **arguments)
