from collections import Counter

import pytest

from neurowordle import InputError, WordleGrid, load_answers, load_guesses, rules
from neurowordle.solvers import (
    HEURISTICS,
    TIE_RULES,
    Heuristic,
    HeuristicName,
    Points,
    Puzzle,
    Ties,
    total_guesses,
)

# The article lists the answers in an order of its own, which settles some ties otherwise.
ARTICLE_TOLERANCE = 5


@pytest.fixture(scope="module")
def puzzle() -> Puzzle:
    return Puzzle()


@pytest.mark.parametrize(
    ("name", "best"),
    [
        ("minimax", {"aesir": 168, "arise": 168, "raise": 168, "reais": 168, "serai": 168}),
        ("letters", {"raine": 78, "raile": 79}),
        ("buckets", {"trace": 150, "crate": 148, "salet": 148, "reast": 147, "slate": 147}),
    ],
)
def test_the_best_openers(puzzle: Puzzle, name: HeuristicName, best: dict[str, int]) -> None:
    ranking = Heuristic(name, puzzle, ties="listed").rank(top=len(best))
    assert {guess.word: guess.score for guess in ranking} == best


def test_buckets_with_each_tie_rule(puzzle: Puzzle) -> None:
    assert total_guesses(Heuristic("buckets", puzzle).play_all()) == 7949
    games = Heuristic("buckets", puzzle, ties="listed").play_all()
    assert {guesses[0] for guesses in games.values()} == {"trace"}
    assert total_guesses(games) == 8075
    assert Counter(map(len, games.values())) == {1: 1, 2: 51, 3: 1157, 4: 1031, 5: 73, 6: 2}


@pytest.mark.parametrize(
    ("name", "opener", "total"),
    [
        ("minimax", "raise", 8433),
        ("minimax", "aesir", 8516),
        ("minimax", "trace", 8269),
        ("buckets", "salet", 8082),
        ("buckets", "soare", 8153),
    ],
)
def test_the_articles_totals(puzzle: Puzzle, name: HeuristicName, opener: str, total: int) -> None:
    games = Heuristic(name, puzzle, ties="listed").play_all(opener=opener)
    assert total_guesses(games) == pytest.approx(total, abs=ARTICLE_TOLERANCE)


def test_letters_replays_the_articles_games(puzzle: Puzzle) -> None:
    letters = Heuristic("letters", puzzle, ties="listed")
    games = letters.play_all(opener="raise")
    assert total_guesses(games) == 8563
    assert games["mover"] == ("raise", "ogeed", "chawk", "bever", "lover", "mover")
    games = letters.play_all(opener="raine")
    assert games["hover"] == ("raine", "outed", "cowks", "hexyl", "homer", "hover")


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("ties", TIE_RULES)
@pytest.mark.parametrize("name", HEURISTICS)
def test_playing_all_at_once_equals_playing_each(
    name: HeuristicName, ties: Ties, hard: bool
) -> None:
    answers, guesses = load_answers()[::9], load_guesses()[::29]
    one, three = (
        Heuristic(name, Puzzle(answers, guesses, hard=hard, threads=threads), ties=ties)
        for threads in (1, 3)
    )
    games = three.play_all()
    assert games == one.play_all()
    assert list(games) == sorted(answers)
    for answer in answers[::3]:
        grid = WordleGrid(answer)
        while not grid.is_over():
            guess = one.choose(grid.board)
            assert not hard or rules.is_legal_in_hard_mode(guess, grid.board)
            grid.play(guess)
        assert games[answer] == tuple(guess for guess, _ in grid.board)


def test_a_lost_game_stops_at_six_and_counts_seven() -> None:
    words = [letter + "ight" for letter in "eflmnrst"]
    heuristic = Heuristic("entropy", Puzzle(words, words))
    games = heuristic.play_all()
    assert games["tight"] == games["sight"] == tuple(words[:6])
    assert total_guesses(games) == sum(range(1, 7)) + 2 * 7
    board = [(word, "bgggg") for word in words[:6]]
    assert heuristic.choose(board) == "sight"
    assert heuristic.play_all(board[:5])["tight"] == ("right",)


def test_points_are_settable_and_never_reward_a_useless_guess() -> None:
    puzzle = Puzzle(["abbey", "cabby", "tabby"], ["zzzzz"])
    loves_grey = Heuristic("weighted", puzzle, points=Points(grey=1, yellow=0, green=0))
    assert loves_grey.rank()[-1] == ("zzzzz", 15, False)
    assert loves_grey.choose() != "zzzzz"


def test_bad_input_is_refused(puzzle: Puzzle) -> None:
    buckets, hard = Heuristic("buckets", puzzle), Heuristic("buckets", Puzzle(hard=True))
    refusals = {
        "heuristic must be one of": lambda: Heuristic("best", puzzle),
        "ties must be one of": lambda: Heuristic("buckets", puzzle, ties="first"),
        "points must be whole": lambda: Heuristic("weighted", puzzle, points=Points(green=10**12)),
        "top must be": lambda: buckets.rank(top=0),
        "not a legal guess": lambda: buckets.play_all(opener="zzzzz"),
        "breaks hard mode": lambda: hard.play_all([("crane", "gbbbb")], opener="salet"),
        "no answer fits": lambda: buckets.choose([("eerie", "bybbb")]),
        "already won": lambda: buckets.choose([("crane", "ggggg")]),
        "no turn remains": lambda: buckets.play_all([("crane", "bbbbb")] * 6),
        "threads must be": lambda: Puzzle(threads=0),
        "is empty": lambda: Puzzle([]),
    }
    for cause, call in refusals.items():
        with pytest.raises(InputError, match=cause):
            call()
