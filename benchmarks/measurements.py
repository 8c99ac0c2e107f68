"""Timing one case, with neurowordle and with the baselines."""

import ctypes
import gc
import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import torch

import neurowordle as nw
from cases import Case
from neurowordle import _native
from neurowordle.genome import LAYERS
from neurowordle.network.benchmark import mutated_copies
from neurowordle.runs.initialisation import extended_tail
from pytorch_baseline import ENCODED, Baseline

SIGMA = 0.09
WARM_GENERATIONS = 1
LONG_RUN = 2.0  # seconds: so long a run needs no warm-up and no repeats

# The baseline goes a chunk of genomes at a time, so its rate is the same for any more than these.
BASELINE_GENOMES = {"cuda": 512, "cpu": 8}
CHUNK_SIZES = {"cuda": (16, 64, 256, 512), "cpu": (1, 4)}
MOST_SCORES = 2**31

# Of a board, before its scores: the first layer is look-ups, and the trunk's first adds one turn.
MULTIPLY_ADDS = sum(
    (ENCODED if layer.name == "trunk.0" else layer.inputs) * layer.outputs for layer in LAYERS[1:]
)


@dataclass(frozen=True)
class Bench:
    source: str
    """A model's path, or `evolved`."""
    device: nw.Device
    seconds: float
    """Spent on each timing."""

    def ours(self, case: Case) -> dict[str, float]:
        bench = replace(
            self, device=replace(self.device, threads=case.threads or self.device.threads)
        )
        return bench._evaluation(case) if case.work == "evaluation" else bench._generations(case)

    def baseline(self, case: Case, name: str) -> dict[str, float]:
        """Evaluation alone and under `repeat`, whatever the case: the least that it would do."""
        torch.set_num_threads(self.device.threads)
        count, on_gpu = BASELINE_GENOMES[self.device.kind], self.device.kind == "cuda"
        _keep_freed_memory()
        copies = self._copies(replace(case, population=count))
        eager, scores = Baseline(copies, count), case.games * len(copies.actions)
        sizes = [size for size in CHUNK_SIZES[self.device.kind] if size * scores <= MOST_SCORES]
        if name == "PyTorch":
            runs = [partial(eager.total_guesses, size) for size in sizes]
            run = min(runs, key=lambda run: _median_seconds(run, 0))
        else:  # one size, since each would be compiled anew
            from jax_baseline import CompiledBaseline

            run = partial(CompiledBaseline(eager).total_guesses, sizes[-1 if on_gpu else 0])
        totals, expected = np.mean(run()), copies.evaluate(np.arange(count)).total_guesses.mean()
        return {
            "games_per_second": count * case.games / _median_seconds(run, self.seconds),
            "guesses_over_ours": float(totals / expected),
        }

    def peak_flops(self) -> float:
        """Of a large matrix product: in fp16 on the GPU, and in fp32 on all the CPU's cores."""
        size, dtype = (8192, torch.half) if self.device.kind == "cuda" else (2048, torch.float)
        matrix = torch.randn(size, size, dtype=dtype, device=self.device.kind)
        # On AMD's processors, NumPy's product is several times as fast as PyTorch's.
        array = matrix if self.device.kind == "cuda" else matrix.numpy()
        timed = partial(_median_seconds, lambda: (array @ array)[0, 0].item(), self.seconds / 5)
        return 2 * size**3 / min(timed() for _ in range(5))

    def _copies(self, case: Case) -> nw.Population:
        model, answers = nw.Model.load(self.source), nw.load_answers()
        actions = answers if case.actions == "answers" else nw.load_guesses()
        genome = np.concatenate([model.network, extended_tail(model, actions).ravel()])
        batch = tuple(np.random.default_rng(0).permutation(answers)[: case.games].tolist())
        model = nw.Model(genome, actions)
        return mutated_copies(model, case.population, batch, self.device, case.tail == "shared")

    def _evaluation(self, case: Case) -> dict[str, float]:
        memory_taken, copies = _memory_gauge(self.device), self._copies(case)
        slots, boards = np.arange(case.population), np.zeros(case.population)

        def run() -> None:
            boards[:] = copies.evaluate(slots, mask=case.mask).boards

        seconds = _median_seconds(run, self.seconds)
        return {
            "games_per_second": case.population * case.games / seconds,
            "seconds": seconds,
            "peak_bytes": memory_taken(),
            "boards": boards.mean(),
            "flops": 2 * (MULTIPLY_ADDS + ENCODED * len(copies.actions)) * boards.sum() / seconds,
        }

    def _generations(self, case: Case) -> dict[str, float]:
        """A real run. The mean leaves out the warm-up, and has the checks that fall due."""
        settings = nw.Settings(
            start_from=self.source,
            seconds=4 * self.seconds,
            population=case.population,
            batch=case.games,
            actions=case.actions,
            mask=case.mask,
            split_weights=(0, 0, 0, 0),  # the same fitness on both devices
            sigma_start=SIGMA,
            sigma_end=SIGMA,
            tail_sigma=SIGMA if case.tail == "own" else 0.0,
        )
        memory_taken, peak, ends = _memory_gauge(self.device), 0, []

        def observe(progress: nw.Progress) -> None:
            nonlocal peak
            ends.append(progress.seconds)
            if progress.fraction == 1:
                peak = memory_taken()

        with TemporaryDirectory() as folder:
            nw.evolve(folder, settings, device=self.device, on_progress=observe)
        lengths = np.diff(ends)
        seconds = float(np.mean(lengths[min(WARM_GENERATIONS, len(lengths) - 1) :]))
        return {
            "games_per_second": case.population * case.games / seconds,
            "seconds": seconds,
            "peak_bytes": peak,
        }


def _median_seconds(run: Callable[[], object], duration: float) -> float:
    """After one run to warm up."""
    timings: list[float] = []
    while len(timings) < 2 or sum(timings[1:]) < duration:
        start = perf_counter()
        run()
        timings.append(perf_counter() - start)
        if timings[0] > LONG_RUN:
            return timings[0]
    return statistics.median(timings[1:])


def _keep_freed_memory() -> None:
    """Otherwise a baseline on the CPU would spend much of its time in page faults."""
    trim_threshold, most_mappings = -1, -4  # as malloc.h numbers them
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(most_mappings, 0)


def _memory_gauge(device: nw.Device) -> Callable[[], int]:
    """Reads the most that the device has held, above what it holds now."""
    gc.collect()
    if device.kind == "cuda":  # a population's buffers only grow
        torch.cuda.empty_cache()
        free = _native.cuda_free_bytes()
        return lambda: free - _native.cuda_free_bytes()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # starts the peak afresh
    held = _peak_resident_bytes()
    return lambda: _peak_resident_bytes() - held


def _peak_resident_bytes() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0])
