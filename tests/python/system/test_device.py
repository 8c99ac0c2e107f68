import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import neurowordle as nw
from neurowordle import _native
from neurowordle.system import memory


@pytest.fixture
def cpu_only_build(monkeypatch, tmp_path):
    status = SimpleNamespace(name="", problem="neurowordle was built without CUDA")
    monkeypatch.setattr(_native, "cuda_status", lambda: status)
    monkeypatch.setenv("PATH", str(tmp_path))


def test_auto_falls_back_to_the_cpu_and_cuda_does_not(cpu_only_build):
    assert nw.select_device("auto", threads=3) == nw.Device("cpu", _native.simd_levels()[0], 3)
    with pytest.raises(nw.InputError, match=r"no GPU can be used.*built without CUDA"):
        nw.select_device("cuda")


def test_auto_warns_of_a_gpu_that_the_build_cannot_use(cpu_only_build, tmp_path):
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GPU 0: NVIDIA GeForce RTX 5050'\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    with pytest.warns(nw.InputWarning, match=r"has an NVIDIA GPU.*built without CUDA"):
        assert nw.select_device().kind == "cpu"


@pytest.mark.gpu
def test_auto_takes_the_gpu():
    assert nw.select_device().kind == "cuda"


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
    monkeypatch.setattr(memory, "GROUPS", tmp_path)
    monkeypatch.setattr(memory, "OWN_GROUPS", tmp_path / "own")
    assert memory.free_host_bytes() == 4000
