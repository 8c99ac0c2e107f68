"""Advice and reviews with other words, weights, rules and several boards."""

import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neurowordle as nw
from neurowordle.solvers import Puzzle
from oracle import allows, tiles_for

WORDS = nw.load_answers()[::30]
SPANISH = ["señor", "sueño", "dueño", "otoño", "cañón"]
PRIMES = ["10211", "12011", "20011", "20021", "20101", "21001", "21011", "21101", "21121", "22111"]


def as_json(cli, *arguments):
    outcome = cli(*arguments, "--json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)


def followed(answer, **options):
    board = []
    while (advice := nw.suggest(board, **options)).suggestions:
        guess = advice.suggestions[0].word
        board.append((guess, tiles_for(guess, answer)))
    return board


@settings(max_examples=25)
@given(
    st.integers(3, 12).flatmap(
        lambda n: st.lists(
            st.text("aßñя7", min_size=n, max_size=n), min_size=3, max_size=25, unique=True
        )
    ),
    st.sampled_from(["repeat", "hard", "consistent"]),
    st.integers(2, 7),
)
@pytest.mark.slow
def test_advice_matches_its_own_games_and_review_in_any_game(words, mask, turns):
    game = {"answers": words, "mask": mask, "turns": turns}
    first, boards = nw.suggest(**game).suggestions[0], [followed(word, **game) for word in words]
    wins = [board[-1][0] == word for word, board in zip(words, boards, strict=True)]
    lengths = [len(board) + (not won) for board, won in zip(boards, wins, strict=True)]
    assert first.win_chance == pytest.approx(sum(wins) / len(words))
    assert first.expected_guesses == pytest.approx(sum(lengths) / len(words))
    assert all(allows(mask, row[0], board[:at]) for board in boards for at, row in enumerate(board))
    review = nw.review(words[0], boards[0], **game)
    assert (review.skill, review.par - review.luck) == (0, pytest.approx(lengths[0]))


def test_case_and_the_form_of_an_accent_do_not_matter():
    typed = unicodedata.normalize("NFD", "SUEÑO") + ":bgggg"
    assert nw.suggest(typed, answers=SPANISH).likely == (("dueño", 1),)
    assert nw.review("DUEÑO", [typed, "Dueño"], answers=SPANISH).won


@pytest.mark.parametrize("rows", ["10211:21122", "10211 21122", "🟩🟨🟨🟩🟩 10211"])
def test_a_guess_of_digits_is_not_taken_for_tiles(rows):
    answers = [*PRIMES, "21122"]
    assert nw.suggest(rows, answers=answers).board == (("10211", "gyygg"),)
    assert len(nw.review("12011", "10211:21122 21001 20011 12011", answers=answers).turns) == 4


def test_weights_set_the_chances_and_the_advice(cli, tmp_path):
    (tmp_path / "words.csv").write_text("word,count\nblank,10\nflank,0\nplank,30\nclank,10\n")
    flags = ["--answers", tmp_path / "words.csv", "--weights", "count", "--guesses", "answers"]
    advice = as_json(cli, "suggest", *flags)
    assert [tuple(entry.values()) for entry in advice["likely"]] == [
        ("plank", 0.6),
        ("blank", 0.2),
        ("clank", 0.2),
    ]
    assert advice["unlisted"] == ["flank"]
    first = advice["suggestions"][0]
    assert (first["word"], first["expected_guesses"]) == ("plank", pytest.approx(1.6))


def test_excluded_words_leave_the_prior_but_stay_legal(cli, tmp_path):
    (tmp_path / "past.txt").write_text("timid\nnorth\n")
    advice = as_json(
        cli, "suggest", "salet:bbbby", "north:bbbyb", "--exclude", tmp_path / "past.txt"
    )
    assert (advice["likely"][0]["word"], advice["unlisted"]) == ("tummy", ["timid"])


def test_the_solvers_take_the_prior():
    game = Puzzle("today").game
    assert len(game.answers) == 14_855
    assert game.weight_of["crane"] > 100 * game.weight_of["aahed"]


def test_several_boards_each_keep_their_words(cli):
    rows = ["salet:bbbby,gybbb", "north:bbbyb,ybbbb", "timid:ggggg,bbbbb"]
    advice = as_json(cli, "suggest", *rows, "--boards", 2)
    solved, other = advice["per_board"]
    alone = nw.suggest("salet:gybbb north:ybbbb timid:bbbbb")
    assert (solved["won"], other["won"], advice["turns_left"]) == (True, False, 4)
    assert [entry["word"] for entry in other["likely"]] == [word for word, _ in alone.likely]
    assert "Board 1: solved" in cli("suggest", *rows, "--boards", 2).out
    assert "board 2: row 1" in cli("suggest", "crane:bbbbb,ggggy", "--boards", 2).refusal()


def test_advice_on_several_boards_is_the_heuristics_own_game():
    answers, game = WORDS[3:60:25], {"answers": WORDS, "guesses": WORDS, "boards": 3}
    played = nw.play(",".join(answers), "entropy", **game)
    for turn, guess in enumerate(played.guesses):
        rows = list(zip(played.guesses[:turn], played.tiles[:turn], strict=True))
        assert nw.suggest(rows, **game).suggestions[0].word == guess
    assert nw.suggest(list(zip(played.guesses, played.tiles, strict=True)), **game).won


def test_one_of_a_thing_is_counted_in_the_singular():
    conditions = nw.suggest(answers=["cat"], guesses=["cat"], turns=1).conditions
    assert str(conditions) == "optimal, normal mode, 1 turn, 1 legal guess of 3 letters"


def test_an_exact_search_of_every_legal_word_is_warned_of():
    with pytest.raises(nw.InputWarning, match="14,855 answers may take hours"):
        nw.play("snafu", "optimal", answers="today")
