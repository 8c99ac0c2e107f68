"""Word lists and strategies as people save them."""

import json
import warnings
from contextlib import suppress
from itertools import cycle, islice, product
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurowordle as nw
from neurowordle.game.words import load_word_list, load_words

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
    "content",
    [
        'const WORDS = ["crane","moist","lumpy"];',
        "export const WORDS: string[] = [\n  'crane', // a bird\n  'moist',\n 'lumpy',\n]",
        "'use strict';\n/* [3] */ w = new Set([`crane`, `moist`, `lumpy`]);\nexport default w",
        'module.exports = Object.freeze(["crane", "moist", "lumpy"])',
        'export default ["CRANE", "MOIST", "LUMPY"] as const;',
        '"""My words."""\n\nWORDS: tuple[str, ...] = ("crane",  # first\n    "moist", "lumpy",)',
        "words = {'crane', 'moist', 'lumpy'}",
        'String[] words = {"crane", "moist", "lumpy"};',
        "[crane, moist, lumpy]",
        "['crane' 'moist'\n 'lumpy']",
        '["\\u0063rane", "moist", "", null, "lumpy"]',
        '{"version": 2, "data": {"words": ["crane", "moist", "lumpy"]}}',
        '{"guesses": ["zebra", "vodka"], "answers": ["crane", "moist", "lumpy"]}',
        "GUESSES = ['zebra']\nANSWERS = ['crane', 'moist', 'lumpy']",
        '{"2024-03-01": "crane", "2024-03-02": "moist", "2024-03-03": "lumpy"}',
        '{"crane": "a bird", "moist": "wet", "lumpy": "not smooth"}',
        '{"crane": {"seen": 3}, "moist": {"seen": 2}, "lumpy": {"seen": 1}}',
        '{"crane": 0.4, "moist": 1, "lumpy": 0.01}',
        '[["crane", 0.4], ["moist", 0.9], ["lumpy", 0.1]]',
        "[{id: 1, word: 'crane'}, {id: 2, word: 'moist'}, {word: 'lumpy', id: 3}]",
        '{"solution": "crane"}\n{"solution": "moist"}\n{"solution": "lumpy"}\n',
        "March 1 2024 CRANE\nMarch 2 2024 MOIST\nApril 3 2024 LUMPY",
        "Fri, 1 Mar 2024 CRANE\nSat, 2 Mar 2024 MOIST\nSun, 3 Mar 2024 LUMPY",
        "Wordle 101: CRANE\nWordle 102: MOIST\nWordle 103: LUMPY",
        "guess,answer,tries\nzebra,crane,4\nvodka,moist,3\nglobe,lumpy,5",
        "guess answer tries\nzebra crane 4\nvodka moist 3\nglobe lumpy 5",
        "answers,guesses\ncrane,aahed\nmoist,aalii\nlumpy,aargh\n,aarti\n,abaca\n,abaci\n,abacs",
        "| Word | Seen |\n|---|---:|\n| crane | 3 |\n| moist | 2 |\n| lumpy | 1 |",
        "C: crane\nM: moist, lumpy",
        "A:\nC: crane\nM:\n  moist, lumpy",
        "Words: crane, moist, lumpy",
        "words:\n  - crane\n  - moist\n  - lumpy",
        "1) crane\n2) moist\n3.lumpy",
        "\u2022 crane\n\u2022 moist\n\u2022 lumpy",
        "\u200bcrane\u2060\nmo\u00adist\u200e\n\u00a0lumpy\n\u200b\n",
        "#N/A,crane\n2,moist\n#REF!,lumpy\n4,crane\n5,moist",
        "yes;;Crane\nyes;too hard;Moist\nno;too hard;Lumpy",
        ",crane\n2,moist\n3,lumpy",
        'word,notes\ncrane,"a bird, or a\nhoist"\nmoist,\nlumpy,',
        'word,notes\ncrane,"a stray quote\nmoist,\nlumpy,',
        '```json\n["crane", "moist", "lumpy"]\n```',
        "10001 crane\n10002 moist\n10003 lumpy",
        "crane - a large bird\nmoist - a bit wet\nlumpy - not smooth",
        "crane,noun\nmoist,verb\nlumpy,noun",
        "id;word;;\n1;crane;;\n;;;\n2;moist;;\n3;lumpy;;\n4;;;",
    ],
)
@pytest.mark.filterwarnings("ignore:.*only column 1 is read")
def test_literals_tables_and_markers(saved, content):
    assert nw.load_answers(saved(content)) == ("crane", "moist", "lumpy")
    assert load_word_list(saved(content), "answers").words == ("crane", "moist", "lumpy")


def test_a_word_that_is_also_a_headers_name_is_kept(saved):
    assert "guess" in nw.load_answers(saved('const WORDS = ["guess","mirth","plank"];'))
    assert "guess" in nw.load_answers(saved("word\nguess\nmirth\nplank"))
    assert "guess" in nw.load_answers(saved("guess,3\nmirth,2\nplank,1"))
    assert len(nw.load_answers(saved("G: globe, guess, guava\nM: mirth, moist, mural"))) == 6
    assert len(nw.load_answers(saved("\n".join(["entry", *WORDS[7:]])))) == 1 + len(WORDS[7:])


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("Words\ncrane\nmoist", "line 1: 'Words' is left out as a title or header"),
        ("Animals\ncrane\nmoist", "line 1: 'Animals' is left out"),
        ("crane,1\nmoist,2\nTotal,3", "line 3: 'Total' is left out as a sum"),
        ("token,freq\ncrane,1\nmoist,2", "line 1: 'token freq' is left out"),
        ("Best first tries so far\ncrane\nmoist", "line 1: .* as a title"),
        ("Top picks\n1 crane\n2 moist", "line 1: 'Top picks' is left out"),
        ("Top picks\nMon,crane\nTue,moist", "line 1: 'Top picks' is left out"),
        ("1,crane\n2,moist\nGrand Total,", "line 3: 'Grand Total' is left out as a sum"),
    ],
)
def test_a_heading_that_could_be_words_is_left_out_with_a_warning(saved, content, warning):
    with pytest.warns(nw.InputWarning, match=warning):
        assert nw.load_answers(saved(content)) == ("crane", "moist")


@pytest.mark.parametrize("case", [str.lower, str.upper, str.title])
@pytest.mark.parametrize("rest", [WORDS[:2], WORDS[:8], WORDS[8::-1]])
@pytest.mark.filterwarnings("ignore:.*is read as a word")
def test_a_plain_list_is_read_whole_whatever_its_first_word(saved, case, rest):
    for first in ("guess", "title", "entry", "names", "count", "total", "march", "zebra"):
        assert nw.load_answers(saved("\n".join(map(case, [first, *rest])))) == (first, *rest)


@pytest.mark.parametrize("first", ["guess", "Vocab"])
def test_a_first_word_that_looks_like_a_header_gets_a_warning(saved, first):
    path = saved("\n".join([first, *WORDS[::-1]]))
    with pytest.warns(nw.InputWarning, match=f"line 1: '{first}' is read as a word. Give --column"):
        assert nw.load_answers(path) == (first.lower(), *WORDS[::-1])
    assert nw.load_answers(nw.WordFile(path, first)) == WORDS[::-1]


OTHER_CELLS = [
    ["1", "2", "3"],
    ["10001", "10002", "10003"],
    ["March 1 2024", "April 2 2024"],
    ["Mon", "Tue", "Wed"],
    ["yes", "no"],
    ["", "too hard", "a nice one", "", "seen twice"],
]


@given(
    st.lists(st.sampled_from(WORDS[:7]), min_size=3, unique=True),
    st.sampled_from(["", "Top picks", "Animals", "Five letter words", "My list\nby Ann Smith"]),
    st.lists(st.sampled_from(OTHER_CELLS), max_size=2),
    st.integers(0, 2),
    st.sampled_from(" ,\t"),
    st.sampled_from([str.lower, str.upper, str.title]),
)
@pytest.mark.filterwarnings("ignore::neurowordle.InputWarning")
def test_a_short_table_is_read_rightly_or_refused(saved, words, title, others, at, separator, case):
    columns = [*map(cycle, others[:at]), map(case, words), *map(cycle, others[at:])]
    lines = [title, *map(separator.join, zip(*columns, strict=False))]
    with suppress(nw.InputError):
        assert nw.load_answers(saved("\n".join(lines))) == tuple(words)


PAIRS = "crane,birds\nmoist,humid\nlumpy,bumpy"


@pytest.mark.parametrize(
    ("content", "cause", "column", "words"),
    [
        (PAIRS, r"column 1 \('crane'.* and column 2 \('birds'", 2, "birds humid bumpy"),
        (PAIRS, "--column all", "all", "crane birds moist humid lumpy bumpy"),
        ("a,b\n" + PAIRS, "column 1, a .* and column 2, b", "B", "birds humid bumpy"),
        ("word,answer\n" + PAIRS, "1, word .* 2, answer", "word", "crane moist lumpy"),
        (
            "1 crane moist\n2 lumpy\n3 vodka",
            "column 2 .* column 3",
            "all",
            "crane moist lumpy vodka",
        ),
        ("var a = ['crane'], b = ['moist', 'lumpy']", "2, b .* 1, a", "b", "moist lumpy"),
        ("words\ncrane\nmoist", "line 1: 'words' may be a header", "words", "crane moist"),
        ("words\ncrane\nmoist", "or else --column all", "all", "words crane moist"),
        ("My list\nguess\ncrane\nmoist", "line 2: 'guess' may be", "guess", "crane moist"),
        ("Top picks\nMon crane\nTue moist", "line 1: 'picks' may be", "picks", "crane moist"),
        ("Happy birds\ncrane moist lumpy", "'Happy' may be", "happy", "crane moist lumpy"),
        ("crane,none\nmoist,2\nlumpy,3", "'crane' may be", "all", "crane moist lumpy"),
        ("Week 1: crane, moist\nWeek 2: lumpy, vodka", "column 3 .* column 4", 4, "moist vodka"),
        ("castle,tower\nbridge,river", "column 2 .* column 1", 2, "tower river"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*left out as a title")
def test_two_readings_are_refused_and_a_column_decides(saved, content, cause, column, words):
    with pytest.raises(nw.InputError, match=cause) as refusal:
        nw.load_answers(saved(content))
    assert "--column" in str(refusal.value)
    assert nw.load_answers(nw.WordFile(saved(content), column)) == tuple(words.split())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("crne\nmoist\nlumpy", "line 1: 'crne' is not a word"),
        ("elephant\nmoist\nlumpy", "line 1: 'elephant' is not a word"),
        ("crane\n12345\nmoist", "line 2: '12345' is not a word"),
        ("crane - my favourite\nmoist\nlumpy", "line 1: '-' is not a word"),
        ("too hard crane\nmoist\nlumpy", "line 1: 'too' is not a word"),
        ("crane is a good word\nmoist\nlumpy", "line 1: 'is' is not a word"),
        ("1,crane\n2,moist\n3,vodka\nlumpy,", "line 4: it has no word in column 2"),
        ("crane,1\nmoist,2\ntotal,3", "line 3: 'total' may be a sum"),
        ("w = ['crane'].concat(['moist'])", "'moist' is outside the array"),
        ("w = ['crane',\n moist]", "line 2: it is neither JSON nor a plain literal"),
        ("guess,answer\ncrane,\nmoist,", "no column of words"),
        ("1,two words\n2,moist\n3,lumpy", "line 1: 'two words' is not a word"),
        ('{"crane": null, "moist": 2, "lumpy": 1}', "item 1: the weight '' of 'crane'"),
        ("1,0.5\n2,0.7\n3,0.1", "no column of words"),
        ('{"guess": "mirth", "map": {"00000": "plank"}}', "under 'guess' and more under 'map'"),
        ("note word\ntoo hard crane\nmoist\ntoo hard lumpy\nvodka", "line \\d"),
        ("word,count\n", "line 1: 'word' is not|no column of words"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*only column 2 is read")
def test_a_doubtful_entry_is_refused(saved, content, cause):
    for read in (load_words, load_word_list):
        with pytest.raises(nw.InputError, match=cause):
            read(saved(content), "answers")


def test_a_header_that_is_a_word_is_not_taken_with_its_column(saved):
    with pytest.raises(nw.InputError, match="line 1: 'start' may be a header"):
        nw.load_answers(nw.WordFile(saved("start,finish\n" + PAIRS), 1))


def test_a_column_that_is_missing_is_refused_with_those_that_exist(saved):
    with pytest.raises(nw.InputError, match=r"no column 'wort' for --column; .* column 2, answer"):
        nw.load_answers(nw.WordFile(saved("word,answer\n" + PAIRS), "wort"))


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


@pytest.mark.parametrize(
    "title", ["Vocab", "animals", "Great words about birds", "Birds and other words"]
)
def test_a_title_made_of_words_is_left_out_with_a_warning(saved, title):
    with pytest.warns(nw.InputWarning, match=f"line 1: '{title}' is left out"):
        assert nw.load_answers(saved("\n".join([title, *WORDS]))) == WORDS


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
        pytest.param("cran,1\nmoist,2\nlumpy,3", "line 1: 'cran'", id="short-in-table"),
        pytest.param('["crane",\n"moist",', "line 2: the array has no end", id="cut-off"),
        pytest.param('["crane", "#oops", "moist"]', "'#oops' is not a word", id="no-comment"),
        pytest.param("[" * 10**5 + "]" * 10**5, "is empty|too deeply", id="nested"),
        pytest.param(" \n\n", "is empty", id="empty"),
        pytest.param(
            "crane\nnaïve".encode("cp1252"), "line 2: 'na.ve' is not UTF-8", id="code-page"
        ),
        pytest.param("crane".encode("utf-16"), "not UTF-8 text; save it as UTF-8", id="utf-16"),
        pytest.param(b"PK\3\4\x14\0\6\0", "not UTF-8 text", id="spreadsheet"),
        pytest.param(many_words(32_769), "the limit is 32,768", id="too-many"),
        pytest.param(many_words(32_769).replace("\n", ","), "the limit is", id="one-line"),
        pytest.param("crane\n" * 1_000_001, "too large", id="too-large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(saved, read, content, cause):
    with pytest.raises(nw.InputError, match=cause):
        read(saved(content))


@pytest.mark.slow
@pytest.mark.parametrize("separator", "\n,")
def test_a_list_at_the_limit_is_read(saved, separator):
    assert len(nw.load_answers(saved(many_words(32_768).replace("\n", separator)))) == 32_768


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(2**40)  # sparse, and more than memory could hold
    with pytest.raises(nw.InputError, match="too large"):
        nw.load_answers(tmp_path / "huge.txt")
