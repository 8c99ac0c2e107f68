import json

import numpy as np
import pytest

from cases import Case
from neurowordle.network.benchmark import mutated_copies

pytest.importorskip("torch", reason="the baseline needs PyTorch")
import ablations
import neurowordle as nw
import suite
from measurements import MULTIPLY_ADDS, Bench
from pytorch_baseline import Baseline

# fp16 scores tie far more often than fp32 ones.
TOTAL_TOLERANCE = {"cpu": 2, "cuda": 12}


@pytest.mark.parametrize("shares_tail", [True, False])
@pytest.mark.parametrize("compiled", [False, True])
def test_a_baseline_plays_the_same_games(device, evolved, answers, shares_tail, compiled):
    copies = mutated_copies(evolved, 4, answers[::8], device, shares_tail)
    ours = copies.evaluate(np.arange(4)).total_guesses
    baseline = Baseline(copies, 4)
    if compiled:
        baseline = pytest.importorskip("jax_baseline").CompiledBaseline(baseline)
    theirs = baseline.total_guesses(chunk_size=2)
    assert theirs == pytest.approx(ours, abs=TOTAL_TOLERANCE[device.kind])


def test_an_ablation_names_its_conditions_and_each_seeds_result():
    settings = nw.Settings(sample=20, generations=2, **ablations.CHANGES["evolving tail"])
    cells = ablations.row("name", settings, 2, nw.select_device("cpu")).strip("| ").split(" | ")
    assert cells[:4] == ["name", "`repeat`", "20", "random, evolving"]
    assert [len(cell.split(" / ")) for cell in cells[4:]] == [2, 2, 1]


def test_the_copies_are_all_different(device, evolved, answers):
    genomes = mutated_copies(evolved, 3, answers, device, shares_tail=False).read([0, 1, 2])
    assert (np.diff(genomes, axis=0) != 0).mean() > 0.9


def test_the_suite_reports_each_case_beside_the_baseline(device):
    cases = {"evaluation": [Case("evaluation", 4, 20)], "generations": [Case("generations", 4, 20)]}
    report = json.loads(
        json.dumps(suite.measure(Bench("evolved", device, 0.01), cases, ["PyTorch"]))
    )
    (evaluation,), (generations,) = report["sections"].values()
    for row in (evaluation, generations):
        assert row["games_per_second"] * row["seconds"] == pytest.approx(80)
        assert row["PyTorch"]["guesses_over_ours"] == pytest.approx(1, abs=0.02)
    assert MULTIPLY_ADDS == 65536
    work = 2 * 4 * evaluation["boards"] * (65536 + 64 * 2315)
    assert evaluation["flops"] * evaluation["seconds"] == pytest.approx(work)
    assert "\n".join(suite.tables(report)).count("| Times PyTorch |") == 2
