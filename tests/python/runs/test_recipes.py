import json
import shutil
from contextlib import nullcontext

import pytest
from safetensors.numpy import load_file

import neurowordle as nw
from neurowordle.runs.recipes import planned_stages
from neurowordle.runs.settings import BUNDLED_RECIPES

RECIPE = """
sample = 20
population = 8
check_every = 2
[[stage]]
generations = 4
opener = "salet"
[[stage]]
generations = 2
algorithm = "es"
[[stage]]
generations = 4
seed = 77
only_best = true
"""


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "recipe.toml").write_text(RECIPE)
    return tmp_path / "recipe.toml"


def lines(folder):
    text = (folder / "metrics.jsonl").read_text()
    return [json.loads(line) | {"seconds": None} for line in text.splitlines()]


def tensors(file):
    return {name: tensor.tobytes() for name, tensor in load_file(file).items()}


def test_a_recipe_is_its_stages_one_after_another(tmp_path, recipe):
    seen = []
    best = nw.evolve(tmp_path / "run", nw.Settings(recipe=recipe), on_progress=seen.append)
    common = {"sample": 20, "population": 8, "check_every": 2}
    nw.evolve(tmp_path / "1", nw.Settings(**common, generations=4, opener="salet"))
    second = {"generations": 2, "algorithm": "es", "seed": 2**32, "start_from": tmp_path / "1"}
    nw.evolve(tmp_path / "2", nw.Settings(**common, **second))
    third = {"generations": 4, "seed": 77, "only_best": True, "start_from": tmp_path / "2"}
    assert nw.evolve(tmp_path / "3", nw.Settings(**common, **third)) == best
    last = "checkpoint.safetensors"
    assert tensors(tmp_path / "run/stages/3" / last) == tensors(tmp_path / "3" / last)

    assert nw.evaluate(tmp_path / "run") == best
    steps = [(line["stage"], line["generation"], line["games"]) for line in lines(tmp_path / "run")]
    assert steps == [
        (stage, at, 160 * at) for stage, at in [(1, 2), (1, 4), (2, 6), (3, 8), (3, 10)]
    ]
    assert [at.fraction for at in seen] == pytest.approx([at.generation / 10 for at in seen])


def test_a_recipe_resumes_in_any_stage_after_a_kill(tmp_path, recipe):
    whole, cuts = tmp_path / "whole", []

    def copy(progress):
        if progress.generation in (0, 3, 4, 5, 6, 10):
            cuts.append(shutil.copytree(whole, tmp_path / f"cut-{len(cuts)}"))

    best = nw.evolve(whole, nw.Settings(recipe=recipe, checkpoint_every=3), on_progress=copy)
    recipe.unlink()
    for cut in cuts:
        assert nw.resume(cut, {"recipe": recipe}) == best
        assert lines(cut) == lines(whole)
        assert tensors(cut / "best.safetensors") == tensors(whole / "best.safetensors")
    with pytest.raises(nw.InputError, match="seed was 0, not 5"):
        nw.resume(whole, {"seed": 5})
    with pytest.raises(nw.InputError, match="generations was 10, not 4"):
        nw.resume(whole, {"generations": 4, "population": 8})


def test_a_stage_that_a_signal_stopped_is_not_taken_for_finished(tmp_path, recipe, monkeypatch):
    monkeypatch.setattr("neurowordle.runs.loop.deferred_signals", lambda: nullcontext([15]))
    nw.evolve(tmp_path, nw.Settings(recipe=recipe))
    assert [path.name for path in (tmp_path / "stages").iterdir()] == ["1"]


def test_flags_override_every_stage_and_a_budget_is_split(recipe):
    stages = planned_stages(
        nw.Settings, {"recipe": recipe, "games": 1000, "population": 4, "seed": 3}
    )
    assert [stage["games"] for stage in stages] == [400, 200, 400]
    assert [stage["seed"] % 2**32 for stage in stages] == [3, 3, 3]
    assert len({stage["seed"] for stage in stages}) == 3
    assert all(stage["population"] == 4 and "generations" not in stage for stage in stages)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("generations = 3", "needs a table [[stage]]"),
        ("[stage]\ngenerations = 3", "needs a table [[stage]]"),
        ("[[stage]]\n[[stage]]\nelite = 1", "did you mean elites"),
        ("[[stage]]\n[[stage]]\nutility = 'ranks'", "stage 2: utility is a setting of es"),
        ("[[stage]]\nseconds = 1\n[[stage]]", "every stage a budget"),
        ("[[stage]]\n[[stage]]\nfrom = 'evolved'", "stage 2: it goes on from the stage before"),
        ("[[stage]]\nrecipe = 'original'", "can't name another recipe"),
        ("[[stage]]\nanswers = 'absent.txt'", "absent.txt"),
        ("[[stage]]\n[[stage]]\nfitness = 'absent:f'", "stage 2: can't import"),
        ("[[stage]]\n[[stage]]\nsample = 5000", "stage 2: sample is 5,000"),
        ("step = 0.1\n[[stage]]", "step is a setting of none of the stages"),
        ("[[stage]]\npopulation = 100_000_000", "would fit"),
    ],
)
def test_a_bad_recipe_is_refused_and_blocks_no_other(cli, tmp_path, recipe, text, cause):
    recipe.write_text(text)
    assert cause in cli("evolve", "--out", tmp_path / "run", "--recipe", recipe).refusal()
    assert not list(tmp_path.glob("run/*"))


@pytest.mark.parametrize("name", BUNDLED_RECIPES)
def test_a_bundled_recipe_runs(cli, tmp_path, name):
    algorithm = "move-es" if name in ("champion", "generalist") else "ga"
    size = "--population" if algorithm == "ga" else "--boards"
    flags = ["--sample", 8, size, 32, "--generations", 2, "--json"]
    result = json.loads(cli("evolve", "--out", tmp_path, "--recipe", name, *flags).out)
    assert (result["games"], result["method"]) == (8, f"evolved ({algorithm})")
