"""Evolution on many GPUs and machines. Only `actors` and `own_code` know of Ray."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from neurowordle.evolution.cluster.driver import Driver
from neurowordle.evolution.cluster.worker import Job
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.runs.initialisation import Start
from neurowordle.system.device import Device
from neurowordle.system.ray_address import check_ray_options


@dataclass(frozen=True)
class Cluster:
    """Where a run's workers are to be found, and how many it wants."""

    address: str
    workers: int | None

    @classmethod
    def of(cls, ray: str | None, workers: int | None) -> "Cluster | None":
        """None for a run in one process."""
        check_ray_options(ray, workers)
        return None if ray is None else cls(ray, workers)

    @contextmanager
    def trainer(self, settings: ResolvedSettings, start: Start, device: Device) -> Iterator[Driver]:
        """Its workers are ready at the start of the block, and gone after it."""
        # Ray is optional, and slow to import.
        from neurowordle.evolution.cluster import actors
        from neurowordle.system import ray_session

        task, ancestor, parents = start
        # First, so that bad settings are refused before any wait for the cluster.
        driver = Driver(settings, task, ancestor, device, parents=parents)
        with (
            ray_session.connected(self.address, self.workers, device),
            actors.hired(Job(settings, task, ancestor, device), self.workers) as links,
        ):
            driver.links = links
            yield driver
