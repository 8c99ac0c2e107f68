import errno
import fcntl
import os

import pytest

import neurowordle as nw
from neurowordle.game.spec import GameSpec
from neurowordle.solvers.progress_file import opened


@pytest.fixture(params=[errno.ENOLCK, errno.ENOSYS])
def no_locks(request, monkeypatch):
    def refuse(*_):
        raise OSError(request.param, os.strerror(request.param))

    monkeypatch.setattr(fcntl, "flock", refuse)


def test_a_run_goes_on_with_a_warning_where_there_are_no_locks(no_locks, tmp_path):
    settings = nw.Settings(sample=10, population=8, generations=1)
    with pytest.warns(nw.InputWarning, match="has no locks.*a second run"):
        assert nw.evolve(tmp_path, settings, device="cpu").games == 10


def test_so_does_a_search_with_a_progress_file(no_locks, tmp_path):
    game = GameSpec.load(["cigar", "rebut"], ["cigar"])
    warning = pytest.warns(nw.InputWarning, match="has no locks.*a second search")
    with warning, opened(tmp_path / "progress", game):
        assert (tmp_path / "progress").exists()
