"""Choosing where the work runs."""

import os
import subprocess
from dataclasses import dataclass
from typing import Literal, get_args

from neurowordle import _native
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError, require_choice, warn

DeviceChoice = Literal["auto", "cpu", "cuda"]

SIMD_VARIABLE = "NEUROWORDLE_SIMD"
MOST_THREADS = 1024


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
    """`auto` takes the GPU if it can. The CPU uses every core unless `threads` says otherwise."""
    require_choice("the device", choice, get_args(DeviceChoice))
    if threads is not None and not 1 <= threads <= MOST_THREADS:
        raise InputError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
    if choice != "cpu":
        gpu = _native.cuda_status()
        if not gpu.problem:
            return Device("cuda", gpu.name)
        if choice == "cuda":
            raise InputError(f"the device is cuda, but no GPU can be used: {gpu.problem}")
        if _driver_lists_gpu():
            warn(f"this machine has an NVIDIA GPU, but it is not used: {gpu.problem}")
    return Device("cpu", _simd_level(), threads or _usable_cores())


def as_device(device: Device | DeviceChoice) -> Device:
    return device if isinstance(device, Device) else select_device(device)


def _simd_level() -> str:
    levels = _native.simd_levels()
    level = os.environ.get(SIMD_VARIABLE) or levels[0]
    require_choice(f"on this processor, {SIMD_VARIABLE}", level, levels)
    return level


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _driver_lists_gpu() -> bool:
    try:
        listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return listing.stdout.startswith(b"GPU ")
