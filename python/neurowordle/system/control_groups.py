"""The limits that containers and job schedulers put on this process, in cgroups v1 or v2."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

GROUPS = Path("/sys/fs/cgroup")
OWN_GROUPS = Path("/proc/self/cgroup")

# The files that hold a quota and its period, in v2 and in v1.
_QUOTA_FILES = [("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us")]


def folders(controller: str) -> Iterator[Path]:
    """Those of our group and of each one above it, since a limit on any of them holds."""
    try:
        lines = OWN_GROUPS.read_text().splitlines()
    except OSError:  # not Linux
        return
    for line in lines:
        _, controllers, group = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        root = GROUPS / controller if controllers else GROUPS  # v2 names no controller
        for ancestor in (Path(group), *Path(group).parents):
            yield root / ancestor.relative_to("/")


def cpu_quotas() -> Iterator[float]:
    """In cores. `docker --cpus` sets one, and the affinity mask does not show it."""
    for folder in folders("cpu"):
        for names in _QUOTA_FILES:
            with suppress(OSError, ValueError):  # not mounted here, or "max"
                text = " ".join((folder / name).read_text() for name in names)
                quota, period = map(int, text.split())
                if quota > 0:  # v1 has -1 for no limit
                    yield quota / period
