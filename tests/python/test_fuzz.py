"""Whatever a parser is given, it returns something sound or raises InputError.

NEUROWORDLE_FUZZ_SECONDS=600 pytest tests/python/test_fuzz.py   # fresh cases, so long for each
"""

import json
import os
import re
import time
from contextlib import suppress
from dataclasses import fields

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

import neurowordle as nw
from neurowordle.genome import genome_size
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.methods import load_settings
from neurowordle.runs.task import Task
from oracle import tiles_for

KINDS = {
    "ga": nw.Settings,
    "es": nw.Settings,
    "imitate": nw.Imitation,
    "reinforce": nw.Reinforcement,
}

pytestmark = pytest.mark.filterwarnings("ignore::neurowordle.InputWarning")

SECONDS = float(os.environ.get("NEUROWORDLE_FUZZ_SECONDS", 0))
WORDS = ("crane", "moist", "eerie", "tenet", "words")
MARKS = [*"\n\r\t ,;|:=#\"'[]{}.-_\\\0\ufeff\u201c\u00e9\u0130\u212a", "\r\n", "1", "0.5", "word"]


def texts(*pieces):
    piece = st.sampled_from([*WORDS, *map(str.upper, WORDS), *MARKS, *pieces])
    return st.lists(piece | piece | st.text(max_size=3), max_size=40).map("".join)


def damaged(*samples):
    """A good file with some stretches replaced."""
    patch = st.binary(max_size=3) | texts().map(lambda text: text[:8].encode())
    edits = st.lists(st.tuples(st.integers(0, 600), st.integers(0, 6), patch), max_size=4)

    def edited(content, edits):
        for place, length, new in edits:
            at = place % (len(content) + 1)
            content = content[:at] + new + content[at + length :]
        return content

    return st.builds(edited, st.sampled_from(samples), edits)


def try_each(cases, attempt):
    options = settings(max_examples=1000 if SECONDS else 150, derandomize=not SECONDS)
    run, end = options(given(cases)(attempt)), time.monotonic() + SECONDS
    run()
    while time.monotonic() < end:
        run()


def fuzz(cases, parse, check):
    """`parse(case)` may refuse. If it does not, `check(its result, case)` must pass."""
    outcomes = set()

    def attempt(case):
        try:
            result = parse(case)
        except nw.InputError:
            outcomes.add("refused")
        else:
            outcomes.add("accepted")
            check(result, case)

    try_each(cases, attempt)
    assert outcomes == {"accepted", "refused"}, "the cases must reach both sides of the parser"


def saved(path, content):
    path.write_bytes(content)
    return path


@pytest.mark.slow
def test_boards():
    rows = [f"{guess}:{nw.feedback(guess, answer)} " for guess in WORDS for answer in WORDS]

    def parse(text):
        return nw.suggest(text, "buckets", answers=WORDS[:3], guesses=WORDS, hard=True)

    def check(advice, _):
        assert advice.candidates
        for word in advice.candidates:
            assert all(tiles_for(guess, word) == tiles for guess, tiles in advice.board)

    noise = texts(*rows, "gybbb", "Mo_._", "21000", *"🟩🟨⬛⬜\ufe0f\udc80")
    fuzz(noise | st.lists(st.sampled_from([*rows, *MARKS]), max_size=4).map("".join), parse, check)


def test_word_lists(tmp_path):
    samples = (
        "\n".join(WORDS),
        json.dumps(WORDS),
        "My words\nrank,word,notes\n" + "".join(f'1,{word},"a, b"\n' for word in WORDS),
    )

    def parse(content):
        return nw.load_answers(saved(tmp_path / "list", content))

    def check(words, content):
        assert words
        for word in words:
            assert re.fullmatch("[a-z]{5}", word)
            assert word.encode() in content.lower()

    fuzz(damaged(*map(str.encode, samples)) | texts().map(str.encode), parse, check)


def test_strategies(tmp_path):
    games = [["crane"], ["crane", "moist"], ["crane", "tenet", "eerie"]]
    samples = "\n".join(map(",".join, games)), json.dumps(games)

    def parse(content):
        return nw.evaluate(saved(tmp_path / "tree", content), answers=WORDS[:3], guesses=WORDS)

    def check(played, content):
        assert played.games == 3
        for guesses in played.strategy.values():
            assert len(guesses) <= 6
            assert all(guess in WORDS and guess.encode() in content.lower() for guess in guesses)

    fuzz(damaged(*map(str.encode, samples)) | texts().map(str.encode), parse, check)


@pytest.mark.slow
def test_model_metadata(tmp_path):
    path, model = tmp_path / "m.safetensors", nw.Model(np.zeros(genome_size(2), "e"), WORDS[:2])
    tensors = {name: np.ascontiguousarray(tensor) for name, tensor in model.tensors.items()}
    good = {"format": "neurowordle-model", "version": "1", "actions": "crane moist", "mask": "hard"}
    keys = st.sampled_from([*good, "method", "opener", "answers", "settings"])
    files = st.dictionaries(keys, texts("repeat", "evolved (ga)"), max_size=3).map(
        lambda changes: safetensors.numpy.save(tensors, good | changes)
    )

    def parse(content):
        played = nw.evaluate(saved(path, content), answers=WORDS, guesses=WORDS, device="cpu")
        start = nw.Settings(start_from=path, answers=WORDS, guesses=WORDS, population=2)
        return played, nw.Trainer.create(start, device="cpu").best.model

    def check(result, _):
        played, ancestor = result
        assert played.games == len(WORDS)
        assert ancestor.network.tobytes() == nw.Model.load(path).network.tobytes()

    fuzz(files | damaged(safetensors.numpy.save(tensors, good)), parse, check)


def test_settings(tmp_path):
    names = sorted({field.name for kind in KINDS.values() for field in fields(kind)})
    known = st.sampled_from([*WORDS, *KINDS, "answers", "guesses", "nyt", "grid", "hard", "none"])
    plain = known | texts() | st.integers(-1, 9) | st.integers() | st.floats() | st.booleans()
    values = st.recursive(plain, lambda inner: st.lists(inner, max_size=5), max_leaves=6)
    tables = st.dictionaries(st.sampled_from(names), values | st.floats(0, 1), max_size=4)
    folder, small = RunFolder(tmp_path), {"answers": WORDS, "guesses": WORDS}

    def as_toml(table):
        lines = (
            f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in table.items()
        )
        return "\n".join(lines).replace("NaN", "nan").replace("Infinity", "inf").encode()

    def as_stored(table):
        run = {"format": "neurowordle-run", "version": "1", "algorithm": "ga"}
        return json.dumps(run | small | table).encode()

    def parse(case):
        kind, content = case
        folder.settings.write_bytes(content)
        if content.startswith(b"{"):
            chosen = load_settings(folder)
        else:
            chosen = kind(**small | nw.read_config(folder.settings, kind))
        return chosen.with_defaults("cpu", len(Task.of(chosen).answers))

    def check(filled, _):
        folder.save_settings(filled)
        assert load_settings(folder).as_json() == filled.as_json()

    samples = b'seed = 1\nopeners = ["crane", "moist"]\nseconds = 0.5', as_stored({"seed": 1})
    files = tables.map(as_toml) | tables.map(as_stored) | damaged(*samples)
    fuzz(st.tuples(st.sampled_from(list(KINDS.values())), files), parse, check)


def arrays(kinds, shapes):
    return st.builds(
        lambda value, kind, shape, turn: turn(np.full(shape, value).astype(kind)),
        st.sampled_from([0, 1, 2, 3, -1, 2**31, 2**62, -(2**63), 0.5, np.nan, np.inf]),
        st.sampled_from(kinds.split()),
        shapes,
        st.sampled_from([np.asarray, np.transpose, np.flip]),
    )


# The large ones hold no integers: so many slots would be a sound request for gigabytes.
ARRAYS = arrays(
    "i8 i8 i4 >i8 u8 u1 ? e f >f8 c8 O U1",
    st.lists(st.sampled_from([0, 1, 1, 2, 2, 3, 6]), max_size=3),
) | arrays(
    "e f >f8 c8",
    st.sampled_from([(1, genome_size(0)), (2, genome_size(0)), (genome_size(5),), (5, 38)]),
)


@pytest.mark.filterwarnings("ignore:invalid value", "ignore:overflow", "ignore:Casting complex")
def test_no_array_crashes_the_extension_or_spoils_a_population(device):
    from neurowordle import stages

    tail = np.zeros((len(WORDS), 38))
    population = nw.Population(3, WORDS, WORDS, shared_tail=tail, device=device)
    calls = [
        population.write,
        population.combine,
        population.breed,
        population.evaluate,
        lambda slots, _: (population.read(slots), population.finite(slots)),
        lambda one, two: population.breed([1, 2], [[0], [0]], weights=one, sigma=two),
        lambda one, two: population.breed([1], [[0]], noise_streams=one, noise_scales=two),
        lambda tail, _: nw.Population(1, WORDS, WORDS, shared_tail=tail, device=device).evaluate(),
        stages.dense_trunk,
        lambda genome, _: stages.choose_word(genome, WORDS, [("crane", "bbbbb")]),
    ]

    accepted = []

    def attempt(case):
        call, *arrays = case
        with suppress(TypeError, ValueError):  # NumPy's and pybind11's refusals count too
            call(*arrays)
            accepted.append(call)
        population.write([0], np.zeros((1, genome_size(0))))  # it plays the words in their order
        assert population.evaluate([0]).total_guesses.tolist() == [1 + 2 + 3 + 4 + 5]

    try_each(st.tuples(st.sampled_from(calls), ARRAYS, ARRAYS), attempt)
    assert accepted
