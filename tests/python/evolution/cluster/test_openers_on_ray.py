"""It stands here for the network namespace of conftest.py."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from neurowordle.solvers import Puzzle, opener_totals

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("loopback_only")]


def provers():
    """Only this test's processes are in its namespace."""
    for command in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if command.read_text().startswith("ray::Prover"):
                yield int(command.parent.name)


def test_workers_give_the_same_totals_though_one_dies_and_one_hangs(answers, tmp_path):
    puzzle, harmed = Puzzle(answers[::30], answers[::25], threads=1), []

    def harm(progress):
        if progress.openers_done >= 10 and not harmed:
            harmed.extend(provers())
            os.kill(harmed[0], signal.SIGKILL)
            os.kill(harmed[1], signal.SIGSTOP)

    file = tmp_path / "totals.jsonl"
    results = opener_totals(puzzle, ray="local", workers=2, progress_file=file, on_progress=harm)
    assert len(harmed) == 2
    assert results == opener_totals(puzzle)
    assert len(file.read_bytes().splitlines()) == 1 + len(results)
