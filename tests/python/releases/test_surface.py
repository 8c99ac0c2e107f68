"""What programs may rely on: public names and signatures, flags, and JSON keys.

Every line of surface.txt must stay true. To add to the surface on purpose, add its lines: a
function that gains an optional argument gets a second line. A new setting needs none until it is
released, since its declaration already says that it is public.
"""

import ast
import inspect
import json
import re
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path

import pytest
import typer

import neurowordle as nw
from neurowordle.cli import app

PINNED = Path(__file__).with_name("surface.txt").read_text().splitlines()
MODULES = {"": "numpy", ".environment": "gymnasium", ".training": "torch"} | dict.fromkeys(
    [".genome", ".rules", ".solvers", ".stages"], "numpy"
)
SETTINGS = (nw.Settings, nw.Imitation, nw.Reinforcement)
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


def arguments_of(line):
    """Those that may be given by position, and by name alone. Each is (name, default or None)."""
    listed = re.sub(r"<[^<>]*>", lambda found: repr(found[0]), line[line.index("(") :])
    arguments = ast.parse(f"def f{listed}: ...").body[0].args

    def paired(names, defaults):
        padded = [None] * (len(names) - len(defaults)) + defaults
        return [(n.arg, d and ast.unparse(d)) for n, d in zip(names, padded, strict=True)]

    by_name = paired(arguments.kwonlyargs, arguments.kw_defaults)
    by_name += [(rest.arg, "*") for rest in (arguments.vararg, arguments.kwarg) if rest]
    return paired(arguments.posonlyargs + arguments.args, arguments.defaults), by_name


def with_new_defaults(line):
    """The one default that changed on purpose: the puzzle no longer keeps to its first answers."""
    is_assistant = line.startswith(("neurowordle.suggest(", "neurowordle.review("))
    return line.replace("answers='original'", "answers='today'") if is_assistant else line


def serves(new, old):
    """Whether every call that the old line allows means the same under the new one."""
    if new == old or "(" not in old or not new.startswith(old[: old.index("(") + 1]):
        return new == old
    (new_placed, new_named), (old_placed, old_named) = arguments_of(new), arguments_of(old)
    added = {*new_placed, *new_named} - {*old_placed, *old_named}
    return (
        new_placed[: len(old_placed)] == old_placed
        and {*old_named} <= {*new_placed, *new_named}
        and all(default for _, default in added)
    )


@pytest.mark.parametrize(
    ("new", "is_kept"),
    [
        ("f(a, b=1, c=2, *, d=3, e=None)", True),
        ("f(a, b=1, d=3)", True),
        ("f(a, c=2, b=1, *, d=3)", False),
        ("f(a, b=2, *, d=3)", False),
        ("f(a, b=1)", False),
        ("f(a, b=1, *, d=3, e)", False),
        ("ff(a, b=1, *, d=3)", False),
    ],
)
def test_only_optional_arguments_may_be_added(new, is_kept):
    assert serves(new, "f(a, b=1, *, d=3)") == is_kept


@pytest.mark.parametrize("suffix", MODULES)
def test_names_and_signatures(suffix):
    pytest.importorskip(MODULES[suffix])
    others = tuple(f"neurowordle{other}." for other in MODULES if other and not suffix)
    expected = {line for line in pinned(f"neurowordle{suffix}.") if not line.startswith(others)}
    current = set(names_of(import_module(f"neurowordle{suffix}")))
    kept = map(with_new_defaults, expected)
    assert not [old for old in kept if not any(serves(new, old) for new in current)]
    of_settings = tuple(f"neurowordle.{kind.__name__}(" for kind in SETTINGS)
    assert not [line for line in current - expected if not line.startswith(of_settings)]


def test_flags():
    current, expected = set(flags()), pinned("flag ")
    assert not expected - current
    names = {field.name.replace("_", "-") for kind in SETTINGS for field in fields(kind)}
    of_settings = {f"flag {command} --{name}" for command in ("evolve", "train") for name in names}
    assert not current - expected - of_settings


def test_json_keys(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = {command: json.loads(cli(*command.split(), "--json").out) for command in COMMANDS}
    results["metrics"] = json.loads(Path("run/metrics.jsonl").read_text())
    assert {line for item in results.items() for line in key_lines(*item)} == pinned("key ")
