"""Real Ray processes. Each test runs in a network namespace of its own: see conftest.py."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Thread

import pytest
from safetensors.numpy import load_file

import neurowordle as nw
from neurowordle.evolution.cluster import Cluster
from neurowordle.runs.initialisation import Start

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("loopback_only")]

SMALL = nw.Settings(sample=30, batch=10, population=12, generations=12, check_every=3, seed=3)
CPU = nw.select_device("cpu", threads=1)
OWN_A_CLUSTER = """
import os, ray, neurowordle as nw
from neurowordle.system.ray_session import connected
with connected("local", 2, nw.select_device("cpu")):
    print(ray.get_runtime_context().gcs_address, os.environ["RAY_AUTH_TOKEN"], flush=True)
    input()
"""


def ending(folder):
    """All that a run leaves, less its timings."""
    lines = (folder / "metrics.jsonl").read_text().splitlines()
    files = (load_file(folder / f"{name}.safetensors") for name in ("best", "checkpoint"))
    tensors = [{name: tensor.tobytes() for name, tensor in file.items()} for file in files]
    return [json.loads(line) | {"seconds": None} for line in lines], tensors


def at_generation(generation, action):
    return lambda progress: action() if progress.generation == generation else None


def processes(pattern):
    """The numbers of the namespace's processes whose command matches."""
    found = []
    for command in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if re.match(pattern, command.read_text()):
                found.append(int(command.parent.name))
    return found


def kill_a_worker():
    os.kill(processes("ray::Worker")[0], signal.SIGKILL)


def unroutable_attempts():
    """The kernel counts every try to reach a host outside the namespace."""
    names, counts = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    return int(counts[names.index("OutNoRoutes")])


@pytest.fixture
def users_cluster(tmp_path, monkeypatch):
    """Starts a cluster in another process, and returns its address."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    owners = []

    def start():
        owners.append(subprocess.Popen([sys.executable, "-c", OWN_A_CLUSTER], **pipes))
        address, token = owners[0].stdout.readline().split()
        monkeypatch.setenv("RAY_AUTH_TOKEN", token)
        return address

    yield start
    for owner in owners:
        owner.communicate("\n")


@pytest.mark.parametrize("algorithm", ["ga", "es"])
def test_workers_a_kill_and_a_resume_change_nothing(cli, tmp_path, algorithm):
    settings = replace(SMALL, algorithm=algorithm, checkpoint_every=4)
    best = nw.evolve(tmp_path / "alone", settings, device=CPU)

    def mishaps(progress):
        if progress.generation == 4:
            kill_a_worker()
        if progress.generation == 7:
            signal.raise_signal(signal.SIGINT)

    with (
        pytest.warns(nw.InputWarning, match="lost in generation 5"),
        pytest.raises(KeyboardInterrupt),
    ):
        nw.evolve(tmp_path, settings, device=CPU, ray="local", workers=3, on_progress=mishaps)
    flags = ["--device", "cpu", "--ray", "local", "--workers", 2, "--json"]
    resumed = cli("evolve", "--out", tmp_path, "--resume", *flags)
    assert (resumed.status, resumed.out) == (0, json.dumps(best.as_json()) + "\n")
    assert "lost" not in resumed.err
    assert ending(tmp_path) == ending(tmp_path / "alone")


def test_a_killed_or_hung_worker_is_restarted_and_plays_again(tmp_path, monkeypatch):
    """The workers can't import the fitness, so it must have been sent to them."""
    (tmp_path / "idea.py").write_text(
        "SIGN = -1\ndef f(results):\n    return SIGN * results.boards"
    )
    monkeypatch.syspath_prepend(tmp_path)
    alone = nw.Trainer.create(replace(SMALL, fitness="idea:f"), device=CPU)
    (tmp_path / "idea.py").unlink()
    with Cluster("local", 2).trainer(
        alone.settings, Start(alone.task, alone.ancestor), CPU
    ) as driver:
        assert (driver.step(0) == alone.step(0)).all()
        monkeypatch.setattr("neurowordle.evolution.cluster.driver.PATIENCE", 5.0)
        monkeypatch.setattr("neurowordle.evolution.cluster.driver.SHARES_OF_PATIENCE", 0)
        for fate in (signal.SIGKILL, signal.SIGSTOP):
            os.kill(processes("ray::Worker")[0], fate)
            with pytest.warns(nw.InputWarning, match="lost"):
                assert (driver.step(0) == alone.step(0)).all()
            while not all(link.is_ready() for link in driver.links):
                time.sleep(0.1)
        driver.play = None  # it may no longer stand in
        for _ in range(3):
            assert (driver.step(0) == alone.step(0)).all()


def test_a_sweep_on_ray_gives_what_it_gives_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("crane moist lumpy plank blank")
    Path("s.toml").write_text('answers = "words.txt"\ngenerations = 2\n[vary]\npopulation = [2, 4]')
    ended = []
    rows = nw.sweep(
        "s.toml",
        "a",
        device=CPU,
        ray="local",
        workers=2,
        on_progress=lambda *run: ended.append(run),
    )
    assert rows == nw.sweep("s.toml", "b", device=CPU)
    assert [progress.generation for _, progress in ended] == [2] * 6


def test_a_private_instance_keeps_to_itself_and_leaves_nothing(tmp_path, monkeypatch):
    import ray

    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("RAY_AUTH_MODE", "disabled")
    environment, on_sigterm, seen = dict(os.environ), signal.getsignal(signal.SIGTERM), {}

    def look():
        sockets = subprocess.check_output(["ss", "--no-header", "-lntu"], text=True).splitlines()
        seen["hosts"] = {line.split()[4].rpartition(":")[0] for line in sockets}
        seen["folder"] = Path(ray.get_runtime_context().get_temp_dir())
        address = ray.get_runtime_context().gcs_address
        stranger = ["--out", tmp_path / "stranger", "--device", "cpu", "--ray", address]
        seen["stranger"] = subprocess.run(
            [sys.executable, "-m", "neurowordle", "evolve", *stranger],
            env=environment | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": "another"},
            capture_output=True,
            text=True,
        )

    nw.evolve(tmp_path / "run", SMALL, device=CPU, ray="local", on_progress=at_generation(9, look))
    assert "127.0.0.1" in "".join(seen["hosts"])
    assert seen["hosts"] <= {"127.0.0.1", "[::1]", "[::ffff:127.0.0.1]"}
    assert unroutable_attempts() == 0
    assert seen["stranger"].returncode == 2
    assert re.fullmatch(r"error: can't join the Ray cluster .*token.*\n", seen["stranger"].stderr)

    assert not processes(r"ray::|\S*/ray/core/")
    assert not seen["folder"].exists()
    assert [path.name for path in tmp_path.iterdir()] == ["run"]
    changed = {name for name, _ in os.environ.items() ^ environment.items()}
    assert changed <= {"PYTHONBREAKPOINT"}  # Ray's doing
    assert signal.getsignal(signal.SIGTERM) == on_sigterm


def test_ctrl_c_while_ray_starts_leaves_nothing(tmp_path):
    def interrupt():
        while not processes(r"\S*/raylet"):
            time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        nw.evolve(tmp_path, SMALL, device=CPU, ray="local")
    assert not processes(r"ray::|.*/ray/(core|dashboard|_private)/")


def test_a_long_temporary_path_gets_advice(tmp_path, monkeypatch):
    (folder := tmp_path / ("long" * 20)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    with pytest.raises(nw.InputError, match="set TMPDIR"):
        nw.evolve(tmp_path / "run", SMALL, device=CPU, ray="local")


def test_a_users_cluster_is_joined_and_left_running(tmp_path, users_cluster, monkeypatch):
    address = users_cluster()
    monkeypatch.chdir(tmp_path)
    Path("random.py").write_text("")  # a user's file, which must not hide Python's own
    nw.evolve(tmp_path / "alone", SMALL, device=CPU)
    nw.evolve(tmp_path / "joined", SMALL, device=CPU, ray=address, workers=2)
    assert ending(tmp_path / "joined") == ending(tmp_path / "alone")
    assert processes(r"\S*/gcs_server")
    assert unroutable_attempts() == 0


@pytest.mark.parametrize("listens", [False, True], ids=["closed port", "silent listener"])
def test_a_cluster_that_does_not_answer_gets_one_message(cli, tmp_path, monkeypatch, listens):
    from neurowordle.system import ray_session as session

    monkeypatch.setattr(session, "SECONDS_TO_ANSWER", 3.0)
    monkeypatch.setenv("RAY_AUTH_TOKEN", "any")
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        address = f"127.0.0.1:{port.getsockname()[1]}"
        outcome = cli("evolve", "--out", tmp_path / "run", "--sample", 30, "--ray", address)
    assert f"can't join the Ray cluster at {address}" in outcome.refusal()
    assert not (tmp_path / "run").exists()
