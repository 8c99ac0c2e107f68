"""Generalisation as a measure, and as something to train for."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurowordle as nw
from neurowordle.game.spec import GameSpec
from neurowordle.runs.random_starts import RandomStarts
from neurowordle.runs.task import Task

WORDS = ("crane", "moist", "lumpy", "plank", "salet")


@given(st.integers(0, 99), st.lists(st.integers(1, 5), min_size=1), st.integers(1, 9))
def test_a_random_start_is_unfinished_and_repeats_no_word(seed, row_counts, variety):
    task, answers = Task(GameSpec(WORDS), WORDS[::-1]), np.arange(40) % 5
    starts = RandomStarts(task).draw(
        answers, 5, 1, row_counts, variety, np.random.default_rng(seed)
    )
    assert len(set(starts[:, 0]) - {-1}) <= variety
    for answer, start in zip(answers, starts.tolist(), strict=True):
        words = [task.actions[action] for action in start if action >= 0]
        assert start[len(words) :] == [-1] * (len(start) - len(words))
        assert len({*words, WORDS[answer]}) == len(words) + 1


def test_the_share_of_forced_games_is_the_setting(device):
    settings = nw.Settings(forced_openers=0.25, batch=1000, population=1, depth=2)
    trainer = nw.Trainer.create(settings, device=device)
    trainer.ask(0)
    results = trainer.play(keep_games=True)
    openers = results.games.actions[0, :, 0]
    assert len(set(openers)) == 2
    assert (openers != results.opener[0]).mean() == pytest.approx(0.25, abs=0.04)


@pytest.mark.parametrize("player", ["evolved", "buckets"])
def test_evaluate_plays_every_answer_from_each_drawn_opener(cli, tmp_path, answers, player):
    words = answers[::40]
    (tmp_path / "w.txt").write_text("\n".join(words))
    flags = ["--answers", tmp_path / "w.txt", "--forced-openers", 3, "--json"]
    forced = json.loads(cli("evaluate", player, *flags).out)["forced"]
    each = [nw.evaluate(player, answers=words, opener=word) for word in forced["openers"]]
    assert len(set(forced["openers"]) & set(words)) == 3
    assert (forced["games"], forced["wins"]) == (3 * len(words), sum(one.wins for one in each))
    assert forced["mean_guesses"] == pytest.approx(np.mean([one.mean_guesses for one in each]))
    other = json.loads(cli("evaluate", player, *flags, "--seed", 1).out)["forced"]
    assert other["openers"] != forced["openers"]


@pytest.mark.parametrize(
    ("model", "fewest", "most"), [("evolved", 0, 0.15), ("reinforced", 0.97, 1)]
)
def test_the_metrics_tell_a_memorised_tree_from_a_player(tmp_path, model, fewest, most):
    actions = "answers" if model == "evolved" else "guesses"
    still = {"population": 1, "batch": 1, "generations": 1, "sigma_start": 1e-6}
    nw.evolve(tmp_path, nw.Settings(start_from=model, actions=actions, **still))
    line = json.loads((tmp_path / "metrics.jsonl").read_text())
    assert line["wins"] > 2300
    assert fewest <= line["forced_wins"] / line["forced_games"] <= most


def test_forced_guesses_should_leave_the_network_a_turn():
    with pytest.raises(nw.InputError, match="a depth of 2 leaves the network no guess"):
        nw.Settings(depth=2, forced_openers=0.5, forced_rows=(2,))
    with pytest.warns(nw.InputWarning, match="no guess after crane,sloth"):
        nw.Trainer.create(nw.Settings(depth=2, opener="crane,sloth", population=2), device="cpu")
