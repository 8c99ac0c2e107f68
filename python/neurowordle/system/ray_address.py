"""Checking `--ray` and `--workers`, without the slow import of Ray itself."""

from importlib.util import find_spec

from neurowordle.system.errors import InputError, missing_extra
from neurowordle.system.memory import free_host_bytes

MOST_WORKERS = 1024
LEAST_WORKER_BYTES = 90 * 10**6  # a process with Ray, before any work


def check_ray_options(ray: str | None, workers: int | None) -> None:
    if workers is not None and (type(workers) is not int or not 1 <= workers <= MOST_WORKERS):
        raise InputError(f"workers must be from 1 to {MOST_WORKERS}, not {workers!r}")
    if ray is None:
        if workers:
            raise InputError("workers run on Ray: also give --ray local, or --ray ADDRESS")
        return
    if not isinstance(ray, str) or not ray.strip():
        raise InputError(f"ray must be local or a cluster's address, not {ray!r}")
    if ":" in ray and not _is_port(ray.rpartition(":")[2]):
        raise InputError(f"the address {ray!r} must end in a port, from 1 to 65535")
    if ray == "local" and (workers or 0) > (most := free_host_bytes() // LEAST_WORKER_BYTES):
        raise InputError(f"this machine has memory for at most {most} workers, not {workers}")
    if find_spec("ray") is None:
        raise InputError(missing_extra("a run with workers", "ray"))


def _is_port(text: str) -> bool:
    return text.isdecimal() and len(text) <= 5 and 0 < int(text) < 2**16
