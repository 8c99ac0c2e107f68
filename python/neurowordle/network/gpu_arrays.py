"""Other libraries' GPU arrays, through `__cuda_array_interface__`."""

from typing import Any

from neurowordle.system.errors import InputError

_BYTES_OF_TYPE = {"<f2": 2, "<f4": 4}


def gpu_interface(array: object) -> dict[str, Any] | None:
    """None for anything that is not on a GPU."""
    # JAX may not have queued the array's work yet, so waiting for the GPU would not be enough.
    if wait := getattr(array, "block_until_ready", None):
        wait()
    return getattr(array, "__cuda_array_interface__", None)


def locate(interface: dict[str, Any], shape: tuple[int, int]) -> tuple[int, bool]:
    """The address of a dense array of that shape, and whether it is float32 rather than float16."""
    if tuple(interface["shape"]) != shape:
        raise InputError(f"genomes must be {list(shape)}, not {list(interface['shape'])}")
    size = _BYTES_OF_TYPE.get(interface["typestr"])
    if size is None:
        raise InputError(f"a GPU array must be float16 or float32, not {interface['typestr']}")
    row, column = interface.get("strides") or (shape[1] * size, size)
    if column != size or (shape[0] > 1 and row != shape[1] * size):
        raise InputError("a GPU array must be contiguous, with a genome in each row")
    return interface["data"][0], size == 4
