"""Ray is only ever started where it can reach nothing: in a namespace with loopback alone."""

import os
import socket
import subprocess
import sys
from functools import cache
from importlib.util import find_spec

import pytest

# With process numbers of its own too, it sees no other Ray, and nothing outlives it.
NAMESPACE = ["unshare", "-rn", "--pid", "--fork", "--mount-proc", "--kill-child"]
ISOLATED = [*NAMESPACE, "sh", "-c", 'ip link set lo up && ISOLATED_TEST=1 "$@"', "sh"]
SECONDS_TO_HANG = 300


@cache
def obstacle():
    if find_spec("ray") is None:
        return "needs the extra `ray`"
    try:
        problem = subprocess.run([*ISOLATED, "true"], capture_output=True, text=True)
    except OSError as error:
        return f"needs a network namespace: {error}"
    return problem.returncode and f"needs a network namespace: {problem.stderr.strip()}"


def is_isolated():
    return "ISOLATED_TEST" in os.environ and [name for _, name in socket.if_nameindex()] == ["lo"]


@pytest.fixture
def loopback_only(tmp_path):
    """A test that uses this runs in another process, inside the namespace."""
    if not is_isolated() and obstacle():
        pytest.skip(obstacle())


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if "loopback_only" not in pyfuncitem.fixturenames or is_isolated():
        return None
    if "ISOLATED_TEST" in os.environ:
        pytest.skip("needs a network namespace with no interface but loopback")
    folder = pyfuncitem.funcargs["tmp_path"]
    run = subprocess.run(
        [*ISOLATED, sys.executable, "-m", "pytest", "-q", "--basetemp", folder, pyfuncitem.nodeid],
        cwd=pyfuncitem.config.rootpath,
        capture_output=True,
        text=True,
        timeout=SECONDS_TO_HANG,
    )
    if run.returncode:
        pytest.fail(run.stdout + run.stderr, pytrace=False)
    if "1 passed" not in run.stdout:
        pytest.skip(run.stdout)
    return True
