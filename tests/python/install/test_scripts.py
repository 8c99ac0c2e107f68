"""When scripts/run builds, and with what, in a checkout whose pip only takes notes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="CUDA needs Linux")

ROOT = Path(__file__).parents[3]
PIP = """case "$*" in
  *--editable*) echo "built $NEUROWORDLE_CUDA $CUDAARCHS" ;;
  *--target*) mkdir -p "$4"; echo "fetched $5" ;;
esac"""


@pytest.fixture
def run(machine, tmp_path):
    checkout = tmp_path / "checkout"
    for folder in ("scripts", "build_support"):
        shutil.copytree(ROOT / folder, checkout / folder)
    for name in ("csrc", "cmake", "CMakeLists.txt", "pyproject.toml"):
        (checkout / name).touch()
    python = f'exec "{sys.executable}" -S "$@"'
    for name, script in {"pip": PIP, "neurowordle": "", "python": python}.items():
        machine.add(name, script, checkout / ".venv" / "bin")

    def run(**variables):
        command, environment = checkout / "scripts" / "run", os.environ | variables
        return subprocess.check_output(command, env=environment, stderr=subprocess.STDOUT).decode()

    return run


def test_without_a_gpu_cuda_is_skipped_until_one_appears(machine, run):
    machine.add_nvcc()
    first = run()
    assert "CUDA is skipped. NEUROWORDLE_CUDA=ON" in first
    assert "built OFF" in first
    assert run() == ""

    machine.add_gpus("8.6")
    second = run()
    assert "built AUTO" in second
    assert "skipped" not in second
    assert "fetched" not in second
    (machine.bin / "nvidia-smi").unlink()
    assert run() == ""


def test_a_choice_builds_again_and_then_stands(machine, run):
    machine.add_nvcc()
    run()
    assert "built ON 90a" in run(NEUROWORDLE_CUDA="ON", CUDAARCHS="90a")
    assert run() == ""
    assert "built OFF" in run(CMAKE_ARGS="-DNEUROWORDLE_CUDA=OFF")


def test_another_gpu_or_nvcc_builds_again_unless_the_architectures_were_named(machine, run):
    machine.add_gpus("8.6")
    run()
    machine.add_nvcc()
    assert "built AUTO" in run()
    machine.add_gpus("7.5", "7.5")
    assert "built AUTO" in run()
    assert run() == ""
    run(CUDAARCHS="all")
    machine.add_gpus("9.0")
    assert run() == ""


def test_a_gpu_with_only_a_driver_gets_nvidias_wheels(machine, run):
    machine.add_gpus("7.5")
    output = run()
    assert "fetched cuda-toolkit[" in output
    assert "built AUTO" in output
