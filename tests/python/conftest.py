import os
import signal
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import settings

import neurowordle as nw
from neurowordle import _native
from neurowordle.cli import main
from neurowordle.genome import LAYER_SCALES, LAYERS, genome_size

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

# Tests run side by side, and PyTorch's and NumPy's idle threads would spin on the others' cores.
# pytest-xdist's workers and the tests' own processes inherit this.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # for training, which sets its own count
# A shell starts a background job deaf to Ctrl-C and SIGQUIT, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGQUIT, signal.SIG_DFL)

ON_GPU = pytest.param("cuda", marks=pytest.mark.gpu)


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and (problem := _native.cuda_status().problem):
        if os.environ.get("NEUROWORDLE_REQUIRE_GPU") == "1":
            pytest.fail(f"a GPU is demanded, but {problem}", pytrace=False)
        pytest.skip(f"needs a GPU: {problem}")


@pytest.fixture(params=["cpu", ON_GPU])
def device(request):
    return nw.select_device(request.param)


@pytest.fixture(params=["avx512", "avx2", "portable", ON_GPU])
def backend(request):
    """Every back end and SIMD level."""
    if request.param == "cuda":
        return nw.select_device("cuda")
    if request.param not in _native.simd_levels():
        pytest.skip(f"this processor has no {request.param}")
    return nw.Device("cpu", request.param, threads=2)


@pytest.fixture(scope="session")
def answers():
    return nw.load_answers()


@pytest.fixture(scope="session")
def evolved():
    return nw.Model.load("evolved")


@pytest.fixture(scope="session")
def random_model(answers):
    """40 actions, and every weight, bias and tail value drawn at random."""
    actions, random = answers[::58], np.random.default_rng(0)
    genome = random.normal(0, 0.5, genome_size(len(actions)))
    for (_, inputs, outputs, offset), scale in zip(LAYERS, LAYER_SCALES, strict=True):
        genome[offset : offset + (inputs + 1) * outputs] *= 2 * scale
    return nw.Model(genome.astype(np.float16), actions, metadata={"method": "random"})


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def refusal(self):
        """The one message of a refused command."""
        assert (self.status, self.out) == (2, "")
        (message,) = [line for line in self.err.splitlines() if not line.startswith("device:")]
        assert message.startswith("error: ")
        return message


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Outcome(ended.value.code, *capsys.readouterr())

    return run
