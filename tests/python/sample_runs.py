"""Run folders for the tests of the report and the app. Their conftest files import the fixtures."""

import json
import re
import shutil
from dataclasses import replace
from html import unescape

import pytest
from markupsafe import Markup

import neurowordle as nw

MARKUP = '<img src=x onerror="alert(1)">\'&[red]{{ 7 * 7 }}$\\frac$'


def reports(count, **changes):
    """Of a healthy run on 30 answers. A change is a function of the share that is done."""
    for at in range(1, count + 1):
        done = at / count
        yield {
            "generation": at,
            "games": 1000 * at,
            "seconds": at / 10,
            "wins": int(29 * done),
            "mean_guesses": 7 - 3 * done,
            "current_mean_guesses": 7 - 3 * done,
            "fitness": 9,
            "fitness_quartiles": [9.5, 10, 10.5],
            "diversity": 0.3,
            "sigma": 0.3,
        } | {name: change(done) for name, change in changes.items()}


def copy_of(run, folder, rows, /, **settings):
    shutil.copytree(run, folder)
    (folder / "metrics.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (folder / "settings.json").write_text(json.dumps(settings))
    return folder


def sweep_of(run, folder):
    """The seeds of `high` end on 10, 20 and 30 wins. Of `low`, one ends on 3 and one failed."""
    for name, wins in (("high/0", 10), ("high/1", 20), ("high/2", 30), ("low/0", 3)):
        rows = reports(10, wins=lambda done, wins=wins: wins * done)
        copy_of(run, folder / name, rows, generations=10, seed=name[-1])
    (folder / "low/1").mkdir()
    (folder / "low/1/error.txt").write_text("the fitness raised")
    cases = [{"name": n, "folders": [f"{n}/{seed}" for seed in range(3)]} for n in ("high", "low")]
    (folder / "sweep.json").write_text(json.dumps({"cases": cases}))
    return folder


def add_map(folder, name="opener"):
    axes = [{"name": each, "meaning": f"all about {each}", "cells": 4} for each in (name, "fit")]
    elites = [
        {"cell": [at, 3 - at], "fitness": at, "win_share": 1 - at / 4, "opener": "crane"}
        for at in range(3)
    ]
    (folder / "map.json").write_text(json.dumps({"axes": axes, "elites": elites}))


def text_of(html):
    body = re.sub(r"</(?:d[dt]|t[dh]|summary)>", " ", html.rpartition("</head>")[2])
    return " ".join(Markup(body).striptags().split())


def charts_of(html):
    """What each chart draws, by its question."""
    found = re.findall("aria-label=\"Chart: (.*?)\" data-chart='(.*?)'", html)
    return {unescape(title): json.loads(unescape(chart)) for title, chart in found}


@pytest.fixture(scope="session")
def real_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "real"
    settings = nw.Settings(sample=30, generations=20, population=8, check_every=2)
    nw.evolve(folder, settings, device="cpu")
    return folder


@pytest.fixture
def run_with(real_run, tmp_path):
    """A copy of the real run, with other reports and settings."""

    return lambda rows, name="run", **settings: copy_of(real_run, tmp_path / name, rows, **settings)


def full_of_markup(run, parent):
    """It has markup in its name, its settings, its metrics, its map and its model's metadata."""
    rows = [{"generation": at, "wins": at, MARKUP: at, "opener": MARKUP} for at in range(20)]
    folder = copy_of(run, parent / f"{MARKUP}\x1b[2J", rows, algorithm=MARKUP, **{MARKUP: MARKUP})
    add_map(folder, MARKUP)
    model = nw.Model.load(folder / "best.safetensors")
    metadata = {"method": MARKUP, MARKUP: f"</td></style><script>alert(2)</script>{MARKUP}"}
    replace(model, metadata=metadata).save(folder / "best.safetensors")
    return folder
