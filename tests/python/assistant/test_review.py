import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neurowordle as nw
from oracle import tiles_for

WORDS = nw.load_answers()[::40]
SMALL_GAME = {"answers": WORDS, "guesses": WORDS}
PLANKS = {"answers": ["blank", "flank", "plank"], "guesses": ["crane", "salet", "blank", "flank"]}


@settings(max_examples=30)
@given(st.sampled_from(WORDS), st.lists(st.sampled_from(WORDS), max_size=6))
@pytest.mark.slow
def test_par_skill_and_luck_add_up_to_the_game(answer, tries):
    moves = [*(word for word in tries if word != answer), answer][:6]
    review = nw.review(answer, moves, **SMALL_GAME)
    assert review.par + review.skill - review.luck == pytest.approx(len(moves) + (not review.won))
    left = WORDS
    for turn, guess in zip(review.turns, moves, strict=True):
        assert (turn.guess, turn.tiles, turn.before) == (guess, tiles_for(guess, answer), len(left))
        left = tuple(word for word in left if tiles_for(guess, word) == turn.tiles)
        assert (turn.after, turn.remaining) == (len(left), left)
        assert turn.skill >= 0


@pytest.mark.slow
def test_the_best_play_gives_nothing_away_and_its_luck_evens_out():
    best = nw.evaluate("optimal", answers=WORDS, guesses=WORDS)
    reviews = [nw.review(answer, moves, **SMALL_GAME) for answer, moves in best.strategy.items()]
    assert all(turn.exact and turn.best == turn.played for r in reviews for turn in r.turns)
    assert {(review.par, review.skill) for review in reviews} == {(best.mean_guesses, 0)}
    assert sum(review.luck for review in reviews) == pytest.approx(0, abs=1e-9)


@pytest.mark.slow
def test_a_coin_toss_and_a_wasted_turn(cli):
    game = [
        "JOKER",
        "trace",
        "dines",
        "lumpy",
        "rowth",
        "--answers",
        "original",
        "--seconds",
        "0.01",
    ]
    toss = json.loads(cli("review", *game, "boxer", "joker", "--json").out)["turns"]
    assert [(turn["before"], turn["after"]) for turn in toss[3:]] == [(11, 2), (2, 1), (1, 1)]
    assert (toss[4]["skill"], toss[4]["luck"], toss[4]["luckier_than"]) == (0, -0.5, 0.25)

    text = cli("review", *game, "boxer", "fuzzy").out
    assert "6. FUZZY loses 100.0% of the games from here; JOKER loses none." in text
    assert "Lost. The answer was JOKER." in text


def test_a_weaker_guess_is_explained_by_its_expected_guesses(cli, tmp_path):
    (tmp_path / "two.txt").write_text("boxer joker")
    text = cli("review", "joker", "fuzzy", "joker", "--answers", tmp_path / "two.txt").out
    assert "FUZZY expects 2.50 guesses, and BOXER 1.50, with a 50.0% chance to win" in text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "options"),
    [
        ("snafu", {}),
        ("tizzy", {"hard": True}),
        ("zaxes", {"hard": True}),
        ("snafu", {"answers": "original", "seconds": 0.01}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*not among the listed answers")
def test_a_game_that_follows_the_advice_gives_nothing_away(answer, options):
    board = []
    while (advice := nw.suggest(board, **options)).suggestions:
        guess = advice.suggestions[0].word
        board.append((guess, tiles_for(guess, answer)))
    review = nw.review(answer, board, **options)
    assert [(turn.skill, turn.better) for turn in review.turns] == [(0, None)] * len(board)
    assert review.par - review.luck == pytest.approx(len(board) + (not review.won))


def test_a_grade_does_not_depend_on_the_answer():
    timid, tizzy = (
        nw.review(word, "salet north timid", seconds=0.01).turns for word in ("timid", "tizzy")
    )
    for one, other in zip(timid, tizzy, strict=True):
        assert (one.played, one.best, one.skill) == (other.played, other.best, other.skill)
    assert timid[2].luck > 0 > tizzy[2].luck
    assert timid[2].chance > tizzy[2].chance > 0


def test_a_word_is_the_only_one_left_only_if_no_other_legal_word_fits():
    turns = nw.review("plank", "crane blank flank salet plank", **PLANKS).turns
    assert turns[3].verdict == "Only PLANK was left, and SALET missed it."
    wider = nw.review("plank", "crane blank salet plank", **PLANKS | {"answers": ["plank"]}).turns
    assert (wider[2].better, wider[2].fit_before) == ("plank", 2)
    assert "Only" not in wider[2].verdict


def test_an_answer_that_the_list_lacks_is_graded_on_the_list_with_a_warning():
    with pytest.warns(nw.InputWarning, match="not among the listed answers"):
        review = nw.review("EMOJI", "Crane moist,emoji", answers="original", seconds=1e-9)
    assert (review.won, review.turns[0].before, review.turns[0].chance) == (True, 2315, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("zzzzz crane", "the answer 'zzzzz' is not a legal word"),
        ("cigar crane mois", "row 2 (mois)"),
        ("cigar cigar crane", "row 2 (crane): the game was won in row 1"),
        (
            "plank crane:bbgyb plank",
            "row 1 (crane:bbgyb): with the answer PLANK, its tiles are bbggb",
        ),
        ("crane:bbggb", "the rows show no win, so give the answer first"),
        ("plank", "there is no guess to review"),
        ("cigar" + " fuzzy" * 7, "only six rows"),
        ("cigar adieu story --hard", "row 2 (story): 'story' breaks hard mode: it must contain A"),
    ],
)
def test_a_game_that_cannot_be_is_refused(cli, arguments, cause):
    assert cause in cli("review", *arguments.split()).refusal()
