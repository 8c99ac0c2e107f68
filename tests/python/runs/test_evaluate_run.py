"""`evaluate` on the folder of a run."""

import json

import pytest

import neurowordle as nw


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Its folder, and what `evolve` returned."""
    folder = tmp_path_factory.mktemp("evaluated") / "run"
    game = {"sample": 30, "held_out": 0.2, "opener": "salet", "mask": "hard"}
    return folder, nw.evolve(folder, nw.Settings(**game, population=8, generations=2), device="cpu")


def test_a_run_plays_its_own_answers_opener_and_mask(cli, run):
    folder, best = run
    assert nw.evaluate(folder, device="cpu") == best
    outcome = cli("evaluate", folder, "--device", "cpu", "--json")
    assert (json.loads(outcome.out), outcome.err) == (json.loads(json.dumps(best.as_json())), "")
    assert (best.games, best.opener, best.conditions.mask) == (24, "salet", "hard")


def test_what_is_given_wins_over_the_runs_own(run):
    folder, _ = run
    result = nw.evaluate(folder, answers=folder / "held_out.txt", opener="crane", device="cpu")
    assert (result.games, result.opener) == (6, "crane")
    with pytest.warns(nw.InputWarning, match="not among the network's actions"):
        assert nw.evaluate(folder, answers="original", device="cpu").games == 2315


def test_its_model_file_alone_points_to_the_folder(run):
    with pytest.warns(nw.InputWarning, match="plays the run's own game"):
        nw.evaluate(run[0] / "best.safetensors", device="cpu")


def test_a_folder_without_a_run_is_refused(cli, tmp_path):
    assert "holds no run" in cli("evaluate", tmp_path).refusal()


def test_one_loss_in_thousands_is_not_all_won():
    words = nw.load_guesses()[:6022]
    games = {word: (word,) for word in words} | dict.fromkeys(words[:2], ("zzzzz",))
    assert "6,020 of 6,022 won (99.9%)" in str(nw.Evaluation(games, nw.Conditions("own", False)))
