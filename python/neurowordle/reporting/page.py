"""Gathers what the templates show, and fills them in. The app uses the same templates."""

import base64
import hashlib
import json
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from neurowordle._native import parse_word
from neurowordle.evolution.settings import ALGORITHMS, has_all
from neurowordle.game.board import board_of
from neurowordle.game.spelling import capitals
from neurowordle.reporting.charts import opener_spans, run_charts
from neurowordle.reporting.findings import findings
from neurowordle.reporting.portrait import SECONDS_FOR_OPTIMA, Portrait, portrait_of
from neurowordle.reporting.run import Run
from neurowordle.reporting.subjects import Subject, games_differ
from neurowordle.reporting.tree import SLIPS
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError
from neurowordle.system.formatting import counted, percent

MOST_DETAILED = 3  # players
TEMPLATES, STATIC = (Path(__file__).with_name(name) for name in ("templates", "static"))
STYLES = ("vendor/uPlot.min.css", "base.css", "report.css")
SCRIPTS = ("vendor/uPlot.iife.min.js", "common.js", "charts.js", "tree.js")


@cache
def environment(*more_templates: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader([*more_templates, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"thousands": "{:,.0f}".format, "percent": percent, "data": _attribute}
    templates.filters["upper"] = lambda text: capitals(str(text))
    templates.globals |= {"board_of": board_of, "slip_names": SLIPS, "opener_spans": opener_spans}
    templates.globals["counted"] = counted
    return templates


def render(subjects: list[Subject], device: Device | DeviceChoice, game: str | None) -> str:
    """The whole report, with its styles and scripts inside it."""
    licence = f"/* uPlot\n{(STATIC / 'vendor/uPlot.LICENSE').read_text('utf-8')}*/\n"
    script = licence + _joined(SCRIPTS)
    page = environment().get_template("report.html")
    return page.render(
        training_of(subjects),
        portraits=_portraits(subjects, device, None if game is None else parse_word(game)),
        style=Markup(_joined(STYLES)),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=version("neurowordle"),
    )


def training_of(subjects: Sequence[Subject]) -> dict[str, Any]:
    """What summary.html and training.html need."""
    return {
        "subjects": subjects,
        "common_folder": _common_folder([subject.name for subject in subjects]),
        "games_differ": games_differ(subjects),
        "charts": run_charts(subjects),
        "findings": {at: findings(subject) for at, subject in enumerate(subjects) if subject.run},
        "settings": _settings_by_name(subjects),
    }


def _portraits(
    subjects: list[Subject], device: Device | DeviceChoice, answer: str | None
) -> dict[int, Portrait]:
    """The strongest few players, keyed by their places in the report."""
    played = {at: subject.performance for at, subject in enumerate(subjects) if subject.performance}
    ranking = sorted(played, key=lambda at: played[at].evaluation.mean_guesses)
    shown = {at: played[at] for at in sorted(ranking[:MOST_DETAILED])}
    networks = [performance for performance in shown.values() if performance.model]
    if answer and not networks:
        raise InputError(
            f"a game is shown for networks, and none is among the {MOST_DETAILED} strongest players"
        )
    for network in networks if answer else ():
        network.game.require_answer(answer or "")
    seconds = SECONDS_FOR_OPTIMA / max(len({each.game for each in shown.values()}), 1)
    return {
        at: portrait_of(performance, subjects[at].run, device, seconds, answer)
        for at, performance in shown.items()
    }


def _in_effect(run: Run, name: str) -> object:
    """A run of evolution also stores the defaults of the other algorithms' settings."""
    algorithm = str(run.settings.get("algorithm"))
    is_stray = algorithm in ALGORITHMS and not has_all(algorithm, [name])
    return None if is_stray else run.settings.get(name)


def _settings_by_name(subjects: Sequence[Subject]) -> dict[str, list[str]]:
    """A value for each subject that has runs. Settings in which they differ come first."""
    groups = [[run for run in each.runs if run.settings] for each in subjects if each.runs]
    names = {name: None for runs in groups for run in runs for name in run.settings}
    table = {
        name: [
            ", ".join(dict.fromkeys(_setting(_in_effect(run, name)) for run in runs))
            for runs in groups
        ]
        for name in names
        if name not in ("format", "version")
    }
    rows = ((name, values) for name, values in table.items() if any(values))
    return dict(sorted(rows, key=lambda row: len(set(row[1])) == 1))


def _common_folder(names: Sequence[str]) -> str:
    """A legend leaves it out."""
    folder = names[0].rpartition("/")[0] if names else ""
    while folder and not all(name.startswith(f"{folder}/") for name in names):
        folder = folder.rpartition("/")[0]
    return folder


def _setting(value: object) -> str:
    return "" if value is None or value == [] else str(value)


def _joined(names: Sequence[str]) -> str:
    return "\n".join((STATIC / name).read_text("utf-8") for name in names)


def _attribute(value: object) -> Markup:
    """JSON for an attribute in single quotes. Its many double quotes can then stay as they are."""
    text = json.dumps(value, separators=(",", ":"))
    return Markup(str(Markup.escape(text)).replace("&#34;", '"'))
