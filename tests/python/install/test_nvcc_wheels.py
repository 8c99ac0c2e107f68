"""NVIDIA's compiler is a build requirement only where it is needed, in the driver's version."""

import os
import sys

import pytest

import nvcc_wheels
from nvcc_wheels import TOOLKIT, requirements

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="CUDA needs Linux")


@pytest.mark.parametrize(
    ("header", "versions"),
    [
        ("CUDA Version: 13.0", ">=13,<13.1"),
        ("CUDA UMD Version: 13.3", ">=13,<13.4"),
        ("CUDA UMD Version: 14.1", ">=13,<14"),
        ("CUDA Version: N/A", ">=13,<13.1"),
    ],
)
def test_a_gpu_with_only_a_driver_gets_the_drivers_version(machine, header, versions):
    machine.add_gpus("7.5", header=header)
    assert requirements({}) == [TOOLKIT + versions]


def test_nothing_is_needed_without_a_gpu_that_the_code_supports(machine):
    assert requirements({}) == []
    machine.add("nvidia-smi", "echo 'NVML library version: 580.95'; exit 18")
    assert requirements({}) == []
    machine.add_gpus("6.0", "7.0")
    assert requirements({}) == []


def test_the_machines_own_nvcc_comes_first(machine, monkeypatch, tmp_path):
    machine.add_gpus("9.0")
    assert requirements({"cmake.define.CMAKE_CUDA_COMPILER": "/opt/nvcc"}) == []
    machine.add("nvcc", "", tmp_path / "toolkit" / "bin")
    for name, value in [("CUDACXX", "/opt/nvcc"), ("CUDA_HOME", str(tmp_path / "toolkit"))]:
        with monkeypatch.context() as patch:
            patch.setenv(name, value)
            assert requirements({}) == []
    machine.add_nvcc()
    assert requirements({}) == []
    monkeypatch.setenv("NEUROWORDLE_CUDA", "WHEELS")
    assert requirements({}) == [f"{TOOLKIT}>=13,<13.1"]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("NEUROWORDLE_CUDA", "{}"),
        ("CMAKE_ARGS", "-DA=1 -DNEUROWORDLE_CUDA:STRING={} -DB=2"),
        ("SKBUILD_CMAKE_DEFINE", "NEUROWORDLE_CUDA={};B=2"),
        ("cmake.define.NEUROWORDLE_CUDA", "{}"),
        ("cmake.args", "-DNEUROWORDLE_CUDA={};-DB=2"),
    ],
)
def test_every_way_of_choosing_is_heard(machine, monkeypatch, name, form):
    def needed(mode):
        if name.startswith("cmake."):
            return requirements({name: form.format(mode)})
        monkeypatch.setenv(name, form.format(mode))
        return requirements({})

    assert needed("ON")
    machine.add_gpus("9.0")
    assert not needed("off")
    assert not needed("cpu")  # which CMake will refuse


def test_a_driver_too_old_for_the_wheels_is_explained(machine, monkeypatch, capsys, tmp_path):
    machine.add_gpus("7.5", header="CUDA Version: 12.4")
    assert requirements({}) == []
    assert "supports CUDA 12.4" in capsys.readouterr().err
    monkeypatch.setenv("NEUROWORDLE_CUDA", "ON")
    with pytest.raises(SystemExit, match=r"CUDA 12\.4.*Update the driver.*NEUROWORDLE_CUDA=OFF"):
        requirements({})
    machine.add("nvcc", "", tmp_path / "usual" / "bin")
    assert requirements({}) == []


@pytest.mark.parametrize("kind", ["wheel", "editable"])
def test_the_back_end_asks_for_nvcc_and_hands_it_to_cmake(machine, monkeypatch, tmp_path, kind):
    pytest.importorskip("scikit_build_core")
    import backend

    machine.add_gpus("7.5")
    monkeypatch.setenv("CUDACXX", "")  # so that it is put back
    monkeypatch.setattr(backend.build, f"get_requires_for_build_{kind}", lambda _: ["cmake"])
    monkeypatch.setattr(backend.build, f"build_{kind}", lambda *_: os.environ["CUDACXX"])
    assert getattr(backend, f"get_requires_for_build_{kind}")() == ["cmake", *requirements({})]

    build = getattr(backend, f"build_{kind}")
    with monkeypatch.context() as patch:
        patch.setattr(nvcc_wheels, "installed_nvcc", lambda: None)
        with pytest.raises(SystemExit, match=r"pip install 'cuda-toolkit.*NEUROWORDLE_CUDA=OFF"):
            build("dist")

    nvcc = machine.add("nvcc", "", tmp_path / "nvidia" / "cu13" / "bin")
    (record := tmp_path / "nvidia_cuda_nvcc-13.0.88.dist-info" / "RECORD").parent.mkdir()
    record.write_text("nvidia/cu13/bin/nvcc.profile,,\nnvidia/cu13/bin/nvcc,,\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert build("dist") == str(nvcc)
