"""Lists of any length and alphabet, with weights and words left out."""

import json
import pickle
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurowordle as nw
from neurowordle.game.word_lists import WordList
from neurowordle.game.words import load_word_list, with_options

ALPHABETS = ["abcdeñéü", "абвгдежз", "αβγδεζησ", "aäößpqrs", "13579", "ab12"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("lists") / "list.txt"

    def read(text, load=lambda file: load_word_list(file, "answers"), **options):
        path.write_text(text, encoding="utf-8")
        return load(nw.WordFile(path, **options))

    return read


@st.composite
def word_lists(draw):
    length, alphabet = draw(st.integers(3, 12)), draw(st.sampled_from(ALPHABETS))
    words = st.text(alphabet, min_size=length, max_size=length)
    if alphabet == "ab12":  # a bare number among words of letters alone is refused
        words = words.map(lambda word: "a1" + word[2:])
    return tuple(draw(st.lists(words, min_size=4, max_size=12, unique=True)))


LAYOUTS = [
    "\n".join,
    ", ".join,
    json.dumps,
    lambda words: f"WORDS = {list(words)!r}",
    lambda words: "My word list\n\n" + "\r\n".join(words),
    lambda words: "\n".join(f"{at}. {word}" for at, word in enumerate(words, 1)),
    lambda words: "\n".join(f"{at}\t{word}\t0.{at}" for at, word in enumerate(words, 1)),
    lambda words: "rank;word\n" + "\n".join(f"{at};{word}" for at, word in enumerate(words)),
]


@given(word_lists(), st.sampled_from(LAYOUTS), st.sampled_from(["NFC", "NFD"]), st.booleans())
def test_any_length_and_alphabet_in_any_layout(read, words, layout, form, is_upper):
    cased = [word.replace("ß", "ẞ").upper() if is_upper else word for word in words]
    assert read(layout([unicodedata.normalize(form, word) for word in cased])) == WordList(words)


def test_the_network_refuses_other_games_with_the_line(read):
    spanish = "niños\nseñor\nmundo\nperro\ngatos\n"
    assert read(spanish).words == tuple(spanish.split())
    for text, cause in ((spanish, "line 1: 'niños'"), ("castle\nbridge", "line 1: 'castle'")):
        with pytest.raises(nw.InputError, match=f"{cause} is not a word of five letters, A to Z"):
            read(text, nw.load_answers)


@pytest.mark.parametrize(
    "text",
    [
        '["mint", "plank", "mirth", "castle"]',
        "mint\nplank\nmirth\ncastle",
        "mint plank\nmirth castle",
        "word\nmint\nplank\nmirth\ncastle",
        "mint,7\nplank,5\nmirth,3\ncastle,1",
        "word,count\nmint,7\nplank,5\nmirth,3\ncastle,1",
    ],
)
def test_mixed_lengths_need_a_length(read, text):
    for load in (nw.load_answers, lambda file: load_word_list(file, "answers").words):
        with pytest.raises(nw.InputError, match=r"'mint' is not a word .* --length 5"):
            read(text, load)
        assert read(text, load, length=5) == ("plank", "mirth")
    assert read(text, length=6).words == ("castle",)
    with pytest.raises(nw.InputError, match="holds no word of 7 letters"):
        read(text, length=7)


def test_a_dictionary_loses_only_what_nobody_can_play(read):
    with pytest.warns(nw.InputWarning, match=r"2 entries .* such as 'a-t-il' \(line 2\)"):
        words = read("a\na-t-il\nabaque\nAaron's\nlife's\nÉtoile\nétoile", length=6).words
    assert words == ("abaque", "étoile")


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("word,frequency\nplank,0.4\nprank,1500\nplonk,0", "Frequency"),
        ("plank 0.4\nprank 1.5e3\nplonk 0", 2),
        ("Wort;Anteil\nplank;0,4\nprank;1.500\nplonk;0", "anteil"),
        ('word,n\nplank,40%\nprank,"1,500.0"\nplonk,0', "2"),
        ("plank,0.4\nprank,1000\nPrank,500\nplonk,0\nplank,0.4", 2),
        (
            '[{word: "plank", p: 0.4}, {word: "prank", p: 1500}, {word: "plonk", p: 0}]',
            "p",
        ),
        ('{"plank": 0.4, "prank": 1500, "plonk": 0}', None),
        ('{"plank": "0.4", "prank": "1500", "plonk": "0"}', None),
    ],
)
def test_weights(read, text, column):
    assert read(text, weights=column) == WordList(("plank", "prank", "plonk"), (0.4, 1500, 0))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word,n\nplank,1\nprank,-1", "line 3: the weight '-1' of 'prank' is not a number of 0"),
        ("word,n\nplank,1\nprank,", "line 3: the weight '' of 'prank'"),
        ("word,n\nplank,nan\nprank,1", "line 2: the weight 'nan'"),
        ("word,n\nplank,0\nprank,0", "the weights sum to 0"),
        ("word;n\nplank;1,234\nprank;5", "line 2: .* may or may not be a decimal mark"),
        ("word,n\nplank,0,4\nprank,1\nplonk,2", "line 2: it has more cells than the header"),
        ("word,count\nplank,1\nprank,2", "no column 'n' for --weights"),
        ("plank\nprank", "no column of weights"),
    ],
)
def test_bad_weights_are_refused(read, text, cause):
    with pytest.raises(nw.InputError, match=cause):
        read(text, weights="n")


def test_excluded_words_take_their_weights_with_them(read, tmp_path):
    text = '{"plank": 1, "prank": 2, "plonk": 3}'
    (tmp_path / "past.csv").write_text("date,answer\n2024-03-01,PRANK\n2024-03-02,VODKA")
    assert read(text, exclude=tmp_path / "past.csv") == WordList(("plank", "plonk"), (1, 3))
    assert len(nw.load_answers(nw.WordFile("original", exclude=tmp_path / "past.csv"))) == 2313
    with pytest.raises(nw.InputError, match="leaves out every answer"):
        read(text, exclude=["plank", "prank", "plonk"])
    with pytest.warns(nw.InputWarning, match="leaves out nothing"):
        read(text, exclude=["vodka"])


def test_options_wrap_a_source_only_where_they_apply():
    assert with_options("nyt", "guesses", column=2, length=6) == "nyt"
    assert with_options("w.csv", "answers") == "w.csv"
    assert with_options("w.csv", "guesses", 2, weights=3) == nw.WordFile("w.csv", column=2)
    assert with_options(["mint", "plank"], "answers", length=4) == ("mint",)
    file = with_options(nw.WordFile("w.csv", weights="n"), "answers", length=6)
    assert pickle.loads(pickle.dumps(file)) == nw.WordFile("w.csv", length=6, weights="n")
    with pytest.raises(nw.InputError, match="length must be from 3 to 12, not 13"):
        nw.WordFile("w.csv", length=13)
    with pytest.raises(nw.InputError, match="the list original has no word of 6 letters"):
        nw.load_answers(nw.WordFile("original", length=6))
