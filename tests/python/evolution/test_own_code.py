"""A user's own fitness, start boards and algorithm, as full runs."""

import json
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from safetensors.numpy import load_file

import neurowordle as nw
from neurowordle.genome import LAYERS, NETWORK_SIZE
from neurowordle.runs.checkpoint import Checkpoint

SMALL = nw.Settings(sample=20, population=8, generations=8, check_every=2, seed=3)
FLAGS = ["--sample", 20, "--population", 8, "--generations", 4, "--device", "cpu"]


def fewest_wins(results):
    return results.wins - 0.001 * results.total_guesses


def from_the_first_action(answers, actions, random):
    return [[actions[0]] * (answer != actions[0]) for answer in answers]


class Climber:
    """Keeps the best of each generation. It has no `save`, so it is replayed."""

    def __init__(self, start, scales, settings):
        self.best, self.scales, self.size = start, scales, settings.population
        self.random = np.random.default_rng(settings.seed)

    def ask(self, progress):
        self.asked = self.best + 0.3 * self.scales * self.random.normal(
            size=(self.size, len(self.best))
        )
        return self.asked

    def tell(self, fitness):
        self.best = self.asked[fitness.argmin()]


class SavingClimber(Climber):
    def ask(self, progress):
        self.random = np.random.default_rng(int(1000 * progress))
        return super().ask(progress)

    def centre(self):
        return self.best

    def save(self):
        return {"best": self.best, "scalar": 1.5}

    def restore(self, arrays):
        assert arrays["scalar"].shape == ()
        self.best = arrays["best"]


KINDS = {
    "fitness": {"fitness": fewest_wins},
    "figures": {"fitness": lambda r: r.by_turn.unsplit[:, 1], "by_turn": True, "depth": 2},
    "starts": {"starts": from_the_first_action, "algorithm": "es", "batch": 10},
    "forced": {"forced_openers": 0.5, "forced_rows": (1, 2), "forced_variety": 3},
    "replayed": {"algorithm": Climber, "genes": ("trunk.2.bias", "tail")},
    "saving": {"algorithm": SavingClimber, "genes": ("trunk.2",), "fitness": fewest_wins},
    "map": {"algorithm": "map-elites", "behaviours": ("second", lambda r: r.wins / 20)},
}


def ending(folder):
    lines = (folder / "metrics.jsonl").read_text().splitlines()
    files = {path.name: load_file(path) for path in folder.glob("*.safetensors")}
    tensors = {(file, name): files[file][name].tobytes() for file in files for name in files[file]}
    return [json.loads(line) | {"seconds": None} for line in lines], tensors


def copy_after(generation, folder, copy):
    return lambda progress: progress.generation == generation and shutil.copytree(folder, copy)


@pytest.mark.parametrize("kind", KINDS)
def test_a_killed_run_resumes_to_the_same_tensors(device, tmp_path, kind):
    whole, cut = tmp_path / "whole", tmp_path / "cut"
    settings = replace(SMALL, checkpoint_every=3, **KINDS[kind])
    nw.evolve(whole, settings, device=device, on_progress=copy_after(5, whole, cut))
    seen = []
    nw.resume(cut, KINDS[kind], device=device, on_progress=seen.append)
    assert seen[0].generation == 3
    assert ending(cut) == ending(whole)


def test_the_best_follows_the_fitness_and_the_most_wins_are_kept_beside_it(device, tmp_path):
    settings = replace(SMALL, fitness=fewest_wins, start_from="evolved", sigma_start=1)
    best = nw.evolve(tmp_path, settings, device=device)
    winner = nw.evaluate(tmp_path / "most_wins.safetensors", answers=tmp_path / "answers.txt")
    lines = ending(tmp_path)[0]
    assert best.wins < 12 <= winner.wins
    assert lines[-1]["best_fitness"] == pytest.approx(best.wins - 0.001 * best.total_guesses)
    assert [x["best_fitness"] for x in lines] == sorted(x["best_fitness"] for x in lines)[::-1]


@pytest.mark.parametrize(
    ("changes", "call", "generation"),
    [
        ({}, 1, 0),
        ({}, 3, 2),  # the third and fourth calls are of the first check
        ({"algorithm": "es"}, 7, 4),
        ({"algorithm": SavingClimber, "genes": "trunk.2"}, 4, 2),
        ({"algorithm": SavingClimber, "genes": "trunk.2"}, 5, 2),
        ({"islands": 2, "race_for": 2}, 3, 2),
    ],
)
def test_a_fitness_that_raises_leaves_a_checkpoint_that_loses_nothing(
    tmp_path, changes, call, generation
):
    calls = []

    def fragile(results):
        calls.append(None)
        return results.log_rank + 0 / (len(calls) - call)

    changes = {"fitness": fragile, "generations": 4, **changes}
    with pytest.raises(ZeroDivisionError) as raised:
        nw.evolve(tmp_path / "cut", replace(SMALL, **changes), device="cpu")
    assert "fragile" in raised.value.__notes__[0]
    saved = Checkpoint.load(tmp_path / "cut" / "checkpoint.safetensors")
    assert saved.trainer["generation"] == generation
    nw.resume(tmp_path / "cut", changes, device="cpu")
    nw.evolve(tmp_path / "whole", replace(SMALL, **changes), device="cpu")
    assert ending(tmp_path / "cut") == ending(tmp_path / "whole")


def test_a_fitness_that_lacks_its_figures_is_told_how_to_go_on(tmp_path):
    figures = {"fitness": lambda results: results.by_turn.wins[:, 2]}
    with pytest.raises(AttributeError) as raised:
        nw.evolve(tmp_path, replace(SMALL, **figures), device="cpu")
    assert "--by-turn" in raised.value.__notes__[0]
    assert nw.resume(tmp_path, figures | {"by_turn": True}, device="cpu").games == 20


def test_a_fitness_that_is_never_finite_is_warned_of(tmp_path):
    with pytest.warns(nw.InputWarning, match="<lambda> gave no genome a finite number") as caught:
        nw.evolve(tmp_path, replace(SMALL, fitness=lambda r: np.nan * r.wins), device="cpu")
    assert len(caught) == 1


@pytest.fixture
def idea(tmp_path, monkeypatch):
    """Writes idea.py into the current folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    sys.modules.pop("idea", None)  # the manual's examples have a module of this name too
    yield (tmp_path / "idea.py").write_text
    sys.modules.pop("idea", None)


@pytest.mark.parametrize(
    ("flag", "code", "cause"),
    [
        ("fitness", "f = lambda r: r.histogram", "for each of 8 genomes, not of shape [8, 7]"),
        ("fitness", "f = lambda r: 3", "not of shape []"),
        ("fitness", "f = lambda r: None", "must be numbers, not NoneType"),
        ("starts", "f = lambda answers, *_: [[word] for word in answers]", "finished"),
        ("starts", "f = lambda *_: None", "a board for each game"),
        ("fitness", "import sys\nf = lambda r: sys.exit(3)", "called exit(3)"),
        ("algorithm", "class f:\n __init__ = ask = tell = lambda *_: None", "[8, 150528]"),
    ],
)
def test_a_wrong_result_is_named_and_leaves_a_checkpoint(cli, idea, tmp_path, flag, code, cause):
    idea(code)
    outcome = cli("evolve", "--out", "run", *FLAGS, f"--{flag}", "idea:f")
    assert outcome.status == 2
    assert f"error: the {flag} idea:f" in outcome.err
    assert cause in outcome.err
    assert Checkpoint.load(tmp_path / "run" / "checkpoint.safetensors").trainer["games"] == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--fitness idea:g", "can't import the fitness idea:g"),
        ("--fitness idea.py", "your own code as module:name"),
        ("--fitness idea:f", "is not a function"),
        ("--algorithm idea:make", "has no method ask and no tell"),
        ("--algorithm idea:make --elites 1", "not of your own algorithm"),
        ("--genes tail", "genes is a setting of your own algorithm"),
    ],
)
def test_code_that_cannot_run_is_refused_before_any_work(cli, idea, tmp_path, flags, cause):
    idea("f = 3\nmake = lambda *_: 4")
    assert cause in cli("evolve", "--out", "run", *FLAGS, *flags.split()).refusal()
    assert not (tmp_path / "run").exists()


def test_only_resuming_imports_a_runs_code(cli, idea):
    idea("def f(results):\n    print('chatter')\n    return -results.boards")
    result = json.loads(cli("evolve", "--out", "run", *FLAGS, "--fitness", "idea:f", "--json").out)
    assert result["method"] == "evolved (ga, fitness idea:f)"
    del sys.modules["idea"]
    idea("raise ImportError('it was imported')")
    for command in ("evaluate run", "report run --out r.html", "evolve --out on --from run"):
        flags = FLAGS if "evolve" in command else []
        assert cli(*command.split(), *flags).status == 0
    assert "it was imported" in cli("evolve", "--out", "run", "--resume").refusal()


def test_a_lambda_must_be_given_again(tmp_path):
    nw.evolve(tmp_path, replace(SMALL, fitness=lambda r: r.wins, generations=1), device="cpu")
    with pytest.raises(nw.InputError, match="give it to `resume` again"):
        nw.resume(tmp_path, device="cpu")


def test_an_algorithm_that_is_not_seeded_cannot_be_replayed(tmp_path):
    def unseeded(start, scales, settings):
        climber = Climber(start, scales, settings)
        climber.random = np.random.default_rng()
        return climber

    nw.evolve(tmp_path, replace(SMALL, algorithm=unseeded, genes=("trunk.2.bias",)), device="cpu")
    with pytest.raises(nw.InputError, match="asks for other genomes"):
        nw.resume(tmp_path, {"algorithm": unseeded}, device="cpu")


def test_an_objective_grades_rows_as_the_evaluator_does(device):
    objective = nw.Objective(replace(SMALL, start_from="evolved"), genes="trunk.2", device=device)
    noise = np.random.default_rng(0).normal(size=(3, len(objective.start)))
    rows = objective.start + objective.scales * noise * [[0], [0.1], [9]]
    models = [objective.model(row) for row in rows]
    population = nw.Population(3, objective.answers, models[0].actions, device=device)
    population.write(range(3), [model.genome for model in models])
    settings = SMALL.with_defaults(device.kind, 20)
    expected = nw.graded_fitness(population.evaluate(shaping=True), 0.3, 2, settings.split_weights)
    assert_allclose(objective(rows), expected, rtol=1e-6)
    assert objective(rows[:1]) == objective(rows)[0] < expected[2]
    changed = np.flatnonzero(models[2].genome != models[0].genome)
    assert (changed.min(), changed.max()) == (LAYERS[-1].offset, NETWORK_SIZE - 1)
    assert models[0].method == "evolved (ga), then an outside optimiser"
    with pytest.raises(nw.InputError, match=r"shape \[3, 8256\], not \[3, 5\]"):
        objective(rows[:, :5])


def test_a_loop_of_ones_own_can_save_the_best_by_its_own_fitness(device):
    trainer, lowest, genome = nw.Trainer.create(SMALL, device=device), np.inf, None
    for _ in range(4):
        slots = trainer.ask(0)
        fitness = fewest_wins(trainer.play())
        if fitness.min() < lowest:
            lowest, genome = fitness.min(), trainer.population.read(slots)[fitness.argmin()]
        trainer.tell(fitness)
    restored = nw.Trainer.create(SMALL, device=device)
    restored.restore(*trainer.save())
    assert_array_equal(restored.fittest.model.network, genome)
    assert restored.fittest.fitness == lowest


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seed": 4}, "other answers"),
        ({"seed": 4, "task_seed": 3}, "its seed is 3, not 4"),
        ({"algorithm": "es"}, "its algorithm is 'ga'"),
        ({"sigma_start": 0.2}, "its sigma_start is"),
        ({"actions": "guesses"}, "other actions"),
    ],
)
def test_another_runs_checkpoint_is_refused(changes, cause):
    saved = nw.Trainer.create(SMALL, device="cpu").save()
    nw.Trainer.create(replace(SMALL, generations=99), device="cpu").restore(*saved)
    with pytest.raises(nw.InputError, match=f"of another run: .*{cause}"):
        nw.Trainer.create(replace(SMALL, **changes), device="cpu").restore(*saved)


def test_the_graded_fitness_says_when_the_shaping_is_missing():
    results = nw.Population(1, ["crane"], ["crane"], device="cpu").evaluate()
    assert nw.graded_fitness(results, shaping_weight=0).tolist() == [1]
    with pytest.warns(nw.InputWarning, match="shaping=True"):
        nw.graded_fitness(results)
