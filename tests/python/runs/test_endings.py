"""Whatever ends a run, it writes a checkpoint first. Signals and forks are tried in a child."""

import json
import signal
import subprocess
import sys

import pytest

import neurowordle as nw
from neurowordle.runs.checkpoint import Checkpoint

SMALL = nw.Settings(sample=10, population=4, generations=9, check_every=2)
SECONDS_TO_HANG = 120

PRELUDE = """
import json, multiprocessing, os, resource, signal, sys, time
import neurowordle as nw
from neurowordle.runs.folder import RunFolder
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

def run(folder, at_generation_three):
    settings = nw.Settings(sample=10, population=4, generations=9)
    act = lambda progress: progress.generation == 3 and at_generation_three()
    nw.evolve(folder, settings, device=nw.select_device("cpu", 1), on_progress=act)

def in_a_fork(action):
    if not (child := os.fork()):
        action()
        os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
"""


def printed_by(script, folder):
    command = [sys.executable, "-c", PRELUDE + script]
    child = subprocess.run(command, cwd=folder, capture_output=True, timeout=SECONDS_TO_HANG)
    assert child.returncode == 0, child.stderr.decode()
    return json.loads(child.stdout)


def saved_generation(folder):
    return Checkpoint.load(folder / "checkpoint.safetensors").trainer["generation"]


@pytest.mark.parametrize("error", [ZeroDivisionError, BrokenPipeError, SystemExit])
@pytest.mark.parametrize("generation", [0, 3, 4, 9])
def test_an_exception_in_the_callback(tmp_path, error, generation):
    def fail(progress):
        if progress.generation == generation:
            raise error

    with pytest.raises(error):
        nw.evolve(tmp_path, SMALL, device="cpu", on_progress=fail)
    assert saved_generation(tmp_path) == generation


@pytest.mark.slow
def test_every_fatal_signal_even_if_it_comes_twice(tmp_path):
    names = ["SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGXCPU"]
    script = f"""
def killed_by(name):
    twice = lambda: [signal.raise_signal(getattr(signal, name)) for _ in range(2)]
    return in_a_fork(lambda: run(name, twice))
print([killed_by(name) for name in {names}])
"""
    assert printed_by(script, tmp_path) == [-getattr(signal, name) for name in names]
    assert [saved_generation(tmp_path / name) for name in names] == [3] * len(names)


@pytest.mark.slow
def test_a_later_signal_breaks_out_of_a_callback_that_hangs(tmp_path):
    script = """
from neurowordle.system import signals
signals.SECONDS_OF_GRACE = 0
def hang():
    while True:
        signal.raise_signal(signal.SIGTERM)
print(in_a_fork(lambda: run("run", hang)))
"""
    assert printed_by(script, tmp_path) == -signal.SIGTERM
    assert saved_generation(tmp_path / "run") == 3


@pytest.mark.slow
def test_a_closed_pipe(tmp_path):
    script = (
        "from neurowordle.cli import main, progress; progress.SECONDS_BETWEEN_LINES = 0; main()"
    )
    flags = f"evolve --out {tmp_path} --sample 10 --algorithm ga --seconds 1000 --device cpu"
    command = [sys.executable, "-c", script, *flags.split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as child:
        try:
            assert b"gen 0" in child.stderr.readline()
            assert b"gen 1" in child.stderr.readline()
            child.stderr.close()
            child.wait(SECONDS_TO_HANG)
        finally:
            child.kill()
    assert saved_generation(tmp_path) >= 1


@pytest.mark.slow
def test_a_forked_child_has_the_default_handlers_and_holds_no_lock(tmp_path):
    script = """
def inherited(_):
    files = [os.path.realpath(f"/proc/self/fd/{fd}") for fd in os.listdir("/proc/self/fd")]
    is_default = signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [])
    return [is_default, os.path.realpath("run") in files, bool(blocked)]

def use_pools():
    for _ in range(5):  # ended at once, while their workers are still starting
        multiprocessing.get_context("fork").Pool(2).terminate()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        print(json.dumps([inherited(0), *pool.map(inherited, [0])]))

run("run", use_pools)
"""
    assert printed_by(script, tmp_path) == [[False, True, False], [True, False, False]]
    assert saved_generation(tmp_path / "run") == 9


@pytest.mark.parametrize("observer", [3, "print", lambda: None, lambda first, second: None])
def test_a_bad_callback_is_refused_before_any_work(tmp_path, observer):
    with pytest.raises(nw.InputError, match="on_progress must be a function"):
        nw.evolve(tmp_path / "run", SMALL, device="cpu", on_progress=observer)
    assert not (tmp_path / "run").exists()
