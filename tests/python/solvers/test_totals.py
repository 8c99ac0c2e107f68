import json

import pytest

import neurowordle as nw
from neurowordle.solvers import Puzzle, opener_totals, optimal
from neurowordle.solvers.progress_file import opened


@pytest.fixture(scope="module")
def puzzle(answers):
    return Puzzle(answers[::30], answers[::25], threads=2)


def test_every_opener_gets_the_total_that_its_own_search_gives(puzzle):
    results = opener_totals(puzzle)
    assert {result.word for result in results} == set(puzzle.guesses)
    assert [result.total for result in results] == sorted(result.total for result in results)
    for word, total, _ in results[::20]:
        assert optimal(puzzle, openers=word).total == total


def test_an_interrupted_search_resumes_from_its_file(puzzle, tmp_path):
    file, seen = tmp_path / "totals.jsonl", []
    whole = opener_totals(puzzle, progress_file=file)
    header, *lines = file.read_bytes().splitlines(keepends=True)
    assert len(lines) == len(whole)

    # A false total shows that a saved opener is not searched again. The last line is cut off.
    marked = json.dumps(json.loads(lines[0]) | {"total": 1}).encode() + b"\n"
    file.write_bytes(b"".join([header, marked, *lines[1:9], lines[9][:7]]))
    resumed = opener_totals(puzzle, progress_file=file, on_progress=seen.append)
    assert resumed[0].total == 1
    assert set(resumed[1:]) < set(whole)
    assert len(resumed) == len(whole) == len(file.read_bytes().splitlines()) - 1
    assert seen[-1][1:] == (len(whole), len(whole), resumed[0].word, 1)


def test_a_time_limit_returns_only_what_was_proven():
    assert opener_totals(Puzzle(), "fuzzy", seconds=0.01) == ()


def test_a_wrong_file_is_refused_and_left_as_it_is(puzzle, answers, tmp_path):
    file, notes = tmp_path / "totals.jsonl", tmp_path / "notes.txt"
    opener_totals(puzzle, 2, progress_file=file)
    notes.write_text("my notes")
    damaged = tmp_path / "damaged.jsonl"
    damaged.write_bytes(file.read_bytes() + b'{"word": "zzzzz", "total": 3}\n')
    other_game = Puzzle(answers[::30], answers[::25], turns=5)
    for game, path, reason in [
        (other_game, file, "another game"),
        (puzzle, notes, "not a file of openers' totals"),
        (puzzle, damaged, "line 4 is damaged"),
    ]:
        before = path.read_bytes()
        with pytest.raises(nw.InputError, match=reason):
            opener_totals(game, progress_file=path)
        assert path.read_bytes() == before
    with opened(file, puzzle.game), pytest.raises(nw.InputError, match="another search is using"):
        opener_totals(puzzle, progress_file=file)
