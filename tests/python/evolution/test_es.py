from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import neurowordle as nw
from neurowordle.evolution.es import pair_slopes
from neurowordle.genome import LAYER_SCALES, LAYERS

SETTINGS = nw.Settings(algorithm="es", sample=40, population=32, decay=0, step=0.05, seed=2)


def test_children_are_mirror_images_around_the_centre(device):
    trainer = nw.Trainer.create(SETTINGS, device=device)
    noise = trainer.population.read(trainer.ask(0)) - trainer.state.centre
    assert_allclose(noise[0::2], -noise[1::2], atol=2e-3)
    assert abs(np.corrcoef(noise[0], noise[2])[0, 1]) < 0.02


@pytest.mark.slow
def test_the_steps_are_those_of_adamw(device):
    torch = pytest.importorskip("torch")
    trainer = nw.Trainer.create(replace(SETTINGS, decay=0.01), device=device)
    sizes = [(layer.inputs + 1) * layer.outputs for layer in LAYERS]
    units, random = np.repeat(LAYER_SCALES, sizes), np.random.default_rng(0)
    centre = torch.tensor(trainer.state.centre / units, requires_grad=True)
    adamw = torch.optim.AdamW([centre], lr=0.05, betas=(0.5, 0.99), weight_decay=0.01 / 0.05)
    for _ in range(3):
        children = trainer.population.read(trainer.ask(0)).astype(float)
        fitness = random.normal(size=32)
        trainer.tell(fitness)
        slopes = fitness[0::2] - fitness[1::2]
        slopes /= np.sqrt(np.mean(slopes**2))
        centre.grad = torch.tensor(slopes @ (children[0::2] - children[1::2]))
        adamw.step()
        # A gradient that is nearly zero may round to either sign.
        errors = np.abs(trainer.state.centre / units - centre.detach().numpy())
        assert np.quantile(errors, 0.999) < 1e-4


def test_each_pair_plays_a_batch_of_its_own(device):
    trainer = nw.Trainer.create(replace(SETTINGS, batch=8, opener="crane"), device=device)
    trainer.ask(0)
    first_tiles = trainer.play(keep_games=True).games.patterns[:, :, 0]
    assert_array_equal(first_tiles[0::2], first_tiles[1::2])
    assert len(np.unique(first_tiles, axis=0)) > 8


@given(
    st.lists(st.tuples(st.floats(), st.floats()), min_size=1, max_size=20),
    st.sampled_from(["differences", "ranks"]),
)
def test_slopes_are_bounded_and_never_point_the_wrong_way(pairs, utility):
    fitness = np.where(np.isfinite(pairs), pairs, np.inf)
    slopes = pair_slopes(fitness.ravel(), utility)
    assert np.mean(slopes**2) == pytest.approx(float(slopes.any()))
    assert (slopes[fitness[:, 0] <= fitness[:, 1]] <= 0).all()
    assert (slopes[fitness[:, 0] >= fitness[:, 1]] >= 0).all()


def test_ranks_ignore_how_far_an_outlier_lies():
    near, far = np.array([0.0, 1, 3, 2]), np.array([0.0, 1, 300, 2])
    assert_array_equal(pair_slopes(near, "ranks"), pair_slopes(far, "ranks"))
    assert pair_slopes(far, "differences")[0] == pytest.approx(0, abs=0.01)
