"""Decides whether a build takes its CUDA compiler from NVIDIA's PyPI wheels, and which version."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

ConfigSettings = Mapping[str, str | list[str]]

OLDEST_GPU = (7, 5)
CUDA_MAJOR = 13  # the wheels of CUDA 12 hold the assembler, but no nvcc
# Each part is named, since early releases of cuda-toolkit leave nvcc's own needs unpinned.
TOOLKIT = "cuda-toolkit[cccl,crt,cudart,nvcc,nvvm]"
MODES_WITH_CUDA = {"AUTO", "WHEELS", "ON", "1", "YES", "Y", "TRUE"}
USUAL_TOOLKIT = "/usr/local/cuda"
WITHOUT_CUDA = "To build for the CPU alone, set NEUROWORDLE_CUDA=OFF."


def requirements(settings: ConfigSettings) -> list[str]:
    """What pip must install for the build. Mostly nothing."""
    mode = _cmake_option("NEUROWORDLE_CUDA", settings) or os.environ.get("NEUROWORDLE_CUDA")
    mode = (mode or "AUTO").upper()
    if mode not in MODES_WITH_CUDA or sys.platform != "linux":  # CMake refuses a mistyped one
        return []
    if mode != "WHEELS" and _has_own_nvcc(settings):
        return []
    if mode == "AUTO" and not _has_gpu():
        return []

    # With no driver to match, the oldest release runs on the most drivers.
    major, minor = _drivers_cuda_version() or (CUDA_MAJOR, 0)
    if major >= CUDA_MAJOR:
        too_new = f"{major}.{minor + 1}" if major == CUDA_MAJOR else CUDA_MAJOR + 1
        return [f"{TOOLKIT}>={CUDA_MAJOR},<{too_new}"]
    if mode != "WHEELS" and _holds_nvcc(USUAL_TOOLKIT):  # CMake's last resort
        return []
    problem = (
        f"There is no nvcc for this GPU: its driver supports CUDA {major}.{minor}, and NVIDIA's "
        f"wheels have one only from CUDA {CUDA_MAJOR}. Update the driver to 580 or later, or put "
        "the nvcc of a CUDA 12 toolkit on the PATH."
    )
    if mode != "AUTO":
        sys.exit(f"{problem} {WITHOUT_CUDA}")
    print(f"{problem} Building for the CPU alone.", file=sys.stderr)
    return []


def installed_nvcc() -> Path | None:
    try:
        files = metadata.files("nvidia-cuda-nvcc") or []
    except metadata.PackageNotFoundError:
        return None
    return next((Path(file.locate()) for file in files if file.match("bin/nvcc")), None)


def _cmake_option(name: str, settings: ConfigSettings) -> str | None:
    """Its value, by any of scikit-build-core's ways to pass one to CMake. The last one wins."""
    texts = [os.environ.get("SKBUILD_CMAKE_DEFINE", "")]
    texts += [f"{key}={value}" for key, value in settings.items()]
    texts += [os.environ.get(variable, "") for variable in ("SKBUILD_CMAKE_ARGS", "CMAKE_ARGS")]
    values = re.findall(rf"{name}(?::\w+)?=[\"']?([^\s;\"']+)", " ".join(texts))
    return values[-1] if values else None


def _has_own_nvcc(settings: ConfigSettings) -> bool:
    """Looks where cmake/nvcc.cmake does."""
    if _cmake_option("CMAKE_CUDA_COMPILER", settings) or os.environ.get("CUDACXX"):
        return True
    toolkits = map(os.environ.get, ("CUDA_HOME", "CUDA_PATH"))
    return bool(shutil.which("nvcc")) or any(map(_holds_nvcc, toolkits))


def _holds_nvcc(toolkit: str | None) -> bool:
    return bool(toolkit and shutil.which(f"{toolkit}/bin/nvcc"))


def _has_gpu() -> bool:
    listing = _nvidia_smi("--query-gpu=compute_cap", "--format=csv,noheader")
    capabilities = re.findall(r"(\d+)\.(\d+)", listing)
    return any((int(major), int(minor)) >= OLDEST_GPU for major, minor in capabilities)


def _drivers_cuda_version() -> tuple[int, int] | None:
    found = re.search(r"CUDA (?:UMD )?Version *: *(\d+)\.(\d+)", _nvidia_smi())  # UMD: since 610
    return (int(found[1]), int(found[2])) if found else None


def _nvidia_smi(*arguments: str) -> str:
    try:
        return subprocess.check_output(["nvidia-smi", *arguments], text=True, timeout=30)
    except (OSError, subprocess.SubprocessError):
        return ""


if __name__ == "__main__":  # for scripts/environment.sh, which installs the build's tools itself
    print(*requirements({}))
