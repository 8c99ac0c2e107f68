"""Other solvers' trees, as players and through `convert`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurowordle as nw

THREE = {"answers": ["plank", "mirth", "moist"], "guesses": ["plank"]}
LINES = "mirth\nmirth,moist\nmirth,plank\n"
SELBY = """\
mirth BBBBB1 plank GGGGG2
      GGGGG1
      GYBYB1 moist GGGGG2
"""
OLSON = (
    'export default {"guess":"mirth","map":{"22222":"mirth","00000":"plank",'
    '"21010":{"guess":"moist","map":{"22222":"moist"},"depth":0}}}\n'
)
RHYMES = ["bight", "eight", "fight", "light", "might", "night", "right", "sight", "tight", "wight"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(text, name="tree"):
        (folder / name).write_text(text, encoding="utf-8", newline="")
        return folder / name

    folder = tmp_path_factory.mktemp("trees")
    return save


@pytest.mark.parametrize(
    "text",
    [
        SELBY,
        "\ufeffA Wordle strategy\r\n\r\n" + SELBY.upper().replace("\n", "\r\n"),
        "\n".join(line.strip().replace(" ", "\t") for line in SELBY.lower().splitlines()),
        SELBY.replace("     ", "mirth"),
        OLSON,
        OLSON.upper().replace("EXPORT DEFAULT", "").replace("GUESS", "guess").replace("MAP", "map"),
        "// a tree\nconst tree = {guess: 'mirth', map: {22222: 'mirth', 00000: 'plank',\n"
        "  21010: {guess: 'moist'},},};\nexport default tree;",
    ],
)
def test_a_tree_plays_however_it_was_saved(saved, text):
    evaluation = nw.evaluate(saved(text), **THREE)
    assert (evaluation.wins, evaluation.total_guesses) == (3, 5)
    out = saved("", "out.txt")
    assert nw.convert(saved(text), out).games == 3
    assert out.read_text() == LINES


def test_what_is_written(saved):
    for name, to in (("out.tree", None), ("out.js", "selby")):
        nw.convert(saved(LINES), out := saved("", name), to=to)
        assert out.read_text() == SELBY
    nw.convert(saved(LINES), out := saved("", "out.json"))
    assert json.loads(out.read_text()) == {
        "guess": "mirth",
        "map": {"00000": "plank", "21010": "moist", "22222": "mirth"},
        "depth": 1,
        "ranking": {"counts": [1, 2]},
    }
    nw.convert(saved(LINES), module := saved("", "out.js"))
    assert module.read_text() == "export default " + out.read_text()


@pytest.mark.filterwarnings("ignore:.*counts as lost")
@given(
    st.lists(st.sampled_from([*nw.load_answers()[::90], *RHYMES]), min_size=1, unique=True),
    st.booleans(),
    st.permutations(["lines", "selby", "olson"]),
)
def test_every_format_keeps_every_game_won_or_lost(saved, words, with_losses, formats):
    rules = {"answers": [*words, *RHYMES * with_losses], "guesses": words}
    played = nw.evaluate(lambda board, candidates: candidates[0], **rules)
    played.save_strategy(path := saved(""))
    for form in formats:
        assert nw.convert(path, path := saved("", form), to=form).games == played.games
        assert nw.evaluate(path, **rules).strategy == played.strategy


def test_lost_games_go_on_in_a_tree_and_turns_says_which_are_lost(saved):
    lines = saved("bight\nbight,eight\nbight,eight,fight\nbight,eight,light")
    with pytest.raises(
        nw.InputError, match=r"line 4: it guesses 'light' .* line 3 guesses 'fight'"
    ):
        nw.convert(lines, saved("", "out.tree"))
    nw.convert(lines, out := saved("", "out.tree"), turns=2)
    assert "fight BGGGG3 light GGGGG4" in out.read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SELBY[:-8], "line 3: it ends with 'moist', not with a win"),
        (SELBY.replace("GYBYB1", "GYBYB3"), "line 3: 'GYBYB3' does not follow on"),
        (SELBY.replace("GYBYB1", "GYBXB1"), "line 3: 'GYBXB1' is not tiles"),
        (SELBY.replace("GYBYB1", "GYBBB1"), "line 3: the answer 'moist' gives 'mirth' .* GYBYB"),
        (SELBY.partition("\n")[2], "line 2: 'GYBYB1' does not follow on"),
        (SELBY.replace("plank", "plan"), "line 1: 'plan' is not a word"),
        (SELBY + "plank GGGGG1", "line 4: it guesses 'plank' on the empty board"),
        (OLSON[:-9], "has no end; was the file cut off"),
        (OLSON.replace("21010", "21000"), "mirth:21000: the answer 'moist' gives 'mirth'"),
        (OLSON.replace("21010", "gybyb"), "the first node: 'gybyb' is not tiles"),
        (OLSON.replace('"plank"', "7"), "after mirth:00000: it is neither a word"),
        (OLSON.replace('2":"mirth"', '2":"plank"'), "goes on after 'mirth' has won"),
        (OLSON.replace('"plank"', 'require("fs")'), "neither JSON nor a plain literal"),
        ('{"plank": 0.4}', "it is not a tree"),
        ('{"guess":"mirth","map":{"00000":' * 200 + '"plank"' + "}}" * 200, "over 100 guesses"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*left out as a title")
def test_a_bad_tree_is_refused_with_its_place(saved, text, cause):
    with pytest.raises(nw.InputError, match=cause):
        nw.evaluate(saved(text), **THREE)
    with pytest.raises(nw.InputError, match=cause):
        nw.convert(saved(text), out := saved("kept", "out.txt"))
    assert out.read_text() == "kept"


def test_the_command(cli, saved):
    tree, out = str(saved(OLSON)), str(saved("", "out.txt"))
    assert json.loads(cli("convert", tree, out, "--to", "selby", "--json").out) == {
        "source_format": "olson",
        "format": "selby",
        "files": [out],
        "games": 3,
        "actions": None,
    }
    assert cli("convert", tree, out).out == f"olson to lines: 3 games, in {out}\n"
    assert "would overwrite an input" in cli("convert", tree, tree).refusal()
    assert "can't become the network" in cli("convert", tree, f"{out}.bin").refusal()
    assert "--save-strategy" in cli("convert", "evolved", out).refusal()


@pytest.mark.parametrize(
    "words",
    [
        "niños señor mundo perro gatos",
        "кот кит рот код",
        "abbreviation accumulation acceleration appreciation",
        "10007 10009 10037 10039 10061",
        "ggg1 byg2 1byg bb11",
    ],
)
def test_any_length_and_alphabet(saved, words):
    answers = words.split()
    played = nw.evaluate("buckets", answers=answers)
    played.save_strategy(path := saved(""))
    for form in ("selby", "olson", "lines"):
        nw.convert(path, path := saved("", form), to=form)
        assert nw.evaluate(path, answers=answers).strategy == played.strategy


def test_a_tree_for_other_words_says_so(saved):
    with pytest.raises(nw.InputError, match="words of 5 letters, and the answers have 3"):
        nw.evaluate(saved(SELBY), answers=["cat", "dog"])
