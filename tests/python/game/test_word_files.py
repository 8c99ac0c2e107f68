"""Word lists and strategies as people save them."""

import json
import warnings
from itertools import cycle, islice, product
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurowordle as nw

WORDS = nw.load_answers()[::100]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "saved.txt"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="module")
def strategy():
    return nw.evaluate("buckets", answers=WORDS, guesses=WORDS).strategy


def games_in(path):
    return nw.evaluate(path, answers=WORDS, guesses=WORDS).strategy


@st.composite
def ways_to_save(draw):
    """A function from rows of words to a file's text, with any mixture of people's habits."""
    pick = lambda *choices: draw(st.sampled_from(choices))  # noqa: E731
    mark, newline, gap = pick("", "\ufeff"), pick("\n", "\r\n", "\r"), pick(1, 2)
    case, quote = pick(str.lower, str.upper, str.title), pick("", '"', "'")
    separator, copies = pick(",", ";", "\t", ", "), pick(1, 2)
    title, has_header = pick("", "My Wordle list", "Saved on 3 May 2024"), draw(st.booleans())
    column = pick(None, "{}", "0.{}", "2024-05-{}", '"a note, number {}"')
    column_first = draw(st.booleans())

    def line(cells, other):
        cells = [*cells, other] if column else cells
        return separator.join(cells[-1:] + cells[:-1] if column and column_first else cells)

    def save(rows):
        lines = [title] + [line(["answer"], "frequency")] * has_header
        for number, row in enumerate(rows * copies, start=1):
            cells = [quote + case(word) + quote for word in row]
            lines.append(line(cells, column and column.format(number)))
        return mark + (newline * gap).join(lines)

    return save


@pytest.mark.filterwarnings("ignore:.*left out as a title")
@given(ways_to_save())
def test_any_mixture_of_habits_gives_the_clean_result(saved, strategy, save):
    assert nw.load_answers(saved(save([[word] for word in WORDS]))) == WORDS
    assert games_in(saved(save(list(strategy.values())))) == strategy


@pytest.mark.parametrize("indent", [None, 2])
def test_json_arrays(saved, strategy, indent):
    games = list(strategy.values())
    assert nw.load_answers(saved(json.dumps(WORDS, indent=indent))) == WORDS
    assert games_in(saved(json.dumps(games, indent=indent))) == strategy
    assert games_in(saved(json.dumps([",".join(g) for g in games], indent=indent))) == strategy


def test_a_strategy_under_a_spreadsheets_header(saved, strategy):
    rows = [",".join(game) + "," * (4 - len(game)) for game in strategy.values()]
    assert games_in(saved("\n".join(["guess1,guess2,guess3,guess4", *rows]))) == strategy


@pytest.mark.parametrize(
    "content",
    [
        b"crane\nmoist\nlumpy\n",
        b"\xef\xbb\xbfCRANE\r\n\r\n  Moist \r\nlumpy",
        b"crane\rmoist\rcrane\rlumpy\r",
        "word;French\ncrane;grue\nmoist;mouillé\nlumpy;bosselé".encode("cp1252"),
        b"crane, moist;lumpy\t\n",
        b"# my words\n'crane'\nmoist # a good one\nlumpy\n",
        b"1. crane\n2. moist\n3. lumpy\n",
        b"#1 crane\n#2 moist\n#3 lumpy\n",
        b"crane 12\nmoist 7\nlumpy 3\n",
        b"word,count\ncrane,\nmoist,3\nlumpy,n/a\n",
        b"word,count\ncrane,n/a\nmoist,3\nlumpy,4\n",
        b"sep=;\nid;word\n1;crane\n2;moist\n3;lumpy\n",
    ],
)
def test_a_list_that_needs_no_warning(saved, content):
    assert nw.load_answers(saved(content)) == ("crane", "moist", "lumpy")


@pytest.mark.parametrize(
    ("content", "warning", "words"),
    [
        ("Words\ncrane\nmoist", "line 1: 'Words' is left out as a header", "crane moist"),
        ("guess\ncrane\nmoist", "line 1: 'guess' is read as a word", "guess crane moist"),
        ("words\n" + "\n".join(WORDS[:5]), "line 1: 'words' is left out", " ".join(WORDS[:5])),
        ("crane,1\nmoist,2\nTotal,3", "line 3: 'Total' is read as a word", "crane moist total"),
        ("Words,Count\ncrane,1\nmoist,2", "line 1: 'Words,Count' is left out", "crane moist"),
        ("Best first tries so far\ncrane\nmoist", "line 1: .* as a title", "crane moist"),
        ("crne\nmoist", "line 1: 'crne' is left out", "moist"),
        ("word,kind\ncrane,noun\nmoist,other", "line 3: 'other' is left out", "crane moist"),
        ("crane,birds\nmoist,humid\ncrane,lifts", "two columns", "crane birds moist humid lifts"),
    ],
)
def test_what_is_doubtful_gets_a_warning(saved, content, warning, words):
    with pytest.warns(nw.InputWarning, match=warning):
        assert nw.load_answers(saved(content)) == tuple(words.split())


@pytest.mark.filterwarnings("ignore:.*left out, with the rest of its column")
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("", ["{},TRUE", "{},FALSE", "{},FALSE"]),
        ("", ["{},", "{},", "{},a nice one"]),
        ("id,word,next", ["1,{},zebra", ",{},zebra"]),
        ("note,word,count", [",{},3", ",{},", "birds,{},3"]),
    ],
)
def test_labels_and_empty_cells_do_not_move_the_words(saved, separator, header, rows):
    lines = [header, *map(str.format, cycle(rows), WORDS)]
    assert nw.load_answers(saved("\n".join(lines).replace(",", separator))) == WORDS


@pytest.mark.parametrize("title", ["Vocab", "Great words about birds", "Birds and other words"])
def test_a_title_made_of_words_is_left_out_with_a_warning(saved, title):
    with pytest.warns(nw.InputWarning, match=f"line 1: '{title}' is left out"):
        assert nw.load_answers(saved("\n".join([title, *WORDS]))) == WORDS


def test_a_first_word_that_only_looks_different_is_kept_with_a_warning(saved):
    with pytest.warns(nw.InputWarning, match="line 1: 'Vocab' is read as a word"):
        assert nw.load_answers(saved("\n".join(["Vocab", *WORDS[::-1]])))[0] == "vocab"


def test_a_lone_word_over_a_strategy_is_its_header(saved, strategy):
    with pytest.warns(nw.InputWarning, match="line 1: 'Moves' is left out"):
        assert games_in(saved("\n".join(["Moves", *map(",".join, strategy.values())]))) == strategy


cells = st.sampled_from([*WORDS[:8], "four", "3", "", "a b"])


@given(st.lists(st.lists(cells, max_size=3).map(",".join), max_size=8))
def test_no_word_is_dropped_in_silence(saved, lines):
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        try:
            read = nw.load_answers(saved("\n".join(lines)))
        except nw.InputError as error:
            warned.append(error)
            read = ()
    assert warned or set(read) == {word for word in WORDS if word in "\n".join(lines)}


def many_words(count):
    return "\n".join(map("".join, islice(product(ascii_lowercase, repeat=5), count)))


@pytest.mark.parametrize("read", [nw.load_answers, games_in])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param("crane\r\n\r\nfour\r\n", "line 3: 'four' is not a word", id="short"),
        pytest.param("crane\nnaïve", "line 2: 'naïve'", id="accent"),
        pytest.param("cran,1\nmoist,2\nlumpy,3", "line 1: 'cran'", id="short-in-table"),
        pytest.param('["crane",\n"moist",', "line 2: the array has no end", id="cut-off"),
        pytest.param('["crane", "#oops", "moist"]', "'#oops' is not a word", id="no-comment"),
        pytest.param("[" * 10**5 + "]" * 10**5, "is empty|too deeply", id="nested"),
        pytest.param('{"words": ["crane"]}', "JSON objects", id="object"),
        pytest.param(" \n\n", "is empty", id="empty"),
        pytest.param("crane\nnaïve".encode("cp1252"), "line 2: 'na.ve'", id="code-page"),
        pytest.param("crane".encode("utf-16"), "not UTF-8 text; save it as UTF-8", id="utf-16"),
        pytest.param(b"PK\3\4\x14\0\6\0", "not UTF-8 text", id="spreadsheet"),
        pytest.param(many_words(32_769), "the limit is 32,768", id="too-many"),
        pytest.param(many_words(32_769).replace("\n", ","), "the limit is", id="one-line"),
        pytest.param("crane\n" * 1_000_000, "too large", id="too-large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(saved, read, content, cause):
    with pytest.raises(nw.InputError, match=cause):
        read(saved(content))


@pytest.mark.parametrize("separator", "\n,")
def test_a_list_at_the_limit_is_read(saved, separator):
    assert len(nw.load_answers(saved(many_words(32_768).replace("\n", separator)))) == 32_768


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(2**40)  # sparse, and more than memory could hold
    with pytest.raises(nw.InputError, match="too large"):
        nw.load_answers(tmp_path / "huge.txt")
