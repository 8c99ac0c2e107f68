"""Every kind of player, through the one interface."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurowordle as nw
import oracle
from neurowordle.solvers import HEURISTICS, Points

# One letter tells them apart, so guessing among them loses games.
RHYMES = ["bight", "eight", "fight", "light", "might", "night", "right", "sight", "tight"]
ALONE = {"answers": RHYMES, "guesses": RHYMES}
lists = st.lists(st.sampled_from(nw.load_answers()[::7] + tuple(RHYMES)), min_size=1, max_size=25)


def first(board, candidates):
    return candidates[0]


def test_a_function_sees_each_board_once_with_its_candidates(answers):
    seen = {}

    def spy(board, candidates):
        assert board not in seen
        seen[board] = candidates
        return candidates[0].upper()

    evaluation = nw.evaluate(spy, answers=answers[::20], opener="salet")
    assert evaluation.opener == "salet"
    assert () not in seen
    for board, candidates in seen.items():
        assert list(candidates) == [
            w for w in answers[::20] if oracle.allows("consistent", w, board)
        ]


def test_figures_worst_games_and_lost_words():
    evaluation = nw.evaluate(first, **ALONE)
    assert evaluation.histogram == (1, 1, 1, 1, 1, 1, 3)
    assert (evaluation.wins, evaluation.total_guesses) == (6, 42)
    assert evaluation.lost == ("right", "sight", "tight")
    assert [game.answer for game in evaluation.worst] == [*evaluation.lost, "night", "might"]
    assert str(nw.play("eight", first, **ALONE)) == "BIGHT:_MMMM EIGHT:MMMMM"


@pytest.mark.parametrize(
    ("guess", "cause"),
    [
        ("qqqqq", "not a legal guess"),
        ("four", "five letters"),
        (None, "not a word"),
        ("crane", "hard mode"),
    ],
)
def test_an_illegal_guess_is_reported_with_its_board(guess, cause):
    with pytest.raises(nw.InputError, match=f"on the board BIGHT:_MMMM, .*{cause}"):
        nw.evaluate(lambda board, words: guess, answers=RHYMES, opener="bight", hard=True)


def test_a_functions_own_error_keeps_its_traceback_and_gains_the_board():
    with pytest.raises(ZeroDivisionError) as error:
        nw.evaluate(lambda board, words: 1 / 0, answers=RHYMES, opener="bight")
    assert "BIGHT:_MMMM" in error.value.__notes__[0]


@given(lists, st.sampled_from([*HEURISTICS, "optimal", first]), st.booleans())
def test_one_game_all_games_and_the_saved_strategy_agree(tmp_path_factory, words, player, hard):
    rules = {"answers": words, "guesses": ["flame", "snort", *words], "hard": hard}
    evaluation = nw.evaluate(player, **rules)
    path = tmp_path_factory.getbasetemp() / "strategy.txt"
    evaluation.save_strategy(path)
    assert nw.evaluate(path, **rules).strategy == evaluation.strategy
    assert nw.play(words[0], player, **rules).guesses == evaluation.strategy[words[0]]


def test_a_lost_game_is_saved_as_six_guesses_and_the_answer(tmp_path, random_model):
    nw.evaluate(first, **ALONE).save_strategy(tmp_path / "s.txt")
    lines = (tmp_path / "s.txt").read_text().splitlines()
    assert (lines[1], lines[-1]) == ("bight,eight", "bight,eight,fight,light,might,night,tight")

    with pytest.warns(nw.InputWarning):
        stuck = nw.evaluate(random_model, answers=["aback", "xylyl"], mask="consistent")
    stuck.save_strategy(tmp_path / "s.txt")
    assert len(stuck.strategy["xylyl"]) < 6
    assert nw.evaluate(tmp_path / "s.txt", answers=["aback", "xylyl"]).histogram == stuck.histogram


def test_a_strategy_file_as_people_save_it(tmp_path):
    (tmp_path / "s.csv").write_bytes(
        b'\xef\xbb\xbfBIGHT;;\r\n\r\n"bight"; Eight ;\r\nbight\teight fight'
    )
    assert nw.evaluate(tmp_path / "s.csv", answers=RHYMES[:3]).histogram[:3] == (1, 1, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("bight\nbight,four", "line 2: 'four'"),
        ("bight\neight", "line 2: it guesses 'eight' on the empty board, where line 1"),
        ("bight,eight,bight", "line 1: the game goes on after 'bight' has won"),
        ("bight\n\nbight,qqqqq,eight", "line 3: on the board BIGHT:_MMMM, 'qqqqq' is not a legal"),
        ("bight\nbight,crane,eight", "line 2: .* breaks hard mode"),
        ("bight", "holds no guess for the board BIGHT:_MMMM"),
    ],
)
def test_a_bad_strategy_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "s.txt").write_text(text)
    with pytest.raises(nw.InputError, match=cause):
        nw.evaluate(tmp_path / "s.txt", answers=RHYMES[:2], hard=True)


def test_solvers_take_their_settings():
    listed = nw.evaluate(nw.Solver("buckets", ties="listed"))
    assert listed.histogram == (1, 51, 1157, 1031, 73, 2, 0)
    greens = nw.Solver("weighted", points=Points(0, 0, 1))
    assert nw.rank_openers(greens, top=1, **ALONE) == [("bight", 37)]
    assert len(nw.evaluate(nw.Solver("optimal", openers=2)).solution.openers) == 2
    with pytest.raises(nw.InputError, match="seconds is for optimal, not buckets"):
        nw.Solver("buckets", seconds=1)


def test_optimal_tries_every_opener_of_a_short_list_and_says_if_none_wins():
    assert nw.evaluate("optimal", answers=RHYMES).solution.exhaustive
    with pytest.raises(nw.InputError, match="no strategy on the empty board wins every game"):
        nw.evaluate("optimal", **ALONE)
    with pytest.raises(nw.InputError, match="no strategy that opens with BIGHT wins"):
        nw.evaluate("optimal", answers=RHYMES, opener="bight", hard=True)


def test_players_stop_in_absurdle_and_say_why(tmp_path):
    wasted = ["fuzzy", "mamma", "puppy", "kayak", "vivid", "jiffy"]
    assert "seventh guess" in nw.absurdle(wasted, "evolved").stopped
    assert nw.absurdle(wasted, "buckets").won
    (tmp_path / "s.txt").write_text("bight")
    game = nw.absurdle(player=tmp_path / "s.txt", **ALONE)
    assert (game.guesses, game.won) == (("bight",), False)
    assert "holds no guess" in game.stopped
    assert "100 guesses" in nw.absurdle(player=lambda *_: "bight", **ALONE).stopped
    assert len(nw.absurdle(player=first, **ALONE).guesses) == 9


def test_optimal_plays_one_game_as_it_plays_all():
    strategy = nw.evaluate("optimal", opener="salet").strategy
    for answer in ("jaunt", "wager"):
        assert nw.play(answer, "optimal", opener="salet").guesses == strategy[answer]


def test_the_ten_openers_stand_if_the_rest_take_too_long(monkeypatch, answers):
    monkeypatch.setattr("neurowordle.players.solver.SECONDS_FOR_EVERY_OPENER", 1e-9)
    solution = nw.evaluate("optimal", answers=answers[::8]).solution
    assert (solution.proven, solution.exhaustive, len(solution.openers)) == (True, False, 10)
