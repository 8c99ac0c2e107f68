"""The bundled networks play as the manual says."""

import numpy as np

import neurowordle as nw
from neurowordle import stages
from neurowordle.players.base import board_of

GPU_ROUNDING = 4e-3  # of a score, in lengths of the policy vector


def test_evolved_wins_from_its_own_opener_on_every_back_end(backend):
    played = nw.evaluate("evolved", device=backend)
    assert played.wins >= 2310  # a few of its moves are near ties
    assert played.mean_guesses < 3.59
    assert (played.conditions.method, played.conditions.mask) == ("evolved (ga)", "repeat")
    assert "opener" not in nw.Model.load("evolved").metadata


def test_distilled_plays_the_optimum_on_every_back_end(backend):
    played = nw.evaluate("distilled", device=backend)
    assert (played.wins, played.total_guesses) == (2315, 7920)
    assert played.conditions.method == "distilled (from optimal)"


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
