"""Refusing a population that can't fit, before anything is allocated."""

import os
import re
import resource
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from neurowordle import _native
from neurowordle.system import control_groups
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError

MOST_SLOTS = 2**31 - 1
SPARE = 2**27  # bytes left for everything else
SUGGESTED_SHARE = 0.95  # so that a suggested size still fits when free memory has moved a little

# In cgroups v2 and v1: the file of the limit, and the key of what is in use.
_GROUP_FILES = [("memory.max", "anon"), ("memory.limit_in_bytes", "total_rss")]


class NoRoomError(InputError):
    """The work needs more memory than is free."""


@dataclass(frozen=True)
class Footprint:
    """What a piece of work keeps in memory."""

    slots: int
    action_count: int
    shares_tail: bool
    games: int = 1
    """The most that a genome plays in one evaluation."""
    copies_on_host: int = 0
    """Genomes that Python holds at one time."""

    def bytes_on(self, device: Device) -> dict[str, int]:
        tail = 0 if self.shares_tail else self.action_count * _native.TAIL_SIZE
        genome = 2 * (_native.NETWORK_SIZE + tail)
        stored, copies = self.slots * genome, self.copies_on_host * genome
        if device.kind == "cpu":
            workspace = _native.cpu_workspace_bytes(self.action_count, self.games)
            return {"host": stored + copies + min(device.threads, self.slots) * workspace}
        workspace = _native.cuda_workspace_bytes(
            min(self.slots, MOST_SLOTS), self.games, self.action_count, self.shares_tail
        )
        return {"GPU": stored + workspace, "host": copies}


def require_room(
    size: int, footprint: Callable[[int], Footprint], device: Device, smaller: range | None = None
) -> None:
    """Raises NoRoomError unless `footprint(size)` fits. It suggests one of the `smaller` sizes."""
    free = {"host": free_host_bytes()}
    if device.kind == "cuda":
        free["GPU"] = _native.cuda_free_bytes()

    def shortage(size: int, share: float = 1.0) -> str:
        for place, needed in footprint(size).bytes_on(device).items():
            if needed + SPARE > share * free[place]:
                return (
                    f"a population of {size:,} needs {(needed + SPARE) / 1e9:,.1f} GB of {place} "
                    f"memory, and {free[place] / 1e9:,.1f} GB is free"
                )
        return ""

    if problem := shortage(size):
        sizes = (range(1, size) if smaller is None else smaller)[:MOST_SLOTS]
        fitting = bisect_left(sizes, True, key=lambda n: bool(shortage(n, SUGGESTED_SHARE)))
        raise NoRoomError(f"{problem}; {sizes[fitting - 1] if fitting else 'none'} would fit")


def free_host_bytes() -> int:
    """The least of what the machine, its control groups and `ulimit -v` leave to this process."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    with suppress(OSError, ValueError):
        limits.append(1024 * _number_in("/proc/meminfo", "MemAvailable:"))
    limits.extend(_left_by_control_groups())
    address_space, _ = resource.getrlimit(resource.RLIMIT_AS)
    if address_space != resource.RLIM_INFINITY:
        with suppress(OSError, ValueError):
            limits.append(address_space - 1024 * _number_in("/proc/self/status", "VmSize:"))
    return min(limits)


def _left_by_control_groups() -> Iterator[int]:
    for folder in control_groups.folders("memory"):
        for limit_file, used_key in _GROUP_FILES:
            with suppress(OSError, ValueError):  # not mounted here, or no limit
                limit = int((folder / limit_file).read_text())
                yield limit - _number_in(folder / "memory.stat", used_key)


def _number_in(path: str | Path, key: str) -> int:
    found = re.search(rf"^{key}\s+(\d+)", Path(path).read_text(), re.MULTILINE)
    return int(found[1] if found else "")
