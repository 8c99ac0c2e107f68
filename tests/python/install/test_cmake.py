"""What cmake/cuda.cmake makes of a machine's GPUs and its nvcc."""

import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="needs CMake")

CUDA_CMAKE = Path(__file__).parents[3] / "cmake" / "cuda.cmake"
# In CMake's script mode, with stand-ins for the two commands that need a project.
SCRIPT = f"""
cmake_minimum_required(VERSION 3.25)
function(enable_language)
endfunction()
function(add_compile_options)
endfunction()
include("{CUDA_CMAKE}")
if(NEUROWORDLE_HAS_CUDA)
  file(WRITE chosen "${{CMAKE_CUDA_ARCHITECTURES}}")
endif()
"""
UP_TO_HOPPER = "75-real;80-real;86-real;89-real;90a-real;90-virtual"
EVERY = f"{UP_TO_HOPPER};100-real;120-real;120-virtual"
OLD_NVCC = {"version": "12.4", "codes": (50, 75, 80, 86, 89, 90)}


@pytest.fixture
def configure(machine, tmp_path):
    def run(mode="AUTO", *options):
        """The exit status, the architectures if CUDA is built, and the warnings and errors."""
        (tmp_path / "script.cmake").write_text(SCRIPT)
        options = (f"-DNEUROWORDLE_USUAL_TOOLKIT={tmp_path / 'usual'}", *options)
        command = ["cmake", f"-DNEUROWORDLE_CUDA={mode}", *options, "-P", "script.cmake"]
        ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        chosen = tmp_path / "chosen"
        architectures = chosen.read_text() if chosen.exists() else None
        return ended.returncode, architectures, " ".join(ended.stderr.split())

    return run


@pytest.mark.parametrize(
    ("gpus", "nvcc", "architectures"),
    [
        ([], {}, EVERY),
        ([], OLD_NVCC, UP_TO_HOPPER),
        (["7.5"], {}, "75-real;75-virtual"),
        (["9.0", "9.0"], {}, "90a-real;90-virtual"),
        (["12.0", "6.1", "8.6"], {}, "86-real;120-real;120-virtual"),
        (["12.0"], OLD_NVCC, "90-virtual"),
    ],
)
def test_the_gpus_in_sight_are_compiled_for(machine, configure, gpus, nvcc, architectures):
    if gpus:
        machine.add_gpus(*gpus)
    machine.add_nvcc(**nvcc)
    assert configure() == (0, architectures, "")


def test_architectures_can_be_asked_for(machine, configure, monkeypatch):
    machine.add_gpus("9.0")
    machine.add_nvcc()
    monkeypatch.setenv("CUDAARCHS", "all")
    assert configure()[1] == EVERY
    monkeypatch.setenv("CUDAARCHS", "75-virtual;86")
    assert configure()[1] == "75-virtual;86"
    assert configure("ON", "-DCMAKE_CUDA_ARCHITECTURES=80")[1] == "80"


@pytest.mark.parametrize(
    ("nvcc", "cause"),
    [
        ({"compiling": "echo 'error: unsupported GNU version' >&2; exit 1"}, "unsupported GNU"),
        ({"version": "11.5"}, "is version 11.5"),
    ],
)
def test_an_nvcc_that_fails_stops_the_build(machine, configure, nvcc, cause):
    machine.add_nvcc(**nvcc)
    status, architectures, error = configure()
    assert (status, architectures) == (1, None)
    assert cause in error
    assert "NEUROWORDLE_CUDA=OFF" in error
    assert configure("OFF") == (0, None, "")


def test_a_missing_nvcc_is_passed_over_in_silence_only_without_a_gpu(machine, configure):
    assert configure() == (0, None, "")
    machine.add_gpus("7.5")
    status, _, warning = configure()
    assert status == 0
    assert "has a GPU, but no nvcc" in warning
    status, _, error = configure("ON")
    assert status == 1
    assert "there is no nvcc" in error


def test_a_gpu_that_is_too_old_gets_a_cpu_build_and_a_warning(machine, configure):
    machine.add_gpus("6.0")
    machine.add_nvcc()
    status, architectures, warning = configure()
    assert (status, architectures) == (0, None)
    assert "compute capability 6.0" in warning
    assert configure("ON")[1] == EVERY


def test_an_nvcc_that_is_too_new_for_the_driver_stops_the_build(machine, configure, monkeypatch):
    machine.add_gpus("7.5", header="CUDA Version: 12.4")
    machine.add_nvcc("13.0")
    status, _, error = configure()
    assert status == 1
    assert "from CUDA 13, but the driver supports only CUDA 12" in error
    monkeypatch.setenv("CUDAARCHS", "all")
    assert configure() == (0, EVERY, "")


def test_a_toolkit_that_is_not_on_the_path_is_found(machine, configure, monkeypatch, tmp_path):
    (tmp_path / "usual" / "bin").mkdir(parents=True)
    machine.add_nvcc().rename(tmp_path / "usual" / "bin" / "nvcc")
    assert configure() == (0, None, "")
    with monkeypatch.context() as patch:
        patch.setenv("CUDA_HOME", str(tmp_path / "usual"))
        assert configure()[1] == EVERY
    machine.add_gpus("7.5")
    assert configure()[1] == "75-real;75-virtual"


def test_mistakes_are_named(machine, configure, monkeypatch):
    machine.add_nvcc()
    assert "CMake itself fetches nothing" in configure("WHEELS")[2]
    assert "must be AUTO, ON, OFF or WHEELS, not 'cpu'" in configure("cpu")[2]
    monkeypatch.setenv("CUDACXX", "/nowhere/nvcc")
    assert "CUDACXX is /nowhere/nvcc, but there is no such program" in configure()[2]
