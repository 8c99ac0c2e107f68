import numpy as np
import pytest

import neurowordle as nw
import oracle
from neurowordle import stages

# Near ties may go either way, and each changes a few games.
TOTAL_TOLERANCE = 12


@pytest.fixture(scope="module")
def plain_total(evolved, answers):
    network = oracle.Network(evolved.tensors, evolved.actions)

    def total_from(board, candidates):
        if len(board) == 6:
            return 7 * len(candidates)
        scores = network.embedding @ network.policy(board)
        scores[[evolved.actions.index(guess) for guess, _ in board]] = -np.inf
        guess, buckets = evolved.actions[scores.argmax()], {}
        for answer in candidates:
            buckets.setdefault(oracle.tiles_for(guess, answer), []).append(answer)
        return sum(
            len(board) + 1 if tiles == "ggggg" else total_from([*board, (guess, tiles)], words)
            for tiles, words in buckets.items()
        )

    return total_from([], answers)


def test_the_bundled_network_plays_as_the_oracle_says(backend, plain_total):
    evaluation = nw.evaluate("evolved", device=backend)
    assert abs(evaluation.total_guesses - plain_total) <= TOTAL_TOLERANCE
    assert evaluation.wins == sum(evaluation.histogram[:6]) >= 0.97 * 2315
    assert evaluation.mean_guesses == pytest.approx(plain_total / 2315, abs=TOTAL_TOLERANCE / 2315)
    assert evaluation.conditions == nw.Conditions("network", False, "repeat", 2315, "evolved (ga)")


def test_a_game_is_the_plain_models(random_model):
    grid = nw.WordleGrid(random_model.actions[3])
    while not grid.is_over():
        grid.play(stages.choose_word(random_model.genome, random_model.actions, grid.board, "hard"))
    game = nw.play(grid.answer, random_model, hard=True)
    assert list(zip(game.guesses, game.tiles, strict=True)) == grid.board
    assert (game.won, game.conditions.mask) == (grid.is_won(), "hard")


def test_hard_raises_only_the_repeat_mask(random_model):
    def mask(**options):
        return nw.evaluate(random_model, answers=random_model.actions, **options).conditions.mask

    assert (mask(hard=True), mask(hard=True, mask="consistent")) == ("hard", "consistent")


def test_an_opener_is_any_legal_guess(evolved):
    assert nw.evaluate(evolved, opener="SALET").opener == "salet"
    assert nw.play("cigar", evolved, opener="tarse", guesses="nyt").guesses[0] == "tarse"
    with pytest.raises(nw.InputError, match="'tarse' is not a legal guess"):
        nw.evaluate(evolved, opener="tarse")


def test_answers_outside_the_actions_are_lost_with_a_warning(random_model):
    with pytest.warns(nw.InputWarning, match="1 of 2 answers .* xylyl"):
        result = nw.evaluate(random_model, answers=["aback", "xylyl"], mask="consistent")
    assert result.wins == 1
    with pytest.warns(nw.InputWarning, match="can't win"):
        game = nw.play("xylyl", random_model, mask="consistent")
    assert not game.won
    assert len(game.guesses) < 6


def test_overflow_is_an_error_and_not_a_result(device):
    model = nw.Model(np.full(150_528 + 2 * 38, 60_000, np.float16), ["crane", "moist"])
    with pytest.raises(nw.InputError, match="overflow"):
        nw.evaluate(model, answers=model.actions, device=device)
