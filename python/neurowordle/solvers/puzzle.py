"""What every solver is given, and what it gives back."""

from collections.abc import Mapping

from neurowordle import _native
from neurowordle.game.rules import require_room_for_patterns
from neurowordle.game.words import WordSource, load_answers, load_guesses
from neurowordle.system.device import select_device
from neurowordle.system.errors import InputError

GamesByAnswer = Mapping[str, tuple[str, ...]]
"""The guesses that follow the board for each answer that fits it, in alphabetical order of answers.

A game is won if its last guess is its answer. A lost one stops when the sixth row is full.
"""


class Puzzle:
    """The word lists and the mode of one game, ready for the solvers. Threads may share it."""

    def __init__(
        self,
        answers: WordSource = "original",
        guesses: WordSource = "original",
        *,
        hard: bool = False,
        threads: int | None = None,
    ) -> None:
        device = select_device("cpu", threads)
        self.answers = load_answers(answers)
        listed = load_guesses(guesses)
        self.guesses = tuple(dict.fromkeys(listed + self.answers))
        """Every legal guess, which each answer is."""
        self.hard = hard
        self.threads = device.threads
        require_room_for_patterns(len(self.guesses), len(self.answers))
        self.lexicon = _native.Lexicon(self.answers, listed, hard, device.name)


def total_guesses(games: GamesByAnswer) -> int:
    """A lost game counts as one guess more than it had: seven, from an empty board."""
    return sum(len(guesses) + (guesses[-1] != answer) for answer, guesses in games.items())


def require_time_limit(seconds: float | None) -> None:
    if seconds is not None and not seconds > 0:
        raise InputError(f"the time limit must be above 0 seconds, not {seconds}")
