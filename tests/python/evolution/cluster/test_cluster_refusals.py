"""What is refused before Ray is needed."""

import subprocess
import sys

import pytest

import neurowordle as nw


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--workers", 2], "also give --ray"),
        (["--ray", "local", "--workers", 0], "workers must be from 1 to 1024, not 0"),
        (["--ray", ""], "ray must be local or a cluster's address"),
        (["--ray", "localhost:abc"], "must end in a port"),
        (["--ray", "localhost:99999"], "must end in a port"),
        (["--ray", "local", "--workers", 12], "memory for at most 11 workers"),
        (["--ray", "local"], "pip install 'neurowordle[ray]'"),
        (["--ray", "local", "--resume"], "pip install 'neurowordle[ray]'"),
    ],
)
def test_a_bad_flag_gets_one_message(cli, tmp_path, monkeypatch, flags, message):
    monkeypatch.setattr("neurowordle.system.ray_address.free_host_bytes", lambda: 10**9)
    monkeypatch.setitem(sys.modules, "ray", None)
    assert message in cli("evolve", "--out", tmp_path / "run", *flags).refusal()
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("keywords", [{"ray": True}, {"ray": "local", "workers": 2.0}])
def test_a_keyword_of_the_wrong_type_is_refused(tmp_path, keywords):
    with pytest.raises(nw.InputError, match="must be"):
        nw.evolve(tmp_path, **keywords)


def test_ray_is_not_imported_unless_it_is_asked_for():
    code = "import sys, neurowordle.cli; print('ray' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
