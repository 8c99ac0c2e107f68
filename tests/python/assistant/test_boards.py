"""Reading a person's board, and the words that it leaves."""

import json
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import neurowordle as nw
from neurowordle.assistant import NoWordFits
from neurowordle.assistant.contradictions import why_nothing_fits
from neurowordle.game.prior import today_weights
from neurowordle.players.base import NoMoveError
from neurowordle.rules import candidates
from oracle import allows, tiles_for

ANSWERS, GUESSES = nw.load_answers(), nw.load_guesses("nyt")
REPEATERS = [word for word in GUESSES if len(set(word)) <= 3]


def no_guess(board, remaining):
    raise NoMoveError("it has none")


def read(board, **options):
    """Advice without the search, which these tests don't look at."""
    return nw.suggest(board, no_guess, **options)


def advice_on(cli, rows):
    outcome = cli("suggest", *rows.split(), "--json")
    assert outcome.status == 0
    return json.loads(outcome.out)


def test_a_trap_of_rhymes(cli):
    rows = "trace:bybby dines:bbbgb lumpy:bbbbb rowth:ygbbb"
    advice = advice_on(cli, rows)
    assert (advice["candidates"], advice["widened"]) == (["boxer", "joker"], False)
    listed = advice_on(cli, f"{rows} --answers original")
    assert [guess["word"] for guess in listed["suggestions"]] == ["boxer", "joker"]


def test_a_grey_copy_fixes_a_letters_count(cli):
    candidates = advice_on(cli, "eerie:ygbbb")["candidates"]
    assert "tenet" in candidates
    assert {word.count("e") for word in candidates} == {2}


def test_the_search_widens_when_no_listed_answer_fits(cli):
    advice = advice_on(cli, "crane:bbbby moist:yyybb")
    assert (advice["candidates"], advice["widened"]) == (["demoi", "emoji"], True)
    text = cli("suggest", "crane:bbbby", "moist:yyybb", "--answers", "original").out
    assert "widened to all legal words" in text


def test_todays_guesses_are_accepted(cli):
    assert len(advice_on(cli, "tarse:bbbbb")["candidates"]) == 227
    assert "not a legal guess" in cli("suggest", "tarse:bbbbb", "--guesses", "original").refusal()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("eerie:bybbb", "row 1 (eerie:bybbb) can't happen: the game colours the leftmost spare E"),
        ("crane:ggggy", "row 1 (crane:ggggy) can't happen"),
        ("crane:gbbbb cloud:bbbbb", "row 1 (crane:gbbbb) and row 2 (cloud:bbbbb) disagree"),
        ("crane:gbbbb moist:bbbbb pudgy:gbbbb", "row 1 (crane:gbbbb) and row 3 (pudgy:gbbbb)"),
        ("crane:bbbbb moist:bbbbb pudgy:bbbbb", "no legal word fits the board once row 3"),
        ("crane:bbbbb mois:bbbbb", "row 2 (mois:bbbbb): 'mois' is not a word of five letters"),
        ("crane:bbbbb moist:bbbbbb", "row 2 (moist:bbbbbb): 'bbbbbb' is not five tiles, but 6"),
        ("crane bbbbb moist bbbbbb", "row 2 (moist bbbbbb): 'bbbbbb' is not five tiles, but 6"),
        ("crane b b b b moist:bbbbb", "row 1 (crane b b b b): 'b b b b' is not five tiles, but 4"),
        ("crane", "row 1 (crane): it has no tiles"),
        ("crane moist:bbbbb", "row 1 (crane): it has no tiles"),
        ("⬛⬛🟨⬛🟩", "row 1 (⬛⬛🟨⬛🟩): it has tiles but no guess"),
        ("zzzzz:bbbbb", "row 1 (zzzzz:bbbbb): 'zzzzz' is not a legal guess"),
        ("crane:OOBBB", "keep to one of these in a row"),
        ("crane:ggggg moist:bbbbb", "row 2 (moist:bbbbb): the game was won in row 1"),
        ("fuzzy:bbbbb " * 7, "row 7 (fuzzy:bbbbb): a game has only six rows"),
        ("crane:gbbbb moist:bbbbb --hard", "row 2 (moist:bbbbb): 'moist' breaks hard mode"),
        ("crane:gbbbb moist:bbbbb --hard", "letter 1 must be C"),
        ("eerie:ygbbb lemon:bgbby --hard", "it must contain E 2 times"),
        ("--top 0", "from 1 to 1,000"),
        ("--top 1001", "from 1 to 1,000"),
        ("--seconds 0", "above 0 seconds"),
    ],
)
def test_a_board_that_cannot_be_is_refused_by_its_rows(cli, arguments, cause):
    assert cause in cli("suggest", *arguments.split()).refusal()


@pytest.mark.parametrize(
    "board",
    [
        "eerie:ygbbb",
        "EERIE:YGBBB",
        "Eerie:oM__.",
        "EERIE:OM__.",
        "eerie:12000",
        "eerie:yg---",
        "eerie:🟨🟩⬛⬛⬛",
        "eerie:🟨🟩⬜⬜⬜",
        "eerie:🟦🟧⬛\ufe0f⬛\ufe0f⬛\ufe0f",
        "eerie🟨🟩⬛⬛⬛",
        "eerie ygbbb",
        "eerie=ygbbb",
        "eerie:1,2,0,0,0",
        ["eerie: y g b b b"],
        "eerie y g b b b",
        "eerie : ygbbb",
        "EERIE 🟨 🟩 ⬛\ufe0f ⬛\ufe0f ⬛\ufe0f",
        "\ufeffeerie:\u200bygbbb",
        [("EERIE", "12000")],
        "eerie :large_yellow_square::green_square:" + ":black_large_square:" * 3,
        "eerie:blue_square: :large_orange_square: " + ":white_large_square: " * 3,
        [("eerie", ":yellow_square::large_green_square:" + ":black_large_square:" * 3)],
        "🟨🟩⬛⬛⬛ EERIE",
        "🟨🟩⬛⬛⬛eerie",
        "🟨🟩⬛⬛⬛ ||eerie||",
        "ygbbb:eerie",
    ],
)
def test_tiles_as_people_give_them(board):
    assert read(board).board == (("eerie", "ygbbb"),)


@pytest.mark.parametrize(
    "board",
    [
        "crane:bbbbb,moist:bybbb",
        "crane:bbbbb, moist:bybbb",
        "crane bbbbb\nmoist bybbb\n",
        ["crane:bbbbb moist:bybbb"],
        ["crane bbbbb\r\nmoist bybbb"],
        ["crane", "0", "0", "0", "0", "0", "moist", "01000"],
        "crane=bbbbb,moist=bybbb",
        "crane⬛⬛⬛⬛⬛;moist⬛🟨⬛⬛⬛",
        "⬛⬛⬛⬛⬛ crane\n⬛🟨⬛⬛⬛ moist",
        "crane moist ⬛⬛⬛⬛⬛⬛🟨⬛⬛⬛",
    ],
)
def test_rows_as_people_give_them(board):
    assert read(board).board == (("crane", "bbbbb"), ("moist", "bybbb"))


words = st.sampled_from(GUESSES) | st.sampled_from(REPEATERS)


@pytest.mark.slow
@given(st.sampled_from(ANSWERS) | words, st.lists(words, min_size=1, max_size=5))
def test_the_likely_words_are_those_that_would_have_given_these_tiles(answer, moves):
    board = [(guess, tiles_for(guess, answer)) for guess in moves if guess != answer]

    def fitting(words):
        return [word for word in words if all(tiles_for(g, word) == tiles for g, tiles in board)]

    advice, legal = read(board), fitting(GUESSES)
    listed = sorted({*legal} & {*ANSWERS})
    assert list(advice.candidates) == (listed or legal)
    assert advice.widened == (not listed)
    chances = dict(advice.likely)
    assert sorted(chances) == legal
    assert chances[answer] > 0
    assert sum(chances.values()) == pytest.approx(1)
    assert list(chances.values()) == sorted(chances.values(), reverse=True)


@given(st.sampled_from(ANSWERS), words, words)
def test_hard_mode_refuses_just_the_rows_that_break_it(answer, first, second):
    board = [(guess, tiles_for(guess, answer)) for guess in (first, second)]
    assume(first not in (answer, second))
    if allows("hard", second, board[:1]):
        assert answer in read(board, hard=True).candidates
    else:
        with pytest.raises(nw.InputError, match=r"row 2 .* breaks hard mode"):
            read(board, hard=True)


any_tiles = st.text("gyb", min_size=5, max_size=5).filter("ggggg".__ne__)


@pytest.mark.slow
@given(st.lists(st.tuples(words, any_tiles), min_size=1, max_size=3))
def test_any_tiles_leave_a_word_or_name_a_row(board):
    if any(all(tiles_for(g, word) == tiles for g, tiles in board) for word in GUESSES):
        assert read(board).candidates
    else:
        with pytest.raises(nw.InputError, match=r"row \d"):
            read(board)


@given(
    st.lists(st.tuples(st.text("abc", min_size=5, max_size=5), any_tiles), min_size=1, max_size=3)
)
@pytest.mark.slow
def test_rows_are_said_to_disagree_only_if_no_letters_at_all_fit_them(board):
    spellings = ["".join(letters) for letters in product("abcz", repeat=5)]
    assume(all(guess != "aaaaa" for guess, _ in board))
    assume(not all(tiles_for(guess, "aaaaa") == tiles for guess, tiles in board))
    some_fit = any(all(tiles_for(g, word) == tiles for g, tiles in board) for word in spellings)
    assert why_nothing_fits(board, ["aaaaa"]).startswith("no legal word") == some_fit


def test_a_slip_of_the_finger_is_named_with_the_words_that_it_leaves():
    board = [("crane", "bbggb"), ("blank", "bgggg"), ("flank", "bgggy")]
    with pytest.raises(NoWordFits, match=r"tile 5 of row 3, the K, is green .* PLANK") as refusal:
        nw.suggest(board)
    assert refusal.value.slips[0][:5] == (3, 5, "g", "flank", "bgggg")


@settings(max_examples=6)
@given(st.sampled_from(ANSWERS), st.integers(0, 14), st.sampled_from("gyb"))
def test_the_slip_that_is_named_leaves_the_most_weight_of_any(answer, place, tile):
    guesses, weights = ("tarse", "colin", "dumpy"), today_weights()

    def board_of(tiles):
        return [(guess, tiles[5 * row : 5 * row + 5]) for row, guess in enumerate(guesses)]

    def changed(tiles, at, tile):
        return tiles[:at] + tile + tiles[at + 1 :]

    typed = changed("".join(tiles_for(guess, answer) for guess in guesses), place, tile)
    assume(
        "ggggg" not in dict(board_of(typed)).values() and not candidates(board_of(typed), GUESSES)
    )
    with pytest.raises(NoWordFits) as refusal:
        read(board_of(typed))
    boards = (board_of(changed(typed, at, other)) for at in range(15) for other in "gyb")
    most = max(sum(map(weights.get, candidates(board, GUESSES))) for board in boards)
    assert sum(map(weights.get, refusal.value.slips[0].words)) == most
