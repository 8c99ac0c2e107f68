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
from neurowordle.assistant.board import read_board, words_left
from neurowordle.genome import genome_size
from neurowordle.players.base import GameRules
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.launch import KINDS
from neurowordle.runs.task import Task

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


def fuzz(cases, check):
    def forgiving(case):
        with suppress(nw.InputError):
            check(case)

    run = settings(max_examples=1000 if SECONDS else 150, derandomize=not SECONDS)(
        given(cases)(forgiving)
    )
    end = time.monotonic() + SECONDS
    run()
    while time.monotonic() < end:
        run()


def test_boards():
    rules = GameRules(WORDS[:3], WORDS, hard=True)
    rows = [f"{guess}:{nw.feedback(guess, answer)} " for guess in WORDS for answer in WORDS]

    def check(text):
        board = read_board(text, rules)
        for word in words_left(board, rules)[0]:
            assert all(nw.feedback(guess, word) == tiles for guess, tiles in board)

    fuzz(texts(*rows, "gybbb", "Mo_._", "21000", *"🟩🟨⬛⬜\ufe0f\udc80"), check)


def test_word_lists(tmp_path):
    samples = (
        "\n".join(WORDS),
        json.dumps(WORDS),
        "My words\nrank,word,notes\n" + "".join(f'1,{word},"a, b"\n' for word in WORDS),
    )

    def check(content):
        (tmp_path / "list").write_bytes(content)
        for word in nw.load_answers(tmp_path / "list"):
            assert re.fullmatch("[a-z]{5}", word)
            assert word.encode() in content.lower()

    fuzz(damaged(*map(str.encode, samples)) | texts().map(str.encode), check)


def test_strategies(tmp_path):
    games = [["crane"], ["crane", "moist"], ["crane", "tenet", "eerie"]]
    samples = "\n".join(map(",".join, games)), json.dumps(games)

    def check(content):
        (tmp_path / "tree").write_bytes(content)
        played = nw.evaluate(tmp_path / "tree", answers=WORDS[:3], guesses=WORDS)
        assert played.games == 3
        assert all(len(guesses) <= 6 for guesses in played.strategy.values())

    fuzz(damaged(*map(str.encode, samples)) | texts().map(str.encode), check)


def test_model_metadata(tmp_path):
    path, model = tmp_path / "m.safetensors", nw.Model(np.zeros(genome_size(2), "e"), WORDS[:2])
    tensors = {name: np.ascontiguousarray(tensor) for name, tensor in model.tensors.items()}
    good = {"format": "neurowordle-model", "version": "1", "actions": "crane moist", "mask": "hard"}
    keys = st.sampled_from([*good, "method", "opener", "answers", "settings"])
    files = st.dictionaries(keys, texts("repeat", "evolved (ga)"), max_size=3).map(
        lambda changes: safetensors.numpy.save(tensors, good | changes)
    )

    def check(content):
        path.write_bytes(content)
        assert nw.evaluate(path, answers=WORDS, guesses=WORDS, device="cpu").games == len(WORDS)
        start = nw.Settings(start_from=path, answers=WORDS, guesses=WORDS, population=2)
        assert nw.Trainer.create(start, device="cpu").generation == 0

    fuzz(files | damaged(safetensors.numpy.save(tensors, good)), check)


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

    def check(case):
        kind, content = case
        folder.settings.write_bytes(content)
        if content.startswith(b"{"):
            chosen = folder.load_settings(KINDS)
        else:
            chosen = kind(**small | nw.read_config(folder.settings, kind))
        filled = chosen.with_defaults("cpu", len(Task.of(chosen).answers))
        folder.save_settings(filled)
        assert folder.load_settings(KINDS).as_json() == filled.as_json()

    samples = b'seed = 1\nopeners = ["crane", "moist"]\nseconds = 0.5', as_stored({"seed": 1})
    files = tables.map(as_toml) | tables.map(as_stored) | damaged(*samples)
    fuzz(st.tuples(st.sampled_from(list(KINDS.values())), files), check)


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

    def check(case):
        call, *arrays = case
        with suppress(TypeError, ValueError):
            call(*arrays)
        population.write([0], np.zeros((1, genome_size(0))))
        assert population.evaluate([0]).total_guesses.tolist() == [1 + 2 + 3 + 4 + 5]

    fuzz(st.tuples(st.sampled_from(calls), ARRAYS, ARRAYS), check)
