"""Our files: tagged with a format and a version, and never left half written."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from neurowordle.system.errors import InputError
from neurowordle.system.formats import Format, Tensors


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A failed write, as on a full disk, does not say by itself which file it was."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def write_atomically(path: Path, content: bytes) -> None:
    """After a crash or a full disk, `path` holds the old content or the new, whole."""
    if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
        path.write_bytes(content)
        return
    target = path.resolve()  # a link stays a link
    partial = target.with_name(f".{target.name}.partial")
    with naming(path):
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def require_writable(path: Path, kind: str, inputs: Iterable[str | os.PathLike[str]]) -> None:
    """Checked first, since the work may take long."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(
            f"can't save the {kind} as {path}: it must be a file in an existing folder"
        )
    # A file is replaced by a new one in its folder. A pipe or a device is written where it is.
    is_special = path.exists() and not path.is_file()
    places = [path] if is_special else [path.resolve().parent, *filter(Path.exists, [path])]
    if barred := [place for place in places if not os.access(place, os.W_OK)]:
        raise InputError(f"can't save the {kind} as {path}: {barred[0]} is read-only")
    if not is_special:
        try:  # some file systems, such as /proc, refuse new files whatever their permissions say
            tempfile.TemporaryFile(dir=places[0]).close()
        except OSError as error:
            raise InputError(f"can't save the {kind} as {path}: {error.strerror}") from None
    if any(path.exists() and Path(name).exists() and path.samefile(name) for name in inputs):
        raise InputError(f"saving the {kind} as {path} would overwrite an input")


def save_tensors(path: Path, form: Format, tensors: Tensors, metadata: Mapping[str, str]) -> None:
    # safetensors would scramble an array that is not contiguous.
    contiguous = {name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}
    write_atomically(path, safetensors.numpy.save(contiguous, {**metadata, **form.tag}))


def load_tensors(path: Path, form: Format) -> tuple[Tensors, dict[str, str]]:
    """The tensors and the metadata, as the format's current version has them, less its tag."""
    if not path.is_file():
        raise InputError(f"there is no {form.kind} file at {path}")
    try:
        with safe_open(path, "np") as file:
            metadata = dict(file.metadata() or {})
            version = form.version_of(path, metadata)
            tensors = {name: file.get_tensor(name) for name in file.offset_keys()}
    except SafetensorError as error:
        raise InputError(f"{path} is cut off, or is not a safetensors file ({error})") from None
    except (TypeError, AttributeError) as error:  # bf16 and fp8, which NumPy lacks
        raise InputError(f"{path} holds a tensor that is not float16 ({error})") from None
    form.migrate(version, metadata, tensors)
    return tensors, metadata


def save_json(path: Path, form: Format, values: Mapping[str, Any]) -> None:
    write_atomically(path, f"{json.dumps({**form.tag, **values}, indent=2)}\n".encode())


def load_json(path: Path, form: Format) -> dict[str, Any]:
    """As the format's current version has it, less its tag."""
    try:
        values = {**json.loads(path.read_bytes())}
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged: {error}") from None
    form.migrate(form.version_of(path, values), values, {})
    return values
