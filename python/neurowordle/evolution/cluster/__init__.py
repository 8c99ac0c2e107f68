"""Evolution on many GPUs and machines. Only `session`, `actors` and `own_code` know of Ray."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec

from neurowordle.evolution.cluster.driver import Driver
from neurowordle.evolution.cluster.worker import Job
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.runs.initialisation import Start
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError, missing_extra
from neurowordle.system.memory import free_host_bytes

MOST_WORKERS = 1024
LEAST_WORKER_BYTES = 90 * 10**6  # a process with Ray, before any genome


@dataclass(frozen=True)
class Cluster:
    """Where a run's workers are to be found, and how many it wants."""

    address: str
    workers: int | None

    @classmethod
    def of(cls, ray: str | None, workers: int | None) -> "Cluster | None":
        """None for a run in one process."""
        if workers is not None and (type(workers) is not int or not 1 <= workers <= MOST_WORKERS):
            raise InputError(f"workers must be from 1 to {MOST_WORKERS}, not {workers!r}")
        if ray is None:
            if workers:
                raise InputError("workers run on Ray: also give --ray local, or --ray ADDRESS")
            return None
        if not isinstance(ray, str) or not ray.strip():
            raise InputError(f"ray must be local or a cluster's address, not {ray!r}")
        if ":" in ray and not _is_port(ray.rpartition(":")[2]):
            raise InputError(f"the address {ray!r} must end in a port, from 1 to 65535")
        if ray == "local" and (workers or 0) > (most := free_host_bytes() // LEAST_WORKER_BYTES):
            raise InputError(f"this machine has memory for at most {most} workers, not {workers}")
        if find_spec("ray") is None:
            raise InputError(missing_extra("a run with workers", "ray"))
        return cls(ray, workers)

    @contextmanager
    def trainer(self, settings: ResolvedSettings, start: Start, device: Device) -> Iterator[Driver]:
        """Its workers are ready at the start of the block, and gone after it."""
        from neurowordle.evolution.cluster import (  # Ray is optional, and slow to import
            actors,
            session,
        )

        task, ancestor, parents = start
        # First, so that bad settings are refused before any wait for the cluster.
        driver = Driver(settings, task, ancestor, device, parents=parents)
        with (
            session.connected(self.address, self.workers, device),
            actors.hired(Job(settings, task, ancestor, device), self.workers) as links,
        ):
            driver.links = links
            yield driver


def _is_port(text: str) -> bool:
    return text.isdecimal() and len(text) <= 5 and 0 < int(text) < 2**16
