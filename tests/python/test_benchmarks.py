import json
from pathlib import Path

import numpy as np
import pytest

from cases import Case
from neurowordle.network.benchmark import mutated_copies

pytest.importorskip("torch", reason="the baseline needs PyTorch")
import near_ties
import neurowordle as nw
import suite
from measurements import Bench
from neurowordle.sweeps.plan import Plan
from pytorch_baseline import Baseline

SWEEPS = Path(suite.__file__).with_name("sweeps")
# fp16 scores tie far more often than fp32 ones.
TOTAL_TOLERANCE = {"cpu": 2, "cuda": 12}


@pytest.mark.parametrize("shares_tail", [True, False])
@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_baseline_plays_the_same_games(device, evolved, answers, shares_tail, compiled):
    copies = mutated_copies(evolved, 4, answers[::8], device, shares_tail)
    ours = copies.evaluate(np.arange(4)).total_guesses
    baseline = Baseline(copies, 4)
    if compiled:
        baseline = pytest.importorskip("jax_baseline").CompiledBaseline(baseline)
    theirs = baseline.total_guesses(chunk_size=2)
    assert theirs == pytest.approx(ours, abs=TOTAL_TOLERANCE[device.kind])


@pytest.mark.parametrize("file", sorted(SWEEPS.glob("*.toml")), ids=lambda file: file.name)
def test_a_sweep_of_the_results_is_sound(file):
    assert Plan.read(file, {}).seeds == [0, 1, 2]


def test_the_copies_are_all_different(device, evolved, answers):
    genomes = mutated_copies(evolved, 3, answers, device, shares_tail=False).read([0, 1, 2])
    assert (np.diff(genomes, axis=0) != 0).mean() > 0.9


def test_the_judge_of_near_ties_tells_a_poor_word_from_the_best(device, evolved, answers):
    judge, opener = near_ties.Judge(evolved), nw.evaluate(evolved, answers=answers[:1]).opener
    assert judge.verdict((), opener).shortfall == 0
    assert judge.verdict((), "fuzzy").shortfall > judge.verdict((), "fuzzy").lead > 0
    assert float(near_ties.row("evolved", answers[::100], device).split("|")[4]) < 4e-3


@pytest.fixture
def work_done(monkeypatch):
    """Each evaluation's Results. The clock moves only with them, by a second for 1,000 games."""
    done, evaluate = [], nw.Population.evaluate

    def counted(*arguments, **options):
        done.append(evaluate(*arguments, **options))
        return done[-1]

    def clock():
        return sum(results.histogram.sum() for results in done) / 1000

    monkeypatch.setattr(nw.Population, "evaluate", counted)
    for module in ("measurements", "neurowordle.runs.loop"):
        monkeypatch.setattr(f"{module}.perf_counter", clock)
    return done


def test_the_speed_of_evaluation_is_of_the_work_that_was_done(device, work_done):
    row = Bench("evolved", device, 0.1).ours(Case("evaluation", 4, 20))
    assert row["games_per_second"] == pytest.approx(1000)
    # A board passes the encoder's second layer and the trunk, and then scores every action.
    multiply_adds = 128 * 64 + 64 * 256 + 256 * 128 + 128 * 64 + 64 * 2315
    boards_a_second = 1000 * work_done[-1].boards.sum() / work_done[-1].histogram.sum()
    assert row["flops"] == pytest.approx(2 * multiply_adds * boards_a_second)


def test_the_speed_of_generations_pays_for_the_checks_but_counts_no_game_of_theirs(work_done):
    row = Bench("evolved", nw.select_device("cpu"), 1).ours(Case("generations", 4, 20))
    sizes = [results.histogram.sum() for results in work_done]
    # The first generation warms up, and the closing check comes after the clock's last reading.
    timed = sizes[sizes.index(80) + 1 : -1]
    assert max(timed) > 80, "no check fell due"
    assert row["games_per_second"] == pytest.approx(1000 * 80 * timed.count(80) / sum(timed))


@pytest.mark.slow
def test_the_suite_reports_each_case_beside_the_baseline(device):
    cases = {"evaluation": [Case("evaluation", 4, 20)], "generations": [Case("generations", 4, 20)]}
    report = json.loads(
        json.dumps(suite.measure(Bench("evolved", device, 0.01), cases, ["PyTorch"]))
    )
    (evaluation,), (generations,) = report["sections"].values()
    for row in (evaluation, generations):
        assert row["PyTorch"]["guesses_over_ours"] == pytest.approx(1, abs=0.02)
    assert "\n".join(suite.tables(report)).count("| Times PyTorch |") == 2
