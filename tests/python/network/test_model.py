import errno
import os

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import neurowordle as nw

SHAPES = {
    "encoder.0": (128, 145),
    "encoder.1": (64, 128),
    "trunk.0": (256, 321),
    "trunk.1": (128, 256),
    "trunk.2": (64, 128),
}


@pytest.fixture
def saved(tmp_path, random_model):
    random_model.save(tmp_path / "model.safetensors")
    return tmp_path / "model.safetensors"


def test_the_file_is_plain_safetensors(saved, random_model):
    tensors = load_file(saved)
    expected = {"embedding.tail": (40, 38)}
    for name, shape in SHAPES.items():
        expected |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    assert {name: tensor.shape for name, tensor in tensors.items()} == expected
    for name, tensor in tensors.items():
        assert tensor.dtype == np.float16
        assert_array_equal(tensor, random_model.tensors[name])
    with safe_open(saved, "np") as file:
        assert file.metadata() == {
            "format": "neurowordle-model",
            "version": "1",
            "actions": " ".join(random_model.actions),
            "mask": "repeat",
            "method": "random",
        }


def test_a_model_comes_back_whole(saved, random_model):
    loaded = nw.Model.load(saved)
    assert_array_equal(loaded.genome, random_model.genome)
    assert (loaded.actions, loaded.metadata) == (random_model.actions, random_model.metadata)


def test_the_flat_layout_is_rows_of_inputs_then_biases_then_the_tail(random_model):
    genome, tensors = random_model.genome, random_model.tensors
    assert_array_equal(genome[128:256], tensors["encoder.0.weight"][:, 1])
    assert_array_equal(genome[145 * 128 : 146 * 128], tensors["encoder.0.bias"])
    assert_array_equal(genome[150_528 - 64 : 150_528], tensors["trunk.2.bias"])
    assert_array_equal(genome[-38:], tensors["embedding.tail"][-1])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"trunk.1.weight": np.zeros((256, 128), np.float16)}, r"trunk.1.weight has shape \[256"),
        ({"embedding.tail": np.zeros((41, 38), np.float16)}, r"not \[40, 38\]"),
        ({"trunk.2.bias": np.zeros(64, np.float32)}, "float32, not float16"),
        ({"trunk.2.bias": np.full(64, np.nan, np.float16)}, "trunk.2.bias .* not finite"),
        ({"embedding.tail": np.full((40, 38), np.inf, np.float16)}, "tail .* not finite"),
        ({"trunk.2.bias": None}, "lacks the tensors trunk.2.bias"),
        ({"trunk.3.bias": np.zeros(1, np.float16)}, "trunk.3.bias"),
        ({"version": "2"}, "format version '2'"),
        ({"format": None}, "not a neurowordle model"),
        ({"mask": "easy"}, "mask must be one of"),
        ({"actions": None}, "no 'actions'"),
        ({"actions": ""}, "empty"),
        ({"actions": "crane four"}, "'four'"),
        ({"actions": "crane CRANE"}, "repeat crane"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(saved, change, cause):
    with safe_open(saved, "np") as file:
        parts = {**load_file(saved), **file.metadata(), **change}
    tensors = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    save_file(tensors, saved, {name: part for name, part in parts.items() if isinstance(part, str)})
    with pytest.raises(nw.InputError, match=cause):
        nw.Model.load(saved)


@pytest.mark.parametrize("kept", [0, 5, 100, -1])
def test_a_cut_off_file_is_refused(saved, kept):
    saved.write_bytes(saved.read_bytes()[:kept])
    with pytest.raises(nw.InputError, match="cut off"):
        nw.Model.load(saved)


def test_bf16_is_refused(saved):
    content = saved.read_bytes()
    length = int.from_bytes(content[:8], "little")
    header = content[8 : 8 + length].replace(b'"F16"', b'"BF16"')
    saved.write_bytes(len(header).to_bytes(8, "little") + header + content[8 + length :])
    with pytest.raises(nw.InputError, match="not float16"):
        nw.Model.load(saved)


def test_a_full_disk_leaves_the_old_file(saved, evolved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*model\.safetensors"):
        evolved.save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]
