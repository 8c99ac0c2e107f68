import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import neurowordle as nw
from neurowordle import _native
from neurowordle.system import control_groups, memory


@pytest.fixture
def cpu_only_build(monkeypatch, tmp_path):
    status = SimpleNamespace(name="", problem="neurowordle was built without CUDA")
    monkeypatch.setattr(_native, "cuda_status", lambda: status)
    monkeypatch.setenv("PATH", str(tmp_path))


def test_auto_falls_back_to_the_cpu_and_cuda_does_not(cpu_only_build):
    assert nw.select_device("auto", threads=3) == nw.Device("cpu", _native.simd_levels()[0], 3)
    with pytest.raises(nw.InputError, match=r"no GPU can be used.*built without CUDA"):
        nw.select_device("cuda")


@pytest.mark.parametrize(
    "listing",
    [
        "GPU 0: NVIDIA GeForce RTX 5050",
        "Failed to initialize NVML: Driver/library version mismatch",
    ],
)
def test_auto_warns_of_a_gpu_that_the_build_cannot_use(cpu_only_build, tmp_path, listing):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho '{listing}'\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    with pytest.warns(
        nw.InputWarning, match=r"has an NVIDIA GPU.*without CUDA.*NEUROWORDLE_CUDA=ON"
    ):
        assert nw.select_device().kind == "cpu"


@pytest.mark.gpu
def test_auto_takes_the_gpu():
    assert nw.select_device().kind == "cuda"


@pytest.mark.gpu
def test_a_hidden_gpu_is_explained(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    script = "from neurowordle import _native; print(_native.cuda_status().problem)"
    assert b"CUDA_VISIBLE_DEVICES" in subprocess.check_output([sys.executable, "-c", script])


@pytest.mark.parametrize(
    ("entry", "files", "threads"),
    [
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 16),
        ("0::/", {"cpu.max": "6400000 100000"}, 16),
        ("0::/", {"cpu.max": ""}, 16),
        ("0::/job/step", {"job/cpu.max": "400000 100000", "job/step/cpu.max": "max 100000"}, 4),
        ("0::/not/mounted", {"cpu.max": "400000 100000"}, 4),
        (
            "3:cpu,cpuacct:/",
            {"cpu/cpu.cfs_quota_us": "150000", "cpu/cpu.cfs_period_us": "50000"},
            3,
        ),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "50000"}, 16),
        (None, {}, 16),
    ],
)
def test_the_default_threads_respect_a_cpu_quota(monkeypatch, tmp_path, entry, files, threads):
    for name, text in (files | ({"own": entry} if entry else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(control_groups, "GROUPS", tmp_path)
    monkeypatch.setattr(control_groups, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(16), raising=False)
    assert nw.select_device("cpu").threads == threads
    assert nw.select_device("cpu", threads=8).threads == 8


def test_the_simd_level_can_be_overridden(monkeypatch):
    monkeypatch.setenv("NEUROWORDLE_SIMD", "portable")
    assert nw.select_device("cpu").name == "portable"
    monkeypatch.setenv("NEUROWORDLE_SIMD", "mmx")
    with pytest.raises(nw.InputError, match="NEUROWORDLE_SIMD must be one of"):
        nw.select_device("cpu")


def test_a_population_too_large_is_refused_with_a_size_that_fits(device, monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "free_host_bytes", lambda: 180 * 10**6)
    monkeypatch.setattr(_native, "cuda_free_bytes", lambda: 180 * 10**6)

    def evolve(population):
        settings = nw.Settings(population=population, sample=20, generations=1)
        return nw.evolve(tmp_path / "run", settings, device=device)

    with pytest.raises(nw.InputError, match=r"needs .* GB .*would fit") as refusal:
        evolve(10**12)
    assert not (tmp_path / "run").exists()
    size = int(re.search(r"(\d+) would fit", str(refusal.value))[1])
    with pytest.raises(nw.InputError, match="would fit"):
        evolve(2 * size)
    assert evolve(size).games == 20


@pytest.mark.gpu
def test_the_gpu_is_usable_after_an_error(monkeypatch, evolved, answers):
    population = nw.Population(1, answers, evolved.actions, device="cuda")
    population.write([0], evolved.genome[None])
    before = nw.graded_fitness(population.evaluate(shaping=True)).tolist()
    monkeypatch.setattr(_native, "cuda_free_bytes", lambda: 10**15)
    with pytest.raises(MemoryError, match="the GPU is out of memory"):
        nw.Population(10**7, answers, answers, device="cuda")
    with pytest.raises(nw.InputError, match="not on the population's GPU"):
        population._native.write_from_gpu(np.zeros(1, int), evolved.genome.ctypes.data, False)
    assert nw.graded_fitness(population.evaluate(shaping=True)).tolist() == before


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_address_space_limit_counts():
    script = (
        "import resource; from neurowordle.system.memory import free_host_bytes;"
        "resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)); print(free_host_bytes())"
    )
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 2**30


@pytest.mark.parametrize(
    ("entry", "folder", "limit_file", "used_key"),
    [
        ("0::", "", "memory.max", "anon"),
        ("4:memory:", "memory", "memory.limit_in_bytes", "total_rss"),
    ],
)
def test_a_limit_on_an_enclosing_group_counts(
    monkeypatch, tmp_path, entry, folder, limit_file, used_key
):
    job = tmp_path / folder / "job"
    (job / "step").mkdir(parents=True)
    (job / "step" / limit_file).write_text("max\n")
    (job / limit_file).write_text("5000\n")
    (job / "memory.stat").write_text(f"file 900\n{used_key} 1000\n")
    (tmp_path / "own").write_text(f"5:cpu:/other\n{entry}/job/step\n")
    monkeypatch.setattr(control_groups, "GROUPS", tmp_path)
    monkeypatch.setattr(control_groups, "OWN_GROUPS", tmp_path / "own")
    assert memory.free_host_bytes() == 4000
