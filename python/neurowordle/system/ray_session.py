"""Starting a private instance of Ray, or joining a cluster, with no look-ups of other hosts."""

import logging
import secrets
import site
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ray
from ray._private import ray_constants
from ray._private import worker as ray_worker
from ray._private.authentication_test_utils import reset_auth_token_state
from ray.exceptions import RayError, RayTaskError

from neurowordle.system.device import Device, select_device
from neurowordle.system.errors import InputError
from neurowordle.system.placement import Machine
from neurowordle.system.process import (
    assigned,
    environment,
    own_sigterm,
)
from neurowordle.system.signals import deferred_signals, unwinding_on_signals

SECONDS_TO_ANSWER = 20.0
SECONDS_TO_START = 120.0

# Otherwise Ray finds the machine's outside address by way of a public host, and listens there. The
# name misleads: it acts on Linux too. A driver that joins a cluster still takes its node's address.
NO_LOOK_UPS = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}

_TRY_TO_JOIN = """
import sys, ray
try:
    ray.init(sys.argv[1], logging_level="CRITICAL", log_to_driver=False)
except Exception as error:
    print(str(error) or repr(error))
    sys.exit(1)
"""


@contextmanager
def connected(address: str, workers: int | None, device: Device) -> Iterator[None]:
    if ray.is_initialized():
        if address != "auto":
            raise InputError("this process is connected to Ray already; to use that, give auto")
        yield
        return
    with (
        unwinding_on_signals(),
        environment(**NO_LOOK_UPS),
        assigned(ray_constants, "ENABLE_RAY_CLUSTER", False),  # read when Ray was imported
        assigned(ray_worker, "_worker_logs_enabled", False),  # they go to standard output
        _private_instance(workers, device) if address == "local" else _joined(address),
    ):
        yield


def machines() -> list[Machine]:
    nodes = ray.nodes()  # type: ignore[no-untyped-call]
    return [node["Resources"] for node in nodes if node["Alive"]]


def await_start(replies: list[Any]) -> None:
    """Waits for each worker's reply to its first call."""
    done, late = ray.wait(replies, num_returns=len(replies), timeout=SECONDS_TO_START)
    try:
        ray.get(done)
    except RayTaskError as error:
        raise error.cause from error
    except RayError as error:
        raise InputError(
            f"a worker could not start; is neurowordle on every machine? {reason_of(error)}"
        ) from error
    if late:
        raise InputError(
            f"only {len(done)} of {len(replies)} workers started in {SECONDS_TO_START:.0f} "
            "seconds; are other jobs using the cluster?"
        )


def reason_of(error: RayError) -> str:
    return f"Ray says: {str(error).strip().splitlines()[-1]}"


@contextmanager
def _private_instance(workers: int | None, device: Device) -> Iterator[None]:
    """Its token and its files are its own, and end with it."""
    with (
        TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as folder,
        environment(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32)),
    ):
        # Without this file in HOME, Ray asks cloud metadata services, even with statistics off.
        Path(folder, "ray_bootstrap_config.yaml").write_text("{}")
        try:
            with environment(HOME=folder, PYTHONUSERBASE=site.getuserbase()):
                _init(
                    "local",
                    num_cpus=max(select_device("cpu").threads, workers or 1),
                    num_gpus=None if device.kind == "cuda" else 0,
                    include_dashboard=False,
                    _temp_dir=folder,
                    _system_config={"worker_niceness": 0},  # by default they yield to everything
                )
            yield
        finally:
            with deferred_signals():
                ray.shutdown(wait_for_processes=True)


@contextmanager
def _joined(address: str) -> Iterator[None]:
    _require_answer(address)
    try:
        _init(address)
        yield
    finally:
        ray.shutdown()


def _require_answer(address: str) -> None:
    """`ray.init` retries for many minutes and can't be stopped, so another process tries first."""
    try:
        attempt = subprocess.run(
            [sys.executable, "-P", "-c", _TRY_TO_JOIN, address],
            capture_output=True,
            text=True,
            timeout=SECONDS_TO_ANSWER,
        )
    except subprocess.TimeoutExpired:
        reason = (
            f"no answer in {SECONDS_TO_ANSWER:.0f} seconds. "
            "Is it running, and is this machine one of its nodes?"
        )
    else:
        if attempt.returncode == 0:
            return
        said = attempt.stdout or attempt.stderr.strip().rpartition("\n")[2]
        reason = " ".join(said.split()) or f"Ray ended with status {attempt.returncode}"
    raise InputError(f"can't join the Ray cluster at {address}: {reason}")


def _init(address: str, **options: Any) -> None:
    # Ray keeps the first mode and token that it saw, which may be those of an earlier run.
    reset_auth_token_state()
    # Cut off midway, Ray would leave processes behind. It also leaves its own handler of SIGTERM.
    with deferred_signals(), own_sigterm():
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
        except OSError as error:
            if "AF_UNIX path" in str(error):
                raise InputError("Ray's sockets need a shorter path; set TMPDIR to one") from None
            raise
