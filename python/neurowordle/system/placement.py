"""How many workers a cluster has room for, and with how many threads."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from neurowordle.system.device import Device
from neurowordle.system.errors import InputError

Machine = Mapping[str, float]
"""Its resources, by Ray's names."""


class Placement(NamedTuple):
    workers: int
    threads: int
    gpus: int
    """Of each worker, like the threads."""


def placement(machines: Sequence[Machine], workers: int | None, device: Device) -> Placement:
    """Each worker gets the device's threads, or as many of them as leave room for all."""
    gpus = int(device.kind == "cuda")

    def room(machine: Machine, threads: int) -> int:
        by_cores = int(machine.get("CPU", 0)) // threads
        return min(by_cores, int(machine.get("GPU", 0))) if gpus else by_cores

    most = [room(machine, threads=1) for machine in machines]
    workers = workers or max(1, sum(most) if gpus else sum(map(bool, most)))
    for threads in range(device.threads, 0, -1):
        if sum(room(machine, threads) for machine in machines) >= workers:
            return Placement(workers, threads, gpus)
    raise InputError(
        f"Ray has room for {sum(most)} workers, not {workers}: "
        f"each takes {'a GPU and ' * gpus}a core"
    )
