"""Each method learns, on both devices."""

import json
from dataclasses import replace

import numpy as np
import pytest

import neurowordle as nw

RHYMES = [word for word in nw.load_answers() if word.endswith(("ight", "atch", "ound"))]
WORDS = sorted({*RHYMES, *nw.load_answers()[::100]})
IMITATION = nw.Imitation(answers=WORDS, actions="answers", teacher="buckets", generations=80)
REINFORCEMENT = nw.Reinforcement(answers=WORDS, generations=300, batch=64)


def reports(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


@pytest.mark.slow
def test_a_pupil_plays_its_teachers_games_by_a_margin(device, tmp_path):
    learned = nw.train(tmp_path, replace(IMITATION, generations=150), device=device)
    assert nw.evaluate(tmp_path / "start.safetensors", answers=WORDS).wins < len(WORDS) / 2
    assert learned.strategy == nw.evaluate("buckets", answers=WORDS, guesses=WORDS).strategy
    assert learned.conditions.method == "distilled (from buckets)"
    assert reports(tmp_path)[-1]["least_margin"] > IMITATION.margin
    assert nw.Model.load(tmp_path / "best.safetensors").metadata["generation"] == "150"


@pytest.mark.slow
def test_a_strategy_file_teaches_as_its_solver_does(tmp_path):
    nw.evaluate("buckets", answers=WORDS, guesses=WORDS).save_strategy(tmp_path / "tree.txt")
    genomes = []
    for name, teacher in (("solver", "buckets"), ("file", tmp_path / "tree.txt")):
        nw.train(tmp_path / name, replace(IMITATION, teacher=teacher, generations=20), device="cpu")
        genomes.append(nw.Model.load(tmp_path / name / "best.safetensors").genome.tobytes())
    assert genomes[0] == genomes[1]


@pytest.mark.slow
@pytest.mark.parametrize("teacher", ["buckets", "optimal"])
def test_the_pupils_own_boards_join_the_lessons(tmp_path, teacher):
    settings = replace(IMITATION, teacher=teacher, generations=6, check_every=2)
    nw.train(tmp_path / "without", settings)
    nw.train(tmp_path / "with", replace(settings, pupil_boards=True))
    fixed, growing = ([row["boards"] for row in reports(tmp_path / x)] for x in ("without", "with"))
    assert fixed == [growing[0]] * 3
    assert growing[0] < growing[1] <= growing[2]


@pytest.mark.slow
def test_reinforcement_learns_from_any_opener_with_no_teacher(device, tmp_path):
    words = nw.load_answers()[::50]
    learned = nw.train(tmp_path, replace(REINFORCEMENT, answers=words), device=device)
    best, start = (tmp_path / f"{name}.safetensors" for name in ("best", "start"))
    forced = [nw.evaluate(best, answers=words, opener=word).wins for word in words[::5]]
    assert nw.evaluate(start, answers=words).wins < len(words) / 2
    assert learned.wins == len(words)
    assert learned.mean_guesses < 2.6
    assert np.mean(forced) > 0.85 * len(words)


@pytest.mark.filterwarnings("ignore:.*not among the network's actions")
@pytest.mark.parametrize("mask", ["repeat", "hard", "consistent"])
def test_reinforcement_survives_boards_that_allow_no_action(tmp_path, mask):
    settings = replace(REINFORCEMENT, actions=WORDS[:3], mask=mask, generations=5, opener="qajaq")
    assert nw.train(tmp_path, settings).opener == "qajaq"
    assert np.isfinite(reports(tmp_path)[-1]["loss"])


def test_the_critic_learns_the_mean_cost_and_takes_the_unseen_for_lost():
    from neurowordle.training.critic import Critic

    critic = Critic(answer_count=4, loss_cost=10)
    critic.observe(2, np.array([1, 1, 2] * 500), np.array([1, 2, 2.5] * 500))
    assert critic.values()[1] == pytest.approx([1.5, 2.5, 8, 8], abs=0.001)
    assert critic.values()[5] == pytest.approx([4] * 4)


def test_the_exact_teachers_labels_do_not_depend_on_what_it_was_asked_before():
    from neurowordle.runs.task import Task
    from neurowordle.training.arena import Arena
    from neurowordle.training.lessons import Teacher

    settings, device = replace(IMITATION, teacher="optimal"), nw.select_device("cpu")
    task = Task.of(settings)
    arena = Arena(task, "repeat", None, device)
    used = Teacher(settings, task, arena, device)
    lessons = used.own_games()
    for opener in WORDS[::8]:
        games = nw.evaluate("optimal", answers=WORDS, guesses=WORDS, opener=opener).strategy
        first = used.extended(lessons, {answer: games[answer][:2] for answer in games})
        fresh = Teacher(settings, task, arena, device)
        labels = [teacher.extended(first, games).actions.tolist() for teacher in (used, fresh)]
        assert labels[0] == labels[1]
