import pytest

import neurowordle as nw
from neurowordle.evolution.cluster.driver import shares
from neurowordle.system.placement import placement

CPU, GPU = nw.Device("cpu", "avx2", threads=8), nw.Device("cuda", "H100")
HEAD, SMALL, LARGE = {}, {"CPU": 8.0}, {"CPU": 64.0, "GPU": 4.0}


@pytest.mark.parametrize(
    ("machines", "workers", "device", "expected"),
    [
        ([HEAD, SMALL, LARGE, LARGE], None, GPU, (8, 1, 1)),
        ([LARGE], 2, GPU, (2, 1, 1)),
        ([HEAD, SMALL, LARGE], None, CPU, (2, 8, 0)),
        ([SMALL], 2, CPU, (2, 4, 0)),
        ([SMALL, SMALL], 3, CPU, (3, 4, 0)),  # a third of 16 cores would fit only two
    ],
)
def test_workers_fit_the_machines(machines, workers, device, expected):
    assert placement(machines, workers, device) == expected


@pytest.mark.parametrize(
    ("machines", "workers", "device", "message"),
    [
        ([LARGE], 5, GPU, "room for 4 workers, not 5: each takes a GPU and a core"),
        ([SMALL], None, GPU, "room for 0 workers, not 1"),
        ([SMALL], 9, CPU, "room for 8 workers, not 9: each takes a core"),
    ],
)
def test_too_many_workers_are_refused(machines, workers, device, message):
    with pytest.raises(nw.InputError, match=message):
        placement(machines, workers, device)


@pytest.mark.parametrize(
    ("genomes", "workers", "sizes"),
    [(16, 3, [4, 6, 6]), (7, 2, [4, 3]), (3, 5, [2, 1]), (1, 2, [1]), (8, 0, [])],
)
def test_shares_keep_pairs_together(genomes, workers, sizes):
    assert [len(range(genomes)[part]) for part in shares(genomes, workers)] == sizes
