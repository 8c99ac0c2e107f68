"""Crashes, full disks, changes of device, and memory over many generations."""

import errno
import gc
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file

import neurowordle as nw

SMALL = nw.Settings(sample=30, batch=10, population=8, generations=12, check_every=2, seed=3)
CHECKPOINT_EVERY = 4  # in the runs of `flags`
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


def copy_after(generation, folder, copy):
    """An observer that keeps what a power cut would leave: the run gets no chance to save."""
    return lambda progress: progress.generation == generation and shutil.copytree(folder, copy)


def resumed(folder, device="cpu", observer=lambda progress: None):
    """Finishes a run, and returns each Progress. The first is that of the checkpoint."""
    seen = []
    nw.resume(folder, device=device, on_progress=lambda at: (seen.append(at), observer(at)))
    return seen


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_run_resumes_to_the_same_end(device, tmp_path, kind):
    settings = replace(SMALL, checkpoint_every=3, **KINDS[kind])
    whole, first, second = (tmp_path / name for name in ("whole", "first", "second"))
    nw.evolve(whole, settings, device=device, on_progress=copy_after(4, whole, first))
    assert resumed(first, device, copy_after(8, first, second))[0].generation == 3
    assert resumed(second, device)[0].generation == 6
    assert ending(first) == ending(second) == ending(whole)


@pytest.mark.gpu
@pytest.mark.parametrize("algorithm", ["ga", "es"])
def test_a_checkpoint_of_the_gpu_resumes_on_the_cpu(tmp_path, algorithm):
    settings = nw.Settings(
        algorithm=algorithm, sample=40, population=64, generations=154, checkpoint_every=150
    )
    whole, cut = tmp_path / "whole", tmp_path / "cut"
    nw.evolve(whole, settings, device="cuda", on_progress=copy_after(151, whole, cut))
    seen = resumed(cut, "cpu")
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
    saving = f"--checkpoint-every {CHECKPOINT_EVERY}"
    return ["evolve", "--out", folder, "--device", "cpu", *sizes.split(), *saving.split()]


@pytest.mark.slow
def test_a_run_that_is_killed_at_its_writes_resumes_to_the_same_end(cli, tmp_path):
    assert cli(*flags(tmp_path / "whole", 24)).status == 0
    for calls in [1, 2, 3, 2, 3, 5, 7, 8, 4, 5, 6, 7]:
        command = [sys.executable, "-c", KILLED_WHILE_WRITING, str(calls), *flags(tmp_path, 24)]
        killed = subprocess.run([*command, "--resume"], capture_output=True)
        assert killed.returncode == -signal.SIGKILL, killed.stderr
    with (tmp_path / "metrics.jsonl").open("a") as metrics:
        metrics.write('{"generation": ')
    assert 0 < resumed(tmp_path)[0].generation < 24
    assert ending(tmp_path) == ending(tmp_path / "whole")


def modified_at(path):
    return path.exists() and path.stat().st_mtime_ns


@pytest.mark.slow
def test_a_run_that_is_killed_at_random_moments_resumes_to_the_same_end(cli, tmp_path):
    generations, checkpoint = 200, tmp_path / "checkpoint.safetensors"
    assert cli(*flags(tmp_path / "whole", generations)).status == 0
    command = [sys.executable, "-m", "neurowordle", *flags(tmp_path, generations), "--resume"]
    for milliseconds in random.Random(0).sample(range(20), 4):
        before = modified_at(checkpoint)
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            while modified_at(checkpoint) == before and process.poll() is None:
                time.sleep(0.002)  # until it is in mid-run, however slow the machine
            time.sleep(milliseconds / 1000)
            process.kill()
        assert process.returncode == -signal.SIGKILL
    assert 4 * CHECKPOINT_EVERY <= resumed(tmp_path)[0].generation < generations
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
    assert resumed(tmp_path)[0].generation == CHECKPOINT_EVERY
    assert ending(tmp_path) == ending(tmp_path / "whole")


def test_by_default_a_crash_loses_less_than_a_minute(tmp_path, monkeypatch):
    seconds_a_generation, now, written_at = 7, 0, {}
    monkeypatch.setattr("neurowordle.runs.loop.perf_counter", lambda: now)
    checkpoint = tmp_path / "checkpoint.safetensors"

    def watch(progress):
        nonlocal now
        written_at.setdefault(checkpoint.exists() and checkpoint.read_bytes(), now)
        now += seconds_a_generation

    nw.evolve(tmp_path, replace(SMALL, generations=26), on_progress=watch)
    gaps = np.diff([*written_at.values(), now])
    assert gaps.max() < 60
    assert gaps[:-1].min() > 30  # a checkpoint is too dear for every generation


@pytest.mark.slow
def test_python_holds_no_more_as_generations_pass(tmp_path):
    warm, last, held = 100, 600, []

    def measure(progress):
        if progress.generation in (warm, last):
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])

    settings = replace(SMALL, sample=2, population=2, generations=last + 1)
    tracemalloc.start()
    try:
        nw.evolve(tmp_path, settings, device=nw.select_device("cpu", 1), on_progress=measure)
    finally:
        tracemalloc.stop()
    assert held[1] - held[0] < (last - warm) * sys.getsizeof(0.0)  # under a float a generation
