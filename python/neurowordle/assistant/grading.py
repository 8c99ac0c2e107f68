"""A game in review: how much of its length was skill, and how much was luck."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from neurowordle._native import feedback, parse_word
from neurowordle.assistant.appraisal import Appraiser, Suggestion
from neurowordle.game.board import ALL_GREEN, Board, buckets_of, is_won
from neurowordle.game.rules import candidates
from neurowordle.game.spec import GameSpec
from neurowordle.game.words import WordSource
from neurowordle.solvers.puzzle import Puzzle, puzzle_of
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError, warn


@dataclass(frozen=True)
class ReviewedTurn:
    guess: str
    tiles: str
    before: int
    """How many words were possible before the guess."""
    after: int
    remaining: tuple[str, ...]
    """The words that were still possible after it."""
    played: Suggestion
    best: Suggestion
    """The guess itself, if none is better."""
    skill: float
    """Expected guesses given away: 0 is perfect."""
    luck: float
    """Expected guesses that the tiles saved. It is below 0 if they cost guesses."""
    luckier_than: float
    """The share of the possible answers that would have left more words, and half of the ties."""
    exact: bool
    """If False, the best guess, the skill or the luck rests on an estimate."""


@dataclass(frozen=True)
class Review:
    """A finished game's guesses, with 7 for a loss, are `par + skill - luck`."""

    answer: str
    hard: bool
    turns: tuple[ReviewedTurn, ...]

    @property
    def won(self) -> bool:
        return self.turns[-1].tiles == ALL_GREEN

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


@checked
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
    answer = parse_word(answer)
    game = _with_answer(answer, GameSpec.load(answers, guesses, hard=hard))
    text = moves if isinstance(moves, str) else " ".join(map(str, moves))
    return review_game(answer, text.replace(",", " ").split(), puzzle_of(game, device), seconds)


def review_game(
    answer: str, moves: Iterable[str], puzzle: Puzzle, seconds: float | None = None
) -> Review:
    """`review`, in a game that is already loaded and has the answer among its answers."""
    board = _checked_board(moves, answer, puzzle.game)
    return Review(answer, puzzle.hard, tuple(_graded_turns(board, puzzle, seconds))[::-1])


def _with_answer(answer: str, game: GameSpec) -> GameSpec:
    """The daily game has answers that no published list holds, so any legal word is accepted."""
    if answer in game.answers:
        return game
    if answer not in game.legal:
        raise InputError(f"the answer {answer!r} is not a legal word (--guesses sets the list)")
    warn(f"{answer!r} is not among the listed answers, so it is added to them")
    return game.with_answers((*game.answers, answer))


def _checked_board(moves: Iterable[str], answer: str, game: GameSpec) -> Board:
    board: Board = ()
    for number, move in enumerate(moves, start=1):
        try:
            guess = game.next_guess(move, board)
        except InputError as error:
            raise InputError(f"row {number} ({move}): {error}") from None
        board = (*board, (guess, feedback(guess, answer)))
    if not board:
        raise InputError("there is no guess to review; give the answer and then the guesses")
    return board


def _graded_turns(board: Board, puzzle: Puzzle, seconds: float | None) -> Iterator[ReviewedTurn]:
    """Last turn first, since a turn's luck depends on the worth of the board that it leaves."""
    after = tuple(sorted(candidates(board, puzzle.answers)))
    still_needed, exact_after = float(not is_won(board)), True
    if not puzzle.game.is_over(board):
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
    sizes = {pattern: len(words) for pattern, words in buckets_of(guess, before).items()}
    left = {pattern: size * (pattern != ALL_GREEN) for pattern, size in sizes.items()}
    worse = sum(size for pattern, size in sizes.items() if left[pattern] > left[tiles])
    alike = sum(size for pattern, size in sizes.items() if left[pattern] == left[tiles])
    return (worse + alike / 2) / len(before)
