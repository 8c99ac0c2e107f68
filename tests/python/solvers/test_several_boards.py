import random
import statistics
from collections import Counter

import pytest

import neurowordle as nw
from neurowordle.game.boards import boards_of, format_boards, read_boards
from neurowordle.game.spec import GameSpec
from neurowordle.players.boards import draw_games
from neurowordle.solvers import HEURISTICS, Heuristic, Puzzle

TWO = GameSpec.load(["cigar", "rebut"], ["crane"], boards=2)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", HEURISTICS)
def test_playing_equals_choosing_from_the_tiles_alone(answers, name, weighted):
    words, chance = answers[::9], random.Random(name)
    listed = {word: chance.randint(1, 9) for word in words} if weighted else words
    for boards, turns in ((2, None), (8, None), (3, 4)):
        heuristic = Heuristic(name, Puzzle(listed, answers[::7], boards=boards, turns=turns))
        games = [chance.choices(words, k=boards) for _ in range(3)]
        for hidden, played in zip(games, heuristic.play_boards(games), strict=True):
            assert set(hidden) <= set(played) or len(played) == (turns or boards + 5)
            assert played[-1] in hidden or len(played) == (turns or boards + 5)
            for turn, guess in enumerate(played):
                assert heuristic.choose_boards(boards_of(played[:turn], hidden)) == guess


def test_a_board_with_one_word_left_is_solved_first():
    boards = boards_of(["salet", "courd"], ["whiny", "court"])
    assert Heuristic("entropy", Puzzle(boards=2)).choose_boards(boards) == "court"


def test_an_evaluation_draws_seeded_games_and_gives_their_standard_error(answers):
    def evaluate(seed):
        lists = {"answers": answers[::9], "guesses": "answers"}
        return nw.evaluate("buckets", **lists, boards=4, turns=6, games=60, seed=seed)

    result = evaluate(1)
    assert result == evaluate(1) != evaluate(2)
    lengths = [
        len(result.strategy[game]) if set(game.split(",")) <= set(result.strategy[game]) else 7
        for game in result.drawn
    ]
    assert result.histogram == tuple(lengths.count(length) for length in range(1, 8))
    assert 0 < result.wins < result.games == 60
    assert result.as_json()["standard_error"] == pytest.approx(statistics.stdev(lengths) / 60**0.5)


def test_games_are_drawn_by_weight_with_no_answer_twice():
    game = GameSpec.load({"aaa": 1e9, "bbb": 3, "ccc": 1, "ddd": 0}, boards=2)
    drawn = Counter(draw_games(game, 400, seed=0))
    assert drawn.keys() == {"aaa,bbb", "aaa,ccc"}
    assert drawn["aaa,bbb"] == pytest.approx(300, abs=30)


@pytest.mark.parametrize(
    "rows",
    [
        "CRANE:gyybb,bybby CIGAR:ggggg,bbbby REBUT:-,ggggg",
        ["crane:gyybb,", "bybby", "cigar:22222,00001", "rebut:-,🟩🟩🟩🟩🟩"],
        "crane gyybb bybby cigar ggggg bbbby rebut - ggggg",
        [("crane", "gyybb,bybby"), ("cigar", "ggggg,bbbby"), ("rebut", "-,ggggg")],
    ],
)
def test_rows_are_read_as_people_type_them(rows):
    boards = read_boards(rows, TWO)
    assert boards == boards_of(["crane", "cigar", "rebut"], ["cigar", "rebut"])
    assert read_boards(format_boards(boards), TWO) == boards


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("crane:gyybb", "row 1 .* each of the 2 boards"),
        ("crane:gyybb,-", "board 2 is not solved"),
        ("cigar:ggggg,bbbby crane:gyybb,bybby", "row 2 .* board 1 was solved in row 1"),
        ("cigar:ggggg,bbbby rebut:-,ggggg crane:-,-", "won in row 2"),
        ("crane:bbbbb,bbbbb " * 8, "only seven rows"),
    ],
)
def test_a_bad_row_is_refused(rows, reason):
    with pytest.raises(nw.InputError, match=reason):
        read_boards(rows, TWO)
