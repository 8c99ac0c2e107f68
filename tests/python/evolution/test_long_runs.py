"""Crashes, full disks, changes of device, and memory over many generations."""

import errno
import gc
import json
import os
import random
import signal
import subprocess
import sys
import time
import tracemalloc
from dataclasses import replace

import pytest
from safetensors.numpy import load_file

import neurowordle as nw
from neurowordle.runs import loop

SMALL = nw.Settings(sample=30, batch=10, population=8, generations=12, check_every=2, seed=3)
KINDS = {
    "es": {"algorithm": "es"},
    "grid": {"selection": "grid", "crossover": "neuron", "elites": 1, "held_out": 0.2},
    "islands": {"islands": 2, "migrants": 1, "migrate_every": 3, "curriculum": 8},
    "race": {"openers": ("trace", "salet"), "race_until": 0.3},
    "own-race": {"islands": 2, "race_for": 7, "opener_weight": 20},
}


def ending(folder):
    """All that a run leaves, less its timings."""
    lines = (folder / "metrics.jsonl").read_text().splitlines()
    files = (load_file(folder / f"{name}.safetensors") for name in ("best", "checkpoint"))
    tensors = [{name: tensor.tobytes() for name, tensor in file.items()} for file in files]
    return [json.loads(line) | {"seconds": None} for line in lines], tensors


def crash_after(generation):
    return lambda progress: 1 / (generation - progress.generation)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_run_resumes_to_the_same_end(device, tmp_path, kind):
    settings = replace(SMALL, checkpoint_every=3, **KINDS[kind])
    nw.evolve(tmp_path / "whole", settings, device=device)
    with pytest.raises(ZeroDivisionError):
        nw.evolve(tmp_path, settings, device=device, on_progress=crash_after(4))
    with pytest.raises(ZeroDivisionError):
        nw.resume(tmp_path, device=device, on_progress=crash_after(8))
    nw.resume(tmp_path, device=device)
    assert ending(tmp_path) == ending(tmp_path / "whole")


@pytest.mark.gpu
@pytest.mark.parametrize("algorithm", ["ga", "es"])
def test_a_checkpoint_of_the_gpu_resumes_on_the_cpu(tmp_path, algorithm):
    settings = nw.Settings(
        algorithm=algorithm, sample=40, population=64, generations=154, checkpoint_every=150
    )
    seen = []
    with pytest.raises(ZeroDivisionError):
        nw.evolve(tmp_path, settings, device="cuda", on_progress=crash_after(151))
    nw.resume(tmp_path, device="cpu", on_progress=seen.append)
    assert [progress.generation for progress in seen] == list(range(150, 155))
    assert seen[-1].metrics["current_wins"] >= 28


# Dies by SIGKILL at the Nth call that makes a file durable or visible.
KILLED_WHILE_WRITING = """
import os, signal, sys
from neurowordle.cli import main

left = int(sys.argv[1])

def fatal(call):
    def counted(*arguments):
        global left
        left -= 1
        if left == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return call(*arguments)
    return counted

os.fsync, os.replace = fatal(os.fsync), fatal(os.replace)
main(sys.argv[2:])
"""


def flags(folder, generations):
    sizes = f"--sample 30 --batch 10 --population 8 --generations {generations} --threads 1"
    return ["evolve", "--out", folder, "--checkpoint-every", "4", "--device", "cpu", *sizes.split()]


def test_a_run_that_is_killed_at_its_writes_resumes_to_the_same_end(cli, tmp_path):
    assert cli(*flags(tmp_path / "whole", 24)).status == 0
    for calls in [1, 2, 3, 2, 3, 5, 7, 8, 4, 5, 6, 7]:
        command = [sys.executable, "-c", KILLED_WHILE_WRITING, str(calls), *flags(tmp_path, 24)]
        killed = subprocess.run([*command, "--resume"], capture_output=True)
        assert killed.returncode == -signal.SIGKILL, killed.stderr
    with (tmp_path / "metrics.jsonl").open("a") as metrics:
        metrics.write('{"generation": ')
    assert cli(*flags(tmp_path, 24), "--resume").status == 0
    assert ending(tmp_path) == ending(tmp_path / "whole")


def test_a_run_that_is_killed_at_random_moments_resumes_to_the_same_end(cli, tmp_path):
    assert cli(*flags(tmp_path / "whole", 200)).status == 0
    command = [sys.executable, "-m", "neurowordle", *flags(tmp_path, 200), "--resume"]
    for delay in random.Random(0).sample(range(100), 4):
        with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
            process.stderr.readline()  # it has started, and names its device
            time.sleep(delay / 500)
            process.kill()
    assert cli(*flags(tmp_path, 200), "--resume").status == 0
    assert ending(tmp_path) == ending(tmp_path / "whole")


def test_a_full_disk_is_named_and_leaves_the_checkpoint_whole(cli, tmp_path, monkeypatch):
    assert cli(*flags(tmp_path / "whole", 24)).status == 0
    checkpoint, fsync, kept = tmp_path / "checkpoint.safetensors", os.fsync, []

    def full_at_the_second_checkpoint(descriptor):
        if checkpoint.exists() and "checkpoint" in os.readlink(f"/proc/self/fd/{descriptor}"):  # noqa: PTH115
            kept.append(checkpoint.read_bytes())
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_at_the_second_checkpoint)
        outcome = cli(*flags(tmp_path, 24))
    assert outcome.status == 2
    assert "No space left on device" in outcome.err
    assert "checkpoint.safetensors" in outcome.err.replace("\n", "")
    assert [checkpoint.read_bytes()] == kept
    assert not list(tmp_path.glob(".*"))
    assert cli(*flags(tmp_path, 24), "--resume").status == 0
    assert ending(tmp_path) == ending(tmp_path / "whole")


def test_by_default_a_crash_loses_less_than_a_minute(tmp_path, monkeypatch):
    clock = iter(range(0, 10**6, 7))
    monkeypatch.setattr(loop, "perf_counter", lambda: next(clock))
    for generation in range(2, 26, 5):
        folder, seen = tmp_path / str(generation), []
        with pytest.raises(ZeroDivisionError):
            nw.evolve(folder, replace(SMALL, generations=26), on_progress=crash_after(generation))
        nw.resume(folder, on_progress=seen.append)
        assert 7 * generation - seen[0].seconds < 60


def test_python_holds_no_more_as_generations_pass(tmp_path):
    held = []

    def measure(progress):
        if progress.generation in (100, 600):
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])

    settings = replace(SMALL, sample=2, population=2, generations=601)
    tracemalloc.start()
    try:
        nw.evolve(tmp_path, settings, device=nw.select_device("cpu", 1), on_progress=measure)
    finally:
        tracemalloc.stop()
    assert held[1] - held[0] < 500 * 40  # bytes: less than one small object a generation
