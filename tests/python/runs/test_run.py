import json
import signal
import sys
from dataclasses import replace

import pytest
from numpy.testing import assert_array_equal

import neurowordle as nw
from neurowordle.runs.folder import RunFolder

SMALL = nw.Settings(sample=40, batch=20, population=16, generations=12, check_every=3, seed=3)


def stored(folder):
    """All that a run leaves, less its timings."""
    lines = (folder / "metrics.jsonl").read_text().splitlines()
    metrics = [json.loads(line) | {"seconds": None} for line in lines]
    return nw.Model.load(folder / "best.safetensors").genome.tobytes(), metrics


def at_generation(generation, action):
    return lambda progress: action() if progress.generation == generation else None


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["ga", "es"])
def test_a_network_learns(device, tmp_path, algorithm):
    seen = []
    settings = nw.Settings(algorithm=algorithm, sample=40, population=48, generations=250)
    best = nw.evolve(tmp_path, settings, device=device, on_progress=seen.append)
    assert seen[0].best.wins <= 10
    assert best.wins >= 32
    assert [progress.generation for progress in seen] == list(range(251))
    assert seen[-1].games == 250 * 48 * 40


def test_the_folder_holds_the_best_as_it_was_reported(device, tmp_path):
    best = nw.evolve(tmp_path, replace(SMALL, mask="hard", opener="SALET"), device=device)
    model, answers = nw.Model.load(tmp_path / "best.safetensors"), tmp_path / "answers.txt"
    assert nw.evaluate(model, answers=answers, opener="salet", device=device) == best
    assert (model.mask, model.method, model.metadata["seed"]) == ("hard", "evolved (ga)", "3")
    assert tuple(model.metadata["answers"].split()) == nw.load_answers(answers)

    metrics = stored(tmp_path)[1]
    assert [(row["generation"], row["games"]) for row in metrics] == [
        (generation, generation * 16 * 20) for generation in (3, 6, 9, 12)
    ]
    assert [row["wins"] for row in metrics] == sorted(row["wins"] for row in metrics)
    assert all(row["wins"] >= row["current_wins"] for row in metrics)
    assert (metrics[-1]["wins"], metrics[-1]["mean_guesses"]) == (best.wins, best.mean_guesses)
    assert json.loads((tmp_path / "settings.json").read_text())["population"] == 16


@pytest.mark.slow
@pytest.mark.parametrize("tail_sigma", [0.0, 0.1])
def test_a_seed_gives_the_same_tensors_whatever_the_threads(backend, tmp_path, tail_sigma):
    def run(name, threads, seed):
        settings = replace(SMALL, tail_sigma=tail_sigma, seed=seed)
        nw.evolve(tmp_path / name, settings, device=replace(backend, threads=threads))
        return stored(tmp_path / name)

    assert run("one", 1, seed=3) == run("two", 2, seed=3) != run("other", 2, seed=4)


def test_the_tail_moves_only_when_it_mutates(device, tmp_path):
    def tail(name, **changes):
        nw.evolve(tmp_path / name, replace(SMALL, **changes), device=device)
        return nw.Model.load(tmp_path / name / "best.safetensors").tail

    frozen = tail("frozen")
    assert_array_equal(frozen, tail("short", generations=1))
    assert (frozen != tail("mutating", tail_sigma=0.1)).mean() > 0.9


@pytest.mark.parametrize("tail_sigma", [0.0, 0.1])
@pytest.mark.parametrize("crash_at", [3, 7])
def test_a_crashed_run_resumes_to_the_same_end(device, tmp_path, tail_sigma, crash_at):
    settings = replace(SMALL, tail_sigma=tail_sigma, checkpoint_every=5)
    whole = nw.evolve(tmp_path / "whole", settings, device=device)
    with pytest.raises(ZeroDivisionError):
        nw.evolve(
            tmp_path, settings, device=device, on_progress=at_generation(crash_at, lambda: 1 / 0)
        )
    for _ in ("unfinished", "finished"):
        assert nw.resume(tmp_path, device=device) == whole
        assert stored(tmp_path) == stored(tmp_path / "whole")


def test_ctrl_c_keeps_the_best_and_a_checkpoint(tmp_path):
    press, seen = at_generation(4, lambda: signal.raise_signal(signal.SIGINT)), []
    with pytest.raises(KeyboardInterrupt):
        nw.evolve(tmp_path, SMALL, on_progress=press)
    kept = nw.evaluate(tmp_path / "best.safetensors", answers=tmp_path / "answers.txt")
    nw.resume(tmp_path, on_progress=seen.append)
    assert (seen[0].generation, seen[0].best) == (4, kept)


def test_resuming_with_other_settings_names_them(tmp_path):
    nw.evolve(tmp_path, SMALL)
    with pytest.raises(nw.InputError, match="seed was 3, not 4; seconds was unset, not 5"):
        nw.resume(tmp_path, {"seed": 4, "population": 16, "seconds": 5})


def test_the_same_words_by_another_path_are_the_same_setting(tmp_path):
    (tmp_path / "words.txt").write_text("crane moist lumpy")
    settings = replace(SMALL, answers=tmp_path / "words.txt", sample=None)
    best = nw.evolve(tmp_path / "run", settings)
    assert nw.resume(tmp_path / "run", {"answers": f"{tmp_path}/./words.txt"}) == best
    with pytest.raises(nw.InputError, match="answers was"):
        nw.resume(tmp_path / "run", {"answers": "nyt"})


def test_resuming_never_replaces_the_best_with_a_weaker_network(tmp_path):
    best, seen = nw.evolve(tmp_path, SMALL), []
    before = stored(tmp_path)[0]
    (tmp_path / "checkpoint.safetensors").unlink()
    with pytest.raises(ZeroDivisionError):
        nw.resume(tmp_path, on_progress=lambda p: seen.append(p) or 1 / (4 - p.generation))
    assert stored(tmp_path)[0] == before
    assert all(progress.best == best for progress in seen)


def test_sigterm_waits_for_a_checkpoint(tmp_path):
    seen = []
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    try:
        with pytest.raises(SystemExit, match="terminated"):
            nw.evolve(
                tmp_path,
                SMALL,
                on_progress=at_generation(4, lambda: signal.raise_signal(signal.SIGTERM)),
            )
    finally:
        signal.signal(signal.SIGTERM, previous)
    nw.resume(tmp_path, on_progress=seen.append)
    assert seen[0].generation == 4


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("actions.txt", lambda content: b"\n".join(content.split()[::-1])),
        ("answers.txt", lambda content: content[6:]),
        ("settings.json", lambda content: content.replace(b'"population": 16,', b"")),
        ("settings.json", lambda content: b'"abc"'),
        ("checkpoint.safetensors", lambda content: content.replace(b"reports", b"rep0rts")),
        ("checkpoint.safetensors", lambda content: content[:-1]),
        ("checkpoint.safetensors", lambda content: content[:-4] + b"junk"),
        ("checkpoint.safetensors", lambda content: content.replace(b"games", b"g4mes")),
        ("checkpoint.safetensors", lambda content: content.replace(b"genomes", b"gen0mes")),
    ],
)
def test_a_damaged_run_is_refused_and_left_as_it_is(tmp_path, name, damage):
    nw.evolve(tmp_path, SMALL)
    (tmp_path / name).write_bytes(damage((tmp_path / name).read_bytes()))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(nw.InputError, match=r"edited|damaged|cut off"):
        nw.resume(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_two_runs_cannot_share_a_folder(tmp_path):
    with RunFolder(tmp_path).locked(), pytest.raises(nw.InputError, match="another run"):
        nw.evolve(tmp_path, SMALL)
    assert not list(tmp_path.iterdir())


def test_a_budget_in_seconds_ends_with_a_check(tmp_path):
    nw.evolve(tmp_path, replace(SMALL, generations=None, seconds=0.05, check_every=10**9))
    (last,) = map(json.loads, (tmp_path / "metrics.jsonl").read_text().splitlines())
    assert last["seconds"] >= 0.05


@pytest.mark.parametrize("changes", [{"population": 1}, {"population": 3}, {"sample": 1}])
def test_the_smallest_jobs_run(device, tmp_path, changes):
    settings = replace(SMALL, **changes)
    assert nw.evolve(tmp_path, settings, device=device).games == settings.sample
