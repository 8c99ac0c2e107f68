"""What programs may rely on: public names and signatures, flags, and JSON keys.

Every line of surface.txt must stay true. To add to the surface on purpose, add its lines.
"""

import inspect
import json
import re
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path

import pytest
import typer

from neurowordle.cli import app

PINNED = Path(__file__).with_name("surface.txt").read_text().splitlines()
MODULES = {"": "numpy", ".environment": "gymnasium", ".training": "torch"} | dict.fromkeys(
    [".genome", ".rules", ".solvers", ".stages"], "numpy"
)
RUN = "--out run --sample 20 --held-out 0.2 --generations 1 --device cpu"
COMMANDS = [
    f"evolve {RUN}",
    "evaluate evolved",
    "evaluate weighted",
    "evaluate optimal --opener salet",
    "play cigar",
    "bench evolved --population 1",
    "openers buckets",
    "absurdle --player optimal",
    "suggest crane:bbybg",
    "review cigar crane cigar",
]


def parameters(function):
    """Names, order and defaults, without the annotations, whose spelling varies with Python."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # a native one has its signature in its docstring
        text = (function.__init__ if inspect.isclass(function) else function).__doc__
        found = re.findall(r"(\w+): (?:[\w.]+ = ('\w*'|[\w.]+))?", text.partition("\n")[0])
        return "({})".format(", ".join("=".join(filter(None, pair)) for pair in found))
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return str(signature.replace(parameters=bare, return_annotation=signature.empty))


def names_of(module):
    for name in module.__all__:
        value, full = getattr(module, name), f"{module.__name__}.{name}"
        is_ours = getattr(value, "__module__", "").startswith("neurowordle")
        yield full + (parameters(value) if is_ours and callable(value) else "")
        if is_ours and inspect.isclass(value):
            ours = [kind for kind in value.__mro__ if kind.__module__.startswith("neurowordle")]
            members = {member for kind in ours for member in vars(kind) if member[0] != "_"}
            members -= {field.name for field in fields(value)} if is_dataclass(value) else set()
            for member in sorted(members):
                part = getattr(value, member)
                yield f"{full}.{member}" + (parameters(part) if callable(part) else "")


def flags():
    for name, command in typer.main.get_command(app).commands.items():
        options = sorted(flag for option in command.params for flag in option.opts if "--" in flag)
        yield from (f"flag {name} {flag}" for flag in options)


def keys_of(value, prefix=""):
    if isinstance(value, list):
        return keys_of(value[0], prefix) if value else []
    items = value.items() if isinstance(value, dict) else ()
    return [
        key for name, part in items for key in (prefix + name, *keys_of(part, f"{prefix}{name}."))
    ]


def key_lines(command, result):
    name = " ".join(word for word in command.split()[:2] if word[0] != "-")
    return [f"key {name}: {key}" for key in keys_of(result)]


def pinned(prefix):
    return {line for line in PINNED if line.startswith(prefix)}


@pytest.mark.parametrize("suffix", MODULES)
def test_names_and_signatures(suffix):
    pytest.importorskip(MODULES[suffix])
    others = tuple(f"neurowordle{other}." for other in MODULES if other and not suffix)
    expected = {line for line in pinned(f"neurowordle{suffix}.") if not line.startswith(others)}
    assert set(names_of(import_module(f"neurowordle{suffix}"))) == expected


def test_flags():
    assert set(flags()) == pinned("flag ")


def test_json_keys(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = {command: json.loads(cli(*command.split(), "--json").out) for command in COMMANDS}
    results["metrics"] = json.loads(Path("run/metrics.jsonl").read_text())
    assert {line for item in results.items() for line in key_lines(*item)} == pinned("key ")
