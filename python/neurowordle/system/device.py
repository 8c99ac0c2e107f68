"""Choosing where the work runs."""

import math
import os
import subprocess
from dataclasses import dataclass
from typing import Literal, get_args

from neurowordle import _native
from neurowordle.system import control_groups
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError, require_choice, warn

DeviceChoice = Literal["auto", "cpu", "cuda"]

SIMD_VARIABLE = "NEUROWORDLE_SIMD"
MOST_THREADS = 1024
ADDING_CUDA = (
    ". Install it again on this machine, with NEUROWORDLE_CUDA=ON set. That takes a T4, an RTX 20 "
    "or newer, and either driver 580 or later or the nvcc of a CUDA 12 toolkit on the PATH"
)


@dataclass(frozen=True)
class Device:
    """What `select_device` chose."""

    kind: Literal["cpu", "cuda"]
    name: str
    """The GPU's name, or the CPU's SIMD level."""
    threads: int = 1

    def __str__(self) -> str:
        if self.kind == "cuda":
            return f"cuda ({self.name})"
        return f"cpu ({self.name}, {self.threads} thread{'s' * (self.threads > 1)})"


@checked
def select_device(choice: DeviceChoice = "auto", threads: int | None = None) -> Device:
    """`auto` takes the GPU if it can.

    Unless `threads` says otherwise, the CPU uses every core that a container's quota allows.
    """
    require_choice("the device", choice, get_args(DeviceChoice))
    if threads is not None and not 1 <= threads <= MOST_THREADS:
        raise InputError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
    if choice != "cpu":
        gpu = _native.cuda_status()
        if not gpu.problem:
            return Device("cuda", gpu.name)
        problem = gpu.problem + (ADDING_CUDA if "without CUDA" in gpu.problem else "")
        if choice == "cuda":
            raise InputError(f"the device is cuda, but no GPU can be used: {problem}")
        if _driver_lists_gpu():
            warn(f"this machine has an NVIDIA GPU, but it is not used: {problem}")
    return Device("cpu", _simd_level(), threads or _usable_cores())


def as_device(device: Device | DeviceChoice) -> Device:
    return device if isinstance(device, Device) else select_device(device)


def _simd_level() -> str:
    levels = _native.simd_levels()
    level = os.environ.get(SIMD_VARIABLE) or levels[0]
    require_choice(f"on this processor, {SIMD_VARIABLE}", level, levels)
    return level


def _usable_cores() -> int:
    has_mask = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_mask else os.cpu_count() or 1
    return min([cores, *map(math.ceil, control_groups.cpu_quotas())])


def _driver_lists_gpu() -> bool:
    try:
        listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return False
    # Between an update of the driver and the next restart, it can list nothing.
    return listing.stdout.startswith(b"GPU ") or b"version mismatch" in listing.stdout
