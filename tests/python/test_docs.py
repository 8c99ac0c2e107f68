"""The manual is true: its examples run and give what it says, and its links lead somewhere."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import neurowordle as nw
from neurowordle.cli import app

ROOT = Path(__file__).parents[2]
README, TUTORIAL = ROOT / "README.md", ROOT / "docs/tutorial.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
NAMED_FILE = re.compile(r"# (\w+\.(?:py|toml))\n")  # a block that the page's commands read

# An example that holds such a text needs that optional module.
EXTRAS = {"neurowordle.training": "torch", "import gymnasium": "gymnasium"}
# Flags that are added to a long command. They win over the manual's own.
TINY_BUDGETS = {
    "evolve": "--generations 1 --sample 30 --population 32 --device cpu",
    "imitate": "--generations 1 --sample 30 --opener salet --device cpu",
    "reinforce": "--generations 1 --sample 30 --device cpu",
    "sweep": "--generations 1 --device cpu",
    "bench": "--population 1",
}
# A timed run stays timed and gets no population, since either change could change its algorithm.
TINY_TIME = "--seconds 0.05 --sample 30 --device cpu"
BY_MOVE_ES = re.compile("--algorithm move-es|--recipe (champion|generalist)")


def blocks(page, language):
    return [text for kind, text in FENCED.findall(page.read_text()) if kind == language]


def each_block(language, start=""):
    """Test cases: the manual's blocks in a language. Those that learn are slow."""
    return [
        pytest.param(
            text,
            id=f"{page.name}-{number}",
            marks=[pytest.mark.slow] if re.search(r"\.(evolve|train)\(", text) else [],
        )
        for page in PAGES
        for number, text in enumerate(blocks(page, language))
        if text.startswith(start)
    ]


def each_page(wanted=lambda page: True):
    return [pytest.param(page, id=page.name) for page in PAGES if wanted(page)]


def matches(stated, printed):
    """In what the manual states, `...` stands for any text, and spacing does not count."""
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(stated, printed, flags)


@pytest.mark.parametrize("code", each_block("python"))
def test_an_example_gives_what_its_comments_say(code, tmp_path, monkeypatch, capsys):
    """`# prints: TEXT` states a line of the output, and `# [2, 3]` the shape of an array."""
    for sign, module in EXTRAS.items():
        if sign in code:
            pytest.importorskip(module)
    monkeypatch.chdir(tmp_path)
    shortened = re.sub(r"generations=\d+", "generations=3", code)
    exec(re.sub(r"seconds=\d+\b(?!\.)", "seconds=0.05", shortened), variables := {})
    lines = capsys.readouterr().out.splitlines()
    for stated in re.findall(r"# prints: (.*)", code):
        assert any(matches(stated, line) for line in lines), f"{stated!r} is not in {lines}"
    for name, shape in re.findall(r"^(\w+) = .*# (\[[\d, ]+\])$", code, re.MULTILINE):
        assert str(list(variables[name].shape)) == shape


@pytest.mark.parametrize("transcript", each_block("", start="$ neurowordle "))
def test_a_transcript_is_what_the_command_prints(transcript, cli):
    command, _, stated = transcript.partition("\n")
    outcome = cli(*shlex.split(command)[2:])
    assert matches(stated, outcome.out or outcome.err)


@pytest.mark.parametrize(
    "text", [case for case in each_block("toml") if not NAMED_FILE.match(*case.values)]
)
def test_a_config_starts_a_run(text, cli, tmp_path):
    (tmp_path / "run.toml").write_text(text)
    nw.Settings(**nw.read_config(tmp_path / "run.toml"))  # before any flag hides a setting
    flags = ["--config", tmp_path / "run.toml", *TINY_BUDGETS["evolve"].split()]
    outcome = cli("evolve", "--out", tmp_path / "run", *flags)
    assert outcome.status == 0, outcome.err


def commands(page):
    """The arguments of each of a page's neurowordle commands, and the comment after it."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    typed = [(shlex.split(line, comments=True), line.partition(" # ")[2]) for line in lines]
    programs = ["neurowordle"], ["scripts/run"]
    return [(words[1:], comment) for words, comment in typed if words[:1] in programs]


def tiny_budget(arguments):
    return TINY_BUDGETS.get(arguments[1] if arguments[0] == "train" else arguments[0])


def at_tiny_budget(arguments):
    line, budget = shlex.join(arguments), tiny_budget(arguments)
    if arguments[0] == "evolve" and "--seconds" in arguments and "--recipe" not in arguments:
        return f"{line} {TINY_TIME}"
    if arguments[0] == "evolve" and BY_MOVE_ES.search(line):
        budget = budget.replace("--population", "--boards")
    return f"{re.sub(r'--(seconds|games) [0-9e]+', '', line)} {budget}" if budget else line


@pytest.mark.parametrize("page", each_page(commands))
def test_a_pages_commands_parse_as_printed(page):
    """The next test overrides some of their flags, so it can't see a mistake in those."""
    for (name, *arguments), _ in commands(page):
        typer.main.get_command(app).commands[name].make_context(name, arguments)


@pytest.mark.slow
@pytest.mark.parametrize("page", each_page(commands))
def test_a_pages_commands_run_in_order(page, cli, tmp_path, monkeypatch):
    # Only the cluster's tests may start Ray. Here a command gets as far as looking for it.
    assert "ray" not in sys.modules
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delitem(sys.modules, "idea", raising=False)
    for _, text in FENCED.findall(page.read_text()):
        if name := NAMED_FILE.match(text):
            Path(name[1]).write_text(text)

    for arguments, comment in commands(page):
        if arguments[0] == "train":
            pytest.importorskip("torch")
        if arguments[0] == "sweep" and arguments[1].startswith("benchmarks/"):
            continue  # test_benchmarks.py checks its file
        line, budget = at_tiny_budget(arguments), tiny_budget(arguments)
        outcome = cli(*shlex.split(line))
        if "--ray" in arguments:
            assert "pip install 'neurowordle[ray]'" in outcome.refusal()
            continue
        assert outcome.status == 0, f"{line}: {outcome.err}"
        for path in re.findall(r"--(?:out|save-strategy) (\S+)", line):
            assert Path(path).exists(), line
        for figure in [] if budget else re.findall(r"\d+,\d{3}", comment):
            assert figure in outcome.out, line


@pytest.mark.parametrize("page", [README, TUTORIAL], ids=lambda page: page.name)
def test_the_first_pages_show_no_command_that_goes_untested(page):
    """The tests above run `python` and `sh` blocks. `scripts/test` is what runs those tests."""
    text = page.read_text()
    assert {kind for kind, _ in FENCED.findall(text)} == {"python", "sh"}
    lines = [shlex.split(line, comments=True) for line in "".join(blocks(page, "sh")).splitlines()]
    assert [words[1:] for words in lines if words != ["scripts/test"]] == [
        arguments for arguments, _ in commands(page)
    ]
    assert not re.findall(r"`(?:neurowordle|scripts/\w+|pip|python) [^`]+`", FENCED.sub("", text))


@pytest.mark.slow
@pytest.mark.skipif(
    Path(sys.prefix).resolve() != (ROOT / ".venv").resolve(),
    reason="outside scripts/test, scripts/run would build the package again",
)
def test_the_readmes_first_command_runs_through_its_script(tmp_path):
    arguments, _ = commands(README)[0]
    line = at_tiny_budget(arguments)
    subprocess.run([ROOT / "scripts/run", *shlex.split(line)], cwd=tmp_path, check=True)
    assert nw.evaluate(tmp_path / arguments[arguments.index("--out") + 1]).games == 30


def headline_rows():
    table = README.read_text().partition("## Results")[2].partition("\n## ")[0]
    rows = [line.strip("| ").split(" | ") for line in table.splitlines() if line.startswith("| `")]
    assert rows
    return [pytest.param(row[0].strip("`"), row[-3:], id=row[0].strip("`")) for row in rows]


@pytest.mark.parametrize(("player", "stated"), headline_rows())
def test_the_readmes_results_are_true(player, stated):
    result = nw.evaluate(player, device="cpu")
    words = result.conditions.actions or len(nw.load_guesses())
    assert stated == [f"{words:,}", f"{result.wins:,}", f"{result.mean_guesses:.3f}"]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", each_page())
def test_links_lead_to_a_file_and_a_heading(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', FENCED.sub("", page.read_text())):
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_links_to_every_page():
    assert [
        page.name for page in PAGES[1:] if f"(docs/{page.name})" not in README.read_text()
    ] == []


@pytest.mark.parametrize("page", each_page())
def test_paths_in_the_checkout_exist(page):
    in_checkout = r"(?<![\w/])(?:benchmarks|cmake|csrc|examples|python|scripts|tests)/[\w./-]*\w"
    paths = re.findall(in_checkout, page.read_text())
    assert [path for path in paths if not (ROOT / path).exists()] == []
