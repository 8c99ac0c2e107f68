import os
import shutil

import pytest

BUILD_VARIABLES = ("CUDA", "CMAKE_", "SKBUILD_", "NEUROWORDLE_")
TOOLS = ["bash", "cat", "cmake", "dirname", "find", "mkdir", "rm", "sort"]


class Machine:
    """A PATH with a few real tools, and whatever stand-ins a test adds."""

    def __init__(self, folder):
        self.bin = folder

    def add(self, name, script, folder=None):
        path = (folder or self.bin) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    def add_gpus(self, *capabilities, header="CUDA Version: 13.0"):
        self.add(
            "nvidia-smi",
            f"""case "$1" in
              --query-gpu=compute_cap*) printf '%s\\n' {" ".join(capabilities)} ;;
              *) echo '| NVIDIA-SMI 580.95.05    {header}     |' ;;
            esac""",
        )

    def add_nvcc(self, version="13.0", codes=(75, 80, 86, 89, 90, 100, 120), compiling="true"):
        return self.add(
            "nvcc",
            f"""case "$1" in
              --version) echo 'Cuda compilation tools, release {version}, V{version}.88' ;;
              --list-gpu-code) printf 'sm_%s\\n' {" ".join(map(str, codes))} ;;
              *) {compiling} ;;
            esac""",
        )


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """It has no GPU and no nvcc until they are added."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for tool in TOOLS:
        if path := shutil.which(tool):
            (folder / tool).symlink_to(path)
    monkeypatch.setenv("PATH", str(folder))
    for name in list(os.environ):
        if name.startswith(BUILD_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setattr("nvcc_wheels.USUAL_TOOLKIT", str(tmp_path / "usual"))
    return Machine(folder)
