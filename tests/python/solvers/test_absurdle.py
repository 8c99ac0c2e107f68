import random
from collections.abc import Sequence
from functools import cache

import pytest

from neurowordle import InputError, load_answers, rules
from neurowordle.solvers import Heuristic, Puzzle, adversary_reply, shortest_absurdle_win


def replay(guesses: Sequence[str], remaining: Sequence[str]) -> tuple[list[int], str]:
    counts = []
    for guess in guesses:
        tiles, remaining = adversary_reply(guess, remaining)
        counts.append(len(remaining))
    return counts, tiles


@cache
def can_win(turns: int, remaining: tuple[str, ...], legal: tuple[str, ...], hard: bool) -> bool:
    for guess in legal if turns > 0 else ():
        tiles, left = adversary_reply(guess, remaining)
        allowed = rules.hard_mode_guesses([(guess, tiles)], legal) if hard else legal
        if tiles == "ggggg" or can_win(turns - 1, tuple(left), tuple(allowed), hard):
            return True
    return False


@pytest.mark.parametrize(
    ("guesses", "counts"),
    [("agile snort dumpy chuck", [263, 14, 1, 1]), ("arson plied beech fugue", [260, 17, 1, 1])],
)
def test_the_known_games(guesses: str, counts: list[int]) -> None:
    assert replay(guesses.split(), load_answers()) == (counts, "ggggg")


def test_buckets_wins_in_five() -> None:
    puzzle = Puzzle()
    buckets, remaining, board = Heuristic("buckets", puzzle), puzzle.answers, []
    for _ in range(5):
        guess = buckets.choose(board)
        tiles, remaining = adversary_reply(guess, remaining)
        board.append((guess, tiles))
    assert tiles == "ggggg"


def test_the_shortest_win_takes_four() -> None:
    guesses, proven = shortest_absurdle_win(Puzzle())
    assert (len(guesses), proven) == (4, True)
    assert replay(guesses, load_answers())[1] == "ggggg"


@pytest.mark.slow
@pytest.mark.parametrize("hard", [False, True])
def test_no_win_is_shorter_on_small_lists(hard: bool) -> None:
    chance = random.Random(3)
    alike = [word for word in load_answers() if word.endswith(("ight", "atch", "ound"))]
    for _ in range(12):
        puzzle = Puzzle(chance.sample(alike, 11), chance.sample(load_answers(), 3), hard=hard)
        guesses, proven = shortest_absurdle_win(puzzle)
        assert proven
        assert replay(guesses, puzzle.answers)[1] == "ggggg"
        assert not can_win(len(guesses) - 1, puzzle.answers, puzzle.guesses, hard)


def test_the_adversary_needs_a_word() -> None:
    with pytest.raises(InputError, match="no word remains"):
        adversary_reply("crane", [])
