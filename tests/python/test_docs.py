"""The manual's examples work as they are printed, though the commands get far smaller budgets."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from neurowordle.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXTRAS = {"neurowordle.training": "torch", "import gymnasium": "gymnasium"}
BRIEFLY = {
    "evolve": "--generations 1 --sample 30 --population 32 --device cpu",
    "imitate": "--generations 1 --sample 30 --opener salet --device cpu",
    "reinforce": "--generations 1 --sample 30 --device cpu",
    "bench": "--population 1",
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    typed = [shlex.split(line, comments=True) for line in lines]
    return [words[1:] for words in typed if words[0] in ("neurowordle", "scripts/run")]


def shortened(words):
    if extra := BRIEFLY.get(words[words[0] == "train"]):
        return shlex.split(f"{re.sub(r'--seconds [0-9]+', '', shlex.join(words))} {extra}")
    return words


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, code in enumerate(blocks(page, "python"))
    ],
)
def test_an_example_runs_and_shows_something(code, tmp_path, monkeypatch, capsys):
    for sign, module in EXTRAS.items():
        if sign in code:
            pytest.importorskip(module)
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert capsys.readouterr().out or "assert" in code


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for config in Path(shutil.copytree(ROOT / "examples", "examples")).rglob("*.toml"):
        config.write_text(re.sub(r"race_for = \d+", "race_for = 1", config.read_text()))
    for words in commands(page):
        if words[0] == "train":
            pytest.importorskip("torch")
        if "--ray" in words:  # only the cluster's tests may start Ray, so these are just parsed
            command = typer.main.get_command(app).commands[words[0]]
            assert command.make_context(words[0], words[1:]).params["ray"]
        else:
            outcome = cli(*shortened(words))
            assert outcome.status == 0, f"{shlex.join(words)}: {outcome.err}"
