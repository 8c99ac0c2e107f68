import numpy as np
import pytest

import neurowordle as nw
from neurowordle import stages, training
from neurowordle.game.spec import GameSpec

FLOAT32_SUMS = 1e-4  # of the largest score: the two sum in different orders


def boards_of_a_game():
    rows = [(guess, nw.feedback(guess, "tenet")) for guess in ("eerie", "qajaq", "error") * 2]
    return [rows[:turns] for turns in range(6)]


def test_the_module_scores_as_the_native_forward_pass_does(random_model, device):
    network, boards = training.Network(random_model).to(device.kind), boards_of_a_game()
    scores = network(network.features(boards).to(device.kind)).detach().cpu().numpy()
    embedding = stages.output_embedding(random_model.genome, random_model.actions)
    expected = np.array([embedding @ stages.policy_vector(random_model.genome, b) for b in boards])
    np.testing.assert_allclose(scores, expected, atol=FLOAT32_SUMS * np.abs(expected).max())


def test_the_module_holds_the_files_tensors_and_gives_them_back(random_model, tmp_path):
    from safetensors.torch import load_file

    random_model.save(tmp_path / "model.safetensors")
    blank = nw.Model(np.zeros_like(random_model.genome), random_model.actions)
    network = training.Network(blank)
    network.load_state_dict(load_file(tmp_path / "model.safetensors"))
    assert network.to_model().genome.tobytes() == random_model.genome.tobytes()


def test_a_sixth_row_is_refused():
    with pytest.raises(nw.InputError, match="5 turn slots, not 6"):
        training.Network.features([[("crane", "bbbbb")] * 6])


def test_the_arenas_features_are_the_modules():
    from neurowordle.runs.task import Task
    from neurowordle.training.arena import Arena

    task, boards = Task(GameSpec(("tenet",)), ("error", "eerie")), boards_of_a_game()
    arena = Arena(task, "repeat", "qajaq", nw.select_device("cpu"))
    assert arena.features(arena.numbered(boards)).equal(training.Network.features(boards))


def test_it_takes_the_observations_of_the_environment(evolved):
    pytest.importorskip("gymnasium")
    import torch

    from neurowordle.environment import WordleEnv

    network, environment = training.Network(evolved), WordleEnv()
    empty, _ = environment.reset(options={"answer": "cigar"})
    observation, *_, info = environment.step(int(network(empty).argmax()))
    expected = network(network.features([[], info["board"]]))
    assert torch.allclose(network(np.stack([empty, observation])), expected)
    assert torch.allclose(network(torch.as_tensor(observation)), expected[1], atol=1e-3)
    with pytest.raises(nw.InputError, match=r"not \[870\]"):
        network(observation.ravel())
