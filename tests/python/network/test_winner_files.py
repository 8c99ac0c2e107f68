"""The original project's winner files, laid out here by hand as its source has them."""

import json

import numpy as np
import pytest

import neurowordle as nw

SHAPES = {
    "encoder.0": (128, 145),
    "encoder.1": (64, 128),
    "trunk.0": (256, 321),
    "trunk.1": (128, 256),
    "trunk.2": (64, 128),
}
WORDS = ["PLANK", "CRANE", "MIRTH"]
SIZE = 301_056 + 2 * 38 * len(WORDS)
ABOUT = {
    "format_version": 2,
    "timestamp_local": "2026-01-02T03:04:05",
    "generation_index": 12,
    "best_fitness": 0.25,
    "best_index": 3,
    "best_slot_index": 4,
    "action_count": len(WORDS),
    "genome_byte_count": SIZE,
    "seed": 7,
    "action_space_path": "data/action-space-randomised.txt",
    "action_space_words": WORDS,
}


@pytest.fixture
def tensors(tmp_path, monkeypatch):
    """They are in `winner.bin`, in the current folder."""
    monkeypatch.chdir(tmp_path)
    shapes = {}
    for name, shape in SHAPES.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    shapes["embedding.tail"] = (len(WORDS), 38)
    random = np.random.default_rng(0)
    tensors = {name: random.normal(0, 0.1, shape).astype("<f2") for name, shape in shapes.items()}
    tensors["encoder.0.weight"][0, :4] = 0  # as the start of a safetensors file has zeros
    (tmp_path / "winner.bin").write_bytes(b"".join(map(np.ndarray.tobytes, tensors.values())))
    (tmp_path / "winner.json").write_text(json.dumps(ABOUT))
    return tensors


def test_a_winner_becomes_a_model_and_the_same_bytes_again(tensors, tmp_path):
    assert nw.convert("winner.bin", "model.safetensors").source_format == "winner"
    model = nw.Model.load("model.safetensors")
    np.testing.assert_equal(model.tensors, tensors)
    assert (model.actions, model.mask) == (("plank", "crane", "mirth"), "repeat")
    played = nw.evaluate("winner.bin", answers=WORDS, device="cpu").strategy
    assert played == nw.evaluate(model, answers=WORDS, device="cpu").strategy

    nw.convert("model.safetensors", "again.bin")
    assert (tmp_path / "again.bin").read_bytes() == (tmp_path / "winner.bin").read_bytes()
    about = json.loads((tmp_path / "again.json").read_text())
    assert {key: type(about[key]) for key in ABOUT} == {key: type(ABOUT[key]) for key in ABOUT}
    for key in ("format_version", "genome_byte_count", "action_space_words", "seed"):
        assert about[key] == ABOUT[key]


@pytest.mark.filterwarnings("ignore:the original's program plays with the mask")
def test_a_model_keeps_its_tensors_mask_and_method(tmp_path):
    wide = nw.Model.load("distilled")
    model = nw.Model(wide.genome, wide.actions, "hard", wide.metadata)
    with pytest.warns(nw.InputWarning, match="12,972 actions, .* at most 4,739"):
        nw.convert(model, tmp_path / "w.bin")
    nw.convert(tmp_path / "w.bin", tmp_path / "back.safetensors")
    back = nw.Model.load(tmp_path / "back.safetensors")
    assert back.genome.tobytes() == model.genome.tobytes()
    assert (back.actions, back.mask, back.method) == (model.actions, "hard", model.method)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda content: content[:-1], "301,283 bytes, .* need 301,284: it is cut off"),
        (lambda content: b"", "has 0 bytes"),
        (lambda content: content + bytes(76), "it belongs to another winner"),
        (lambda content: content[:-2] + b"\x00\x7c", "embedding.tail has weights that are not"),
        ({"format_version": 1}, "format version 1; only version 2"),
        ({"action_count": 4}, "action_count is 4, and its 3 words need 3"),
        ({"genome_byte_count": 5}, "genome_byte_count is 5"),
        ({"action_space_words": ["PLANK", "PLANK", "MIRTH"]}, "the actions repeat plank"),
        ({"action_space_words": ["PLAN", "CRANE", "MIRTH"]}, "'plan' is not a word"),
        ({"action_space_words": "PLANK"}, "is not a list of words"),
        ('{"format_version": 2}', "has no 'action_count'"),
        ('{"format_version": 2, "act', "winner.json is cut off"),
        (None, "winner.json is missing"),
    ],
)
@pytest.mark.usefixtures("tensors")
def test_a_short_or_mismatched_winner_is_refused(tmp_path, change, cause):
    weights, about = tmp_path / "winner.bin", tmp_path / "winner.json"
    if callable(change):
        weights.write_bytes(change(weights.read_bytes()))
    elif change:
        about.write_text(change if isinstance(change, str) else json.dumps(ABOUT | change))
    else:
        about.unlink()
    with pytest.raises(nw.InputError, match=cause):
        nw.convert("winner.bin", "model.safetensors")
    assert not (tmp_path / "model.safetensors").exists()


@pytest.mark.usefixtures("tensors")
def test_no_other_file_is_overwritten(tmp_path):
    (tmp_path / "settings.json").write_text('{"seed": 1}')
    with pytest.raises(nw.InputError, match=r"would overwrite settings\.json"):
        nw.convert("winner.bin", "settings.bin")
    with pytest.raises(nw.InputError, match="would overwrite an input"):
        nw.convert("winner.bin", "winner.bin")
    assert not (tmp_path / "settings.bin").exists()


def test_the_description_in_place_of_the_winner_names_the_right_file(tmp_path):
    nw.convert("evolved", tmp_path / "winner.bin")
    with pytest.raises(nw.InputError, match=r"describes a winner; give .*winner\.bin instead"):
        nw.convert(tmp_path / "winner.json", tmp_path / "model.safetensors")
