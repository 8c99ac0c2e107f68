"""Imports go one way, so each part of the package can be read without those that follow it."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "python" / "neurowordle"

# A part, which is a folder or a module at the top of the package, imports only those before it.
ORDER = [
    "_native",
    "system",
    "genome",
    "stages",
    "game",
    "rules",
    "notebook",
    "network",
    "solvers",
    "players",
    "environment",
    "runs",
    "evolution",
    "training",
    "assistant",
    "reporting",
    "sweeps",
    "web",
    "_public",
    "__init__",
    "cli",
    "__main__",
]

# A stored run names its method, so this file looks up evolution/ and training/ by their names.
EXEMPT = {Path("runs/methods.py")}


def imported_names(source, package):
    """Every dotted name that the source imports: in a function, for typing or by a string too."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                parent = resolve_name("." * level + (module or ""), package)
                yield from (f"{parent}.{alias.name}" for alias in names)
            case ast.Constant(value=str(text)) if re.fullmatch(r"neurowordle\.[\w.:]+", text):
                yield text


def upward_imports(path, source):
    """The names that a file imports from later parts. Its path is relative to the package."""
    own_place = ORDER.index(path.parts[0].removesuffix(".py"))
    for name in imported_names(source, ".".join([PACKAGE.name, *path.parent.parts])):
        top, part, *_ = [*name.split("."), "__init__"]
        if top == PACKAGE.name and ORDER.index(part if part in ORDER else "__init__") > own_place:
            yield name


def test_no_part_imports_a_later_one():
    paths = [path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py")]
    assert Path("cli/__init__.py") in paths
    assert {path.parts[0].removesuffix(".py") for path in paths} <= set(ORDER)
    faults = [
        f"{path} imports {name}"
        for path in sorted(set(paths) - EXEMPT)
        for name in upward_imports(path, (PACKAGE / path).read_text())
    ]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "source",
    [
        "import neurowordle.cli.main",
        "import neurowordle as nw",
        "from neurowordle import _native, players",
        "from neurowordle import Settings",
        "from ..runs import loop",
        "def later():\n    from neurowordle.runs.loop import Run",
        "import_module('neurowordle.assistant')",
    ],
)
def test_every_way_of_importing_is_seen(source):
    assert len(list(upward_imports(Path("game/spec.py"), source))) == 1
    assert not list(upward_imports(Path("cli/main.py"), source))
