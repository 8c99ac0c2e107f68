import json
from dataclasses import replace

import numpy as np
import pytest

import neurowordle as nw
from neurowordle import rules

SMALL = nw.Settings(algorithm="map-elites", sample=30, population=16, cells=(12, 9), seed=2)


def behaviours_of(model, answers, device):
    """The opener's information and the share of possible guesses, by the plain rules."""
    games = nw.evaluate(model, answers=answers, device=device).strategy
    left, possible = [], []
    for answer, guesses in games.items():
        rows = [(guess, nw.feedback(guess, answer)) for guess in guesses]
        left.append(len(rules.candidates(rows[:1], answers)))
        possible += [bool(rules.candidates(rows[:at], [guesses[at]])) for at in range(1, len(rows))]
    return np.log(len(answers) / np.array(left)).mean() / np.log(len(answers) + 1), np.mean(
        possible
    )


def test_each_elite_plays_as_its_cell_says(device):
    trainer = nw.Trainer.create(SMALL, device=device)
    for _ in range(4):
        trainer.step(0)
    elites = trainer.report()["map"]["elites"]
    assert len({tuple(elite["cell"]) for elite in elites}) == len(elites) > 3
    for elite, slot in zip(elites, trainer.state.elites.slots, strict=True):
        model = trainer.population.model(slot)
        place = np.multiply(behaviours_of(model, trainer.task.answers, device), SMALL.cells)
        assert place == pytest.approx(np.add(elite["cell"], 0.5), abs=0.5001)
        played = nw.evaluate(model, answers=trainer.task.answers, device=device)
        assert (elite["opener"], elite["win_share"]) == (played.opener, played.wins / 30)


def test_a_cell_keeps_the_fittest_until_it_plays_again():
    spread = (lambda results: np.arange(16) % 4 / 4, lambda results: np.zeros(16))
    trainer = nw.Trainer.create(replace(SMALL, behaviours=spread, cells=(4, 1)), device="cpu")

    def tell(fitness):
        slots = trainer.ask(0)
        trainer.play()
        trainer.tell(fitness)
        return slots, trainer.state.elites

    first, elites = tell(np.arange(16.0)[::-1])
    assert (elites.slots.tolist(), elites.fitness.tolist()) == (first[12:].tolist(), [3, 2, 1, 0])
    second, elites = tell(np.full(16, 50.0))
    assert second[-2:].tolist() == first[12:14].tolist()  # an eighth of the generation
    assert elites.fitness.tolist() == [50, 50, 1, 0]


@pytest.mark.slow
def test_it_learns_and_writes_its_map(device, tmp_path):
    settings = replace(SMALL, population=48, generations=120, sigma_start=0.4, check_every=40)
    assert nw.evolve(tmp_path, settings, device=device).wins >= 20
    stored = json.loads((tmp_path / "map.json").read_text())
    last = json.loads((tmp_path / "metrics.jsonl").read_text().splitlines()[-1])
    assert [(axis["name"], axis["cells"]) for axis in stored["axes"]] == [
        ("opener", 12),
        ("possible", 9),
    ]
    assert last["cells"] == len(stored["elites"]) == round(108 * last["coverage"])


def test_a_behaviour_must_be_a_share():
    trainer = nw.Trainer.create(replace(SMALL, behaviours=("opener", lambda r: r.boards)))
    with pytest.raises(nw.InputError, match="<lambda> must be from 0 to 1"):
        trainer.step(0)
