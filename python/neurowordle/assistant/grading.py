"""A game in review: how much of its length was skill, and how much was luck."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from neurowordle._native import feedback, parse_word
from neurowordle.assistant.appraisal import Appraiser, Suggestion, bucket_sizes
from neurowordle.assistant.board import WON, is_over, is_won, next_guess
from neurowordle.game.rules import Board, candidates
from neurowordle.game.words import WordSource, load_answers, load_guesses
from neurowordle.players.base import GameRules
from neurowordle.players.loading import cpu_threads
from neurowordle.solvers import Puzzle
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError, warn


@dataclass(frozen=True)
class ReviewedTurn:
    guess: str
    tiles: str
    before: int
    """How many words were left."""
    after: int
    remaining: tuple[str, ...]
    """Those left after it."""
    played: Suggestion
    best: Suggestion
    """The guess itself, if none is better."""
    skill: float
    """Expected guesses given away: 0 is perfect."""
    luck: float
    """Expected guesses that the tiles saved. Below 0, they were unkind."""
    luckier_than: float
    """The share of the possible answers that would have left more words, and half of the ties."""
    exact: bool
    """If not, the best guess, the skill or the luck rests on an estimate."""


@dataclass(frozen=True)
class Review:
    """A finished game's guesses, with 7 for a loss, are `par + skill - luck`."""

    answer: str
    hard: bool
    turns: tuple[ReviewedTurn, ...]

    @property
    def won(self) -> bool:
        return self.turns[-1].tiles == WON

    @property
    def par(self) -> float:
        """The expected guesses of the best play."""
        return self.turns[0].played.expected_guesses - self.turns[0].skill

    @property
    def skill(self) -> float:
        return sum(turn.skill for turn in self.turns)

    @property
    def luck(self) -> float:
        return sum(turn.luck for turn in self.turns)

    def as_json(self) -> dict[str, Any]:
        names = ("answer", "hard", "won", "par", "skill", "luck")
        return {name: getattr(self, name) for name in names} | {
            "turns": [asdict(turn) for turn in self.turns]
        }


def review(
    answer: str,
    moves: Iterable[str] | str,
    *,
    seconds: float | None = None,
    answers: WordSource = "original",
    guesses: WordSource = "nyt",
    hard: bool = False,
    device: Device | DeviceChoice = "cpu",
) -> Review:
    """Grades each of the guesses `moves`. `seconds` is for each turn, as in `suggest`."""
    rules = _rules_with(parse_word(answer), load_answers(answers), load_guesses(guesses), hard)
    answer = answer.lower()
    text = moves if isinstance(moves, str) else " ".join(moves)
    board = _play(text.replace(",", " ").split(), answer, rules)
    puzzle = Puzzle(rules.answers, rules.guesses, hard=hard, threads=cpu_threads(device))
    return Review(answer, hard, tuple(_graded(board, puzzle, seconds))[::-1])


def _rules_with(
    answer: str, answers: tuple[str, ...], guesses: tuple[str, ...], hard: bool
) -> GameRules:
    """Today's game has answers that no published list holds."""
    if answer in answers:
        return GameRules(answers, guesses, hard)
    if answer not in guesses:
        raise InputError(f"the answer {answer!r} is not a legal word (--guesses sets the list)")
    warn(f"{answer!r} is not among the listed answers, so it is added to them")
    return GameRules((*answers, answer), guesses, hard)


def _play(moves: Iterable[str], answer: str, rules: GameRules) -> Board:
    board: Board = ()
    for number, move in enumerate(moves, start=1):
        try:
            guess = next_guess(move, board, rules)
        except InputError as error:
            raise InputError(f"row {number} ({move}): {error}") from None
        board = (*board, (guess, feedback(guess, answer)))
    if not board:
        raise InputError("there is no guess to review; give the answer and then the guesses")
    return board


def _graded(board: Board, puzzle: Puzzle, seconds: float | None) -> Iterator[ReviewedTurn]:
    """Last turn first, since a turn's luck depends on the worth of the board that it leaves."""
    after = tuple(sorted(candidates(board, puzzle.answers)))
    still_needed, exact_after = float(not is_won(board)), True
    if not is_over(board):
        appraiser = Appraiser(puzzle, board, after, seconds)
        still_needed, exact_after = appraiser.best(1)[0].expected_guesses, appraiser.proven

    for turn in reversed(range(len(board))):
        guess, tiles = board[turn]
        before = tuple(sorted(candidates(board[:turn], puzzle.answers)))
        appraiser = Appraiser(puzzle, board[:turn], before, seconds)
        (best,), (played,) = appraiser.best(1, also=[guess]), appraiser.appraise([guess])
        if (played.win_chance, played.expected_guesses) == (best.win_chance, best.expected_guesses):
            best = played
        # A guess that risks the game can be quicker than the best one, and then gives none away.
        least = min(best.expected_guesses, played.expected_guesses)
        yield ReviewedTurn(
            guess,
            tiles,
            before=len(before),
            after=len(after),
            remaining=after,
            played=played,
            best=best,
            skill=played.expected_guesses - least,
            luck=played.expected_guesses - 1 - still_needed,
            luckier_than=_luckier_than(guess, tiles, before),
            exact=appraiser.proven and played.exact and exact_after,
        )
        after, still_needed, exact_after = before, least, appraiser.proven


def _luckier_than(guess: str, tiles: str, before: tuple[str, ...]) -> float:
    sizes = bucket_sizes(guess, before)
    left = {pattern: size * (pattern != WON) for pattern, size in sizes.items()}
    worse = sum(size for pattern, size in sizes.items() if left[pattern] > left[tiles])
    alike = sum(size for pattern, size in sizes.items() if left[pattern] == left[tiles])
    return (worse + alike / 2) / len(before)
