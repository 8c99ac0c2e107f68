"""Advice on a board: the words that remain, and what to guess."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from neurowordle.assistant.appraisal import Appraiser, Suggestion
from neurowordle.assistant.contradictions import why_nothing_fits
from neurowordle.game.board import Board, is_won
from neurowordle.game.conditions import Conditions
from neurowordle.game.notation import BoardSource, read_board
from neurowordle.game.rules import candidates
from neurowordle.game.spec import GameSpec, Mask
from neurowordle.game.words import WordSource
from neurowordle.players.base import NoMoveError
from neurowordle.players.loading import PlayerSource, load_player
from neurowordle.players.solver import OptimalPlayer
from neurowordle.solvers.puzzle import puzzle_of
from neurowordle.system.arguments import checked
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
    """Best first. Empty if the game is over, or if the adviser has no guess."""
    proven: bool = False
    """Whether it is proven that no legal guess beats the first suggestion."""
    stopped: str | None = None
    """Why the adviser has no guess."""

    @property
    def won(self) -> bool:
        return is_won(self.board)

    @property
    def turns_left(self) -> int:
        return 0 if self.won else GameSpec.turns - len(self.board)

    def as_json(self) -> dict[str, Any]:
        names = ("board", "candidates", "widened", "proven", "turns_left", "won", "stopped")
        figures = {name: getattr(self, name) for name in names}
        figures["suggestions"] = [asdict(guess) for guess in self.suggestions]
        return figures | self.conditions.as_json()


@checked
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
    game = GameSpec.load(answers, guesses, hard=hard)
    return advise(board, game, player, top, seconds, mask, device)


def advise(
    board: BoardSource,
    game: GameSpec,
    player: PlayerSource,
    top: int,
    seconds: float | None,
    mask: Mask | None,
    device: Device | DeviceChoice,
) -> Advice:
    """`suggest`, in a game that is already loaded."""
    if not 1 <= top <= MOST_TOP:
        raise InputError(f"top must be from 1 to {MOST_TOP:,}, not {top}")
    rows = read_board(board, game)
    remaining, widened = words_left(rows, game)
    if widened:
        game = game.with_answers(remaining)
    adviser = load_player(player, game, mask, device)
    advice = Advice(rows, remaining, widened, adviser.conditions)
    if game.is_over(rows):
        return advice
    if isinstance(adviser, OptimalPlayer):
        limit = adviser.solver.seconds if seconds is None else seconds
        appraiser = Appraiser(adviser.puzzle, rows, remaining, limit)
        return replace(advice, suggestions=tuple(appraiser.best(top)), proven=appraiser.proven)
    try:
        scores = adviser.rank(rows, remaining, top)
    except NoMoveError as reason:
        return replace(advice, stopped=str(reason))
    appraised = Appraiser(puzzle_of(game, device), rows, remaining, seconds).appraise(list(scores))
    scored = (replace(guess, score=scores[guess.word]) for guess in appraised)
    return replace(advice, suggestions=tuple(scored))


def words_left(board: Board, game: GameSpec) -> tuple[tuple[str, ...], bool]:
    """The answers that fit the board, and False; or else the legal words that fit, and True."""
    if listed := candidates(board, game.answers):
        return tuple(sorted(listed)), False
    if legal := candidates(board, game.guesses):
        return tuple(sorted(legal)), True
    raise InputError(why_nothing_fits(board, game.guesses))
