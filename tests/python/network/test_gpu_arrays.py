"""Genomes that another library holds on the GPU."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import neurowordle as nw

pytestmark = pytest.mark.gpu


@pytest.fixture(params=["torch", "jax", "cupy"])
def to_gpu(request, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    library = pytest.importorskip(request.param)
    if request.param == "torch":
        return lambda array: library.from_numpy(array).cuda()
    return library.device_put if request.param == "jax" else library.asarray


@pytest.fixture
def population(random_model):
    return nw.Population(4, random_model.actions, random_model.actions, device="cuda")


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_a_gpu_array_gives_what_the_same_on_the_host_does(to_gpu, population, dtype):
    genomes = np.random.default_rng(0).normal(size=(3, population.genome_size)).astype(dtype)
    genomes[1, -1] = np.inf
    population.write([3, 0, 2], to_gpu(genomes) * 2)
    assert_array_equal(population.read([3, 0, 2]), (2 * genomes).astype(np.float16))
    assert population.finite([3, 0, 2]).tolist() == [True, False, True]


def test_an_array_of_the_wrong_kind_is_refused(to_gpu, population, random_model):
    genomes = np.zeros((2, population.genome_size), np.float32)
    with pytest.raises(nw.InputError, match="genomes must be"):
        population.write([0], to_gpu(genomes))
    with pytest.raises(nw.InputError, match="float16 or float32"):
        population.write([0, 1], to_gpu(genomes.astype(np.int32)))
    on_cpu = nw.Population(2, random_model.actions, random_model.actions, device="cpu")
    with pytest.raises(nw.InputError, match="on the CPU"):
        on_cpu.write([0, 1], to_gpu(genomes))
