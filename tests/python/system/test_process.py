import os
import signal
import subprocess
import sys

from neurowordle.system.process import environment

TERMINATED = """
import signal
from neurowordle.system.signals import unwinding_on_signals
with unwinding_on_signals():
    try:
        signal.raise_signal(signal.SIGTERM)
    finally:
        print("cleaned up", flush=True)
"""


def test_sigterm_still_ends_the_process_but_after_the_clean_up():
    run = subprocess.run([sys.executable, "-c", TERMINATED], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (-signal.SIGTERM, "cleaned up\n")


def test_the_environment_is_put_back(monkeypatch):
    monkeypatch.setenv("WAS_SET", "old")
    before = dict(os.environ)
    with environment(WAS_SET="new", WAS_UNSET="new"):
        assert os.environ["WAS_SET"] == os.environ["WAS_UNSET"] == "new"
    assert os.environ == before
