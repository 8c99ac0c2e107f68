"""The bundled networks play as the manual says."""

import json
from functools import cache

import numpy as np
import pytest

import neurowordle as nw
from neurowordle import stages
from neurowordle.game.board import board_of
from neurowordle.runs.recipes import planned_stages

GPU_ROUNDING = 4e-3  # of a score, in lengths of the policy vector


def test_champion_wins_every_game_alike_on_every_back_end(backend):
    played = nw.evaluate("champion", device=backend)
    assert (played.wins, played.total_guesses, played.conditions.actions) == (2315, 7964, 12972)
    assert (played.conditions.method, played.conditions.mask) == ("evolved (move-es)", "repeat")
    assert "opener" not in nw.Model.load("champion").metadata


@pytest.mark.slow
def test_generalist_wins_from_random_openers(device):
    played = nw.evaluate("generalist", forced_openers=10, device=device)
    assert played.forced.wins > 0.98 * played.forced.games
    assert played.forced.mean_guesses < 4.1
    assert (played.conditions.method, played.conditions.mask) == ("evolved (move-es)", "repeat")


@pytest.mark.gpu
@pytest.mark.parametrize(("name", "opener"), [("champion", None), ("generalist", "fjord")])
def test_the_gpu_plays_the_games_of_the_cpu_but_for_near_ties(name, opener):
    model = nw.Model.load(name)
    embedding = stages.output_embedding(model.genome, model.actions)
    cpu, gpu = (nw.evaluate(model, opener=opener, device=on).strategy for on in ("cpu", "cuda"))
    for answer in cpu:
        moves = enumerate(zip(cpu[answer], gpu[answer], strict=False))
        if parting := next(((turn, words) for turn, words in moves if len(set(words)) > 1), None):
            turn, words = parting
            policy = stages.policy_vector(model.genome, board_of(cpu[answer][:turn], answer))
            ours, theirs = embedding[[model.actions.index(word) for word in words]] @ policy
            assert ours - theirs < GPU_ROUNDING * np.linalg.norm(policy)


@pytest.mark.parametrize("name", ["champion", "generalist"])
def test_a_bundled_recipe_has_the_settings_that_made_its_network(name):
    (stage,) = planned_stages(nw.Settings, {"recipe": name})
    settings = nw.Settings(**stage).with_defaults("cuda", 2315)
    assert (
        json.loads(nw.Model.load(name).metadata["settings"]).items() <= settings.as_json().items()
    )


@pytest.mark.parametrize(
    ("command", "is_suggested"),
    [
        ("play cigar --opener fjord", True),
        ("play cigar --opener crane,fjord", True),
        ("evaluate evolved --forced-openers 1", True),
        ("play cigar --opener CRANE", False),  # its own
        ("play cigar", False),
        ("play cigar --opener fjord --player generalist", False),
        ("play cigar --opener fjord --player letters", False),
    ],
)
def test_generalist_is_suggested_when_an_opener_is_forced_on_another(cli, command, is_suggested):
    outcome = cli(*command.split(), "--device", "cpu", "--json")
    assert (outcome.status, "generalist" in outcome.err) == (0, is_suggested)
    assert json.loads(outcome.out)


@pytest.mark.slow
def test_advice_from_a_network_after_another_opener_suggests_generalist(cli):
    assert "generalist" in cli("suggest", "crane:bbybg", "--player", "champion").err


def test_evolved_wins_from_its_own_opener_on_every_back_end(backend):
    played = nw.evaluate("evolved", device=backend)
    assert played.wins >= 2310  # a few of its moves are near ties
    assert played.mean_guesses < 3.59
    assert (played.conditions.method, played.conditions.mask) == ("evolved (ga)", "repeat")
    assert "opener" not in nw.Model.load("evolved").metadata


def test_evolved_wide_wins_every_game_from_every_guess_on_every_back_end(backend):
    played = nw.evaluate("evolved-wide", device=backend)
    assert (played.wins, played.conditions.actions) == (2315, 12972)
    assert played.mean_guesses < 3.61
    assert played.conditions.method == "evolved (ga), then row evolution"
    assert played.conditions.mask == "repeat"
    assert "opener" not in nw.Model.load("evolved-wide").metadata


@pytest.mark.slow
def test_evolved_wide_wins_however_its_near_ties_fall(answers):
    model = nw.Model.load("evolved-wide")
    embedding = stages.output_embedding(model.genome, model.actions)
    places = {word: place for place, word in enumerate(model.actions)}

    @cache
    def near_best(board):
        policy = stages.policy_vector(model.genome, board)
        scores = embedding @ policy
        scores[[places[guess] for guess, _ in board]] = -np.inf
        near = scores >= scores.max() - GPU_ROUNDING * np.linalg.norm(policy)
        return [model.actions[place] for place in np.flatnonzero(near)]

    def longest_game(answer, guesses=()):
        if answer in guesses or len(guesses) == 6:
            return len(guesses) + (answer not in guesses)
        words = near_best(tuple(board_of(guesses, answer)))
        return max(longest_game(answer, (*guesses, word)) for word in words)

    lengths = [longest_game(answer) for answer in answers]
    assert max(lengths) == 6
    assert np.mean(lengths) < 3.61


def test_distilled_plays_the_optimum_on_every_back_end(backend):
    played = nw.evaluate("distilled", device=backend)
    assert (played.wins, played.total_guesses) == (2315, 7920)
    assert played.conditions.method == "distilled (from optimal)"


@pytest.mark.slow
def test_no_move_of_distilled_is_near_a_tie():
    model = nw.Model.load("distilled")
    games = nw.evaluate(model, device="cpu").strategy
    boards = {
        board_of(guesses[:turn], answer)
        for answer, guesses in games.items()
        for turn in range(len(guesses))
    }
    policies = np.array([stages.policy_vector(model.genome, board) for board in boards])
    scores = policies @ stages.output_embedding(model.genome, model.actions).T
    for row, board in zip(scores, boards, strict=True):
        row[[model.actions.index(guess) for guess, _ in board]] = -np.inf
    second, best = np.partition(scores, -2)[:, -2:].T
    assert ((best - second) / np.linalg.norm(policies, axis=1)).min() > 25 * GPU_ROUNDING


def test_reinforced_wins_on_its_own_and_from_other_openers(device, answers):
    played = nw.evaluate("reinforced", device=device)
    forced = [nw.evaluate("reinforced", opener=word, device=device) for word in answers[::400]]
    assert played.wins >= 2312
    assert played.mean_guesses < 3.48
    assert np.mean([games.wins for games in forced]) > 0.99 * 2315
    assert played.conditions.method.startswith("reinforced")
