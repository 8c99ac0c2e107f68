"""Advice on a board: the words that remain, and what to guess."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from neurowordle._native import MAX_TURNS
from neurowordle.assistant.appraisal import Appraiser, Suggestion
from neurowordle.assistant.board import BoardSource, is_over, is_won, read_board, words_left
from neurowordle.game.rules import Board
from neurowordle.game.words import WordSource, load_answers, load_guesses
from neurowordle.network.model import Mask
from neurowordle.players.base import Conditions, GameRules, NoMoveError
from neurowordle.players.loading import PlayerSource, cpu_threads, load_player
from neurowordle.players.solver import OptimalPlayer
from neurowordle.solvers import Puzzle
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError

MOST_TOP = 1000  # each guess is played out on every candidate


@dataclass(frozen=True)
class Advice:
    board: Board
    candidates: tuple[str, ...] = field(repr=False)
    widened: bool
    """No listed answer fits, so the candidates are the legal words that do."""
    conditions: Conditions
    suggestions: tuple[Suggestion, ...] = ()
    """Best first. None if the game is over, or if the adviser has no guess."""
    proven: bool = False
    """That no legal guess beats the first."""
    stopped: str | None = None
    """Why the adviser has no guess."""

    @property
    def won(self) -> bool:
        return is_won(self.board)

    @property
    def turns_left(self) -> int:
        return 0 if self.won else MAX_TURNS - len(self.board)

    def as_json(self) -> dict[str, Any]:
        names = ("board", "candidates", "widened", "proven", "turns_left", "won", "stopped")
        figures = {name: getattr(self, name) for name in names}
        figures["suggestions"] = [asdict(guess) for guess in self.suggestions]
        return figures | self.conditions.as_json()


def suggest(
    board: BoardSource = (),
    player: PlayerSource = "optimal",
    *,
    top: int = 5,
    seconds: float | None = None,
    answers: WordSource = "original",
    guesses: WordSource = "nyt",
    hard: bool = False,
    mask: Mask | None = None,
    device: Device | DeviceChoice = "cpu",
) -> Advice:
    """The words that fit a board such as `"crane:bbybg moist:bybbb"`, and the best guesses.

    `optimal` ranks guesses by their chance to win in time and then by expected guesses. Any other
    player gives its own order. The exact search takes at most `seconds`: by default 0.2, and none
    if over 800 words remain. What it doesn't reach is estimated, and marked so.
    """
    if not 1 <= top <= MOST_TOP:
        raise InputError(f"top must be from 1 to {MOST_TOP:,}, not {top}")
    rules = GameRules(load_answers(answers), load_guesses(guesses), hard)
    rows = read_board(board, rules)
    remaining, widened = words_left(rows, rules)
    possible = remaining if widened else rules.answers
    adviser = load_player(player, possible, rules.guesses, hard, mask, device)
    advice = Advice(rows, remaining, widened, adviser.conditions)
    if is_over(rows):
        return advice
    if isinstance(adviser, OptimalPlayer):
        limit = adviser.solver.seconds if seconds is None else seconds
        appraiser = Appraiser(adviser.puzzle, rows, remaining, limit)
        return replace(advice, suggestions=tuple(appraiser.best(top)), proven=appraiser.proven)
    try:
        scores = adviser.rank(rows, remaining, top)
    except NoMoveError as reason:
        return replace(advice, stopped=str(reason))
    puzzle = Puzzle(possible, rules.guesses, hard=hard, threads=cpu_threads(device))
    appraised = Appraiser(puzzle, rows, remaining, seconds).appraise(list(scores))
    scored = (replace(guess, score=scores[guess.word]) for guess in appraised)
    return replace(advice, suggestions=tuple(scored))
