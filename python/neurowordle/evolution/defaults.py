"""The settings that follow the algorithm and the size of the job."""

from typing import Any

from neurowordle.evolution.fitness import NO_SPLITS

SMALL_GAME = 500  # answers

_DEFAULTS: dict[tuple[str, str], dict[str, Any]] = {
    ("ga", "cuda"): {
        "population": 512,
        "sigma_start": 0.3,
        "sigma_end": 0.05,
        "decay": 5e-5,
        "batch": 512,
        "split_weights": (70.0, 5.0, 10.0, 10.0),
        "check_every": 250,
    },
    ("ga", "cpu"): {"population": 64, "sigma_start": 0.4, "sigma_end": 0.04, "decay": 5e-5},
    ("es", "cuda"): {
        "population": 2048,
        "sigma_start": 0.2,
        "sigma_end": 0.08,
        "decay": 2e-4,
        "step": 0.07,
    },
    ("es", "cpu"): {
        "population": 128,
        "sigma_start": 0.15,
        "sigma_end": 0.08,
        "decay": 1e-4,
        "step": 0.04,
    },
}


def job_defaults(algorithm: str, device_kind: str, answer_count: int) -> dict[str, Any]:
    if device_kind == "cuda":
        job = {"batch": 256, "check_every": 100}
    else:
        # With many words a game costs more, and the same time is better spent on more genomes.
        job = {"batch": 128 if answer_count <= SMALL_GAME else 64, "check_every": 10}
    return {
        "shaping_start": 1.0,
        "split_weights": NO_SPLITS,
        **job,
        **_DEFAULTS[algorithm, device_kind],
    }
