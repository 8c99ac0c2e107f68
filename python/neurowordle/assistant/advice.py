"""Advice on a board: the words that remain, and what to guess."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, TypedDict, Unpack, overload

from neurowordle.assistant import wording
from neurowordle.assistant.appraisal import Appraiser, Suggestion, require_top
from neurowordle.assistant.boards import BoardsAdvice, advise_on_boards
from neurowordle.assistant.prior import Likely, Outlook, Prior, load_prior
from neurowordle.assistant.slips import Slip, likeliest_slips
from neurowordle.game.board import Board, is_won
from neurowordle.game.conditions import Conditions
from neurowordle.game.notation import BoardSource, read_board, split_rows
from neurowordle.game.prior import TODAY
from neurowordle.game.spec import Mask
from neurowordle.game.words import WordSource
from neurowordle.network.model import Model
from neurowordle.notebook import draw
from neurowordle.players.base import NoMoveError, Player
from neurowordle.players.loading import PlayerSource, load_player, resolve
from neurowordle.players.solver import OptimalPlayer, Solver
from neurowordle.solvers.puzzle import puzzle_of
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice

ODDS_AGAINST_SLIP = 200  # of one given tile being mistyped


@dataclass(frozen=True)
class Advice:
    """What `suggest` returns for one board: the words that are left, and the best guesses."""

    board: Board
    candidates: tuple[str, ...] = field(repr=False)
    """The listed answers that fit. Under `today` the list is the original one."""
    widened: bool
    """No listed answer fits, so the candidates are the legal words that do."""
    conditions: Conditions
    suggestions: tuple[Suggestion, ...] = ()
    """Best first. Empty if the game is over, or if the adviser has no guess."""
    proven: bool = False
    """Whether it is proven that no legal guess beats the first suggestion, for `answers`."""
    stopped: str | None = None
    """Why the adviser has no guess."""
    likely: tuple[Likely, ...] = field(default=(), repr=False)
    """Every word that may be the answer, with its chance, likeliest first."""
    answers: str = TODAY
    """The name of the list or prior that the chances and the proof hold for."""
    unlisted: tuple[str, ...] = field(default=(), repr=False)
    """The legal words that fit, but that a fixed list rules out. `today` rules out none."""
    slips: tuple[Slip, ...] = ()
    """Where only rare words fit: changes of one tile that are likelier than the board as it is."""
    turns: int = 6

    @property
    def won(self) -> bool:
        return is_won(self.board)

    @property
    def turns_left(self) -> int:
        return 0 if self.won else self.turns - len(self.board)

    @property
    def proven_for(self) -> str | None:
        return self.answers if self.proven else None

    def as_json(self) -> dict[str, Any]:
        names = ("board", "candidates", "widened", "proven", "proven_for", "answers", "unlisted")
        figures = {name: getattr(self, name) for name in (*names, "turns_left", "won", "stopped")}
        figures["suggestions"] = [asdict(guess) for guess in self.suggestions]
        figures["likely"] = [{"word": word, "chance": chance} for word, chance in self.likely]
        figures["slips"] = [slip._asdict() for slip in self.slips]
        return figures | self.conditions.as_json()

    def _repr_html_(self) -> str:
        warnings = wording.widening(self) + wording.likely_slip(self)
        wins = [wording.win_chance(guess, self) for guess in self.suggestions]
        return draw("advice", self, warnings, wins, wording.advice_notes(self))


class _Options(TypedDict, total=False):
    top: int
    seconds: float | None
    answers: WordSource
    guesses: WordSource
    hard: bool
    mask: Mask | None
    turns: int | None
    device: Device | DeviceChoice


@overload
def suggest(
    board: BoardSource = (),
    player: PlayerSource = ...,
    *,
    boards: Literal[1] = 1,
    **options: Unpack[_Options],
) -> Advice: ...
@overload
def suggest(
    board: BoardSource = (), player: PlayerSource = ..., *, boards: int, **options: Unpack[_Options]
) -> Advice | BoardsAdvice: ...
@checked
def suggest(
    board: BoardSource = (),
    player: PlayerSource = "optimal",
    *,
    top: int = 5,
    seconds: float | None = None,
    answers: WordSource = "today",
    guesses: WordSource = "nyt",
    hard: bool = False,
    mask: Mask | None = None,
    turns: int | None = None,
    boards: int = 1,
    device: Device | DeviceChoice = "cpu",
) -> Advice | BoardsAdvice:
    """The words that fit a board such as `"crane:bbybg moist:bybbb"`, and the best guesses.

    `optimal` ranks guesses by their expected guesses and their risk of a loss. Any other player
    gives its own order. `seconds`, 0.2 by default, is the work that the search may do, as its time
    on two cores. The same call always gives the same advice.

    With several `boards`, a row is such as `"crane:bbybg,-"`, and a heuristic advises.
    """
    prior = load_prior(answers, guesses, hard=hard, turns=turns, boards=boards)
    adviser = advise if boards == 1 else advise_on_boards
    return adviser(board, prior, player, top, seconds, mask, device)


def advise(
    board: BoardSource,
    prior: Prior,
    player: PlayerSource = "optimal",
    top: int = 5,
    seconds: float | None = None,
    mask: Mask | None = None,
    device: Device | DeviceChoice = "cpu",
) -> Advice:
    """`suggest`, with a prior that is already loaded."""
    require_top(top)
    typed, player = split_rows(board, prior.game), resolve(player)
    # A network's mask limits its own choice. For any other player it is a rule of the game.
    prior = prior.with_mask(None if isinstance(player, Model) else mask, typed.hard)
    outlook = prior.on(read_board(typed.rows, prior.game))
    adviser = _adviser(player, outlook, mask, device)
    advice = Advice(
        outlook.board,
        outlook.candidates,
        outlook.widened,
        adviser.conditions,
        likely=outlook.likely(),
        answers=outlook.prior.name,
        unlisted=outlook.unlisted,
        slips=_likelier_slips(outlook),
        turns=prior.game.turns,
    )
    if prior.game.is_over(outlook.board):
        return advice
    threads = puzzle_of(prior.game, device).threads
    if isinstance(adviser, OptimalPlayer):
        appraiser = Appraiser(
            outlook, adviser.solver.seconds if seconds is None else seconds, threads
        )
        return replace(advice, suggestions=tuple(appraiser.best(top)), proven=appraiser.proven)
    try:
        scores = adviser.rank(outlook.board, outlook.candidates, top)
    except NoMoveError as reason:
        return replace(advice, stopped=str(reason))
    appraised = Appraiser(outlook, seconds, threads).appraise(list(scores))
    scored = (replace(guess, score=scores[guess.word]) for guess in appraised)
    return replace(advice, suggestions=tuple(scored))


def _adviser(
    player: PlayerSource, outlook: Outlook, mask: Mask | None, device: Device | DeviceChoice
) -> Player:
    """Under `today`, any player but `optimal` plays as it does on the original answers."""
    prior, game = outlook.prior, outlook.prior.game
    is_optimal = isinstance(player, Solver) and player.name == "optimal"
    if prior.name == TODAY and not (is_optimal or outlook.widened):
        game = game.with_answers(prior.listed)
    return load_player(player, game, mask, device)


def _likelier_slips(outlook: Outlook) -> tuple[Slip, ...]:
    """With so many legal words, a mistyped tile more often leaves an obscure word than none."""
    prior = outlook.prior
    if prior.name != TODAY or not outlook.widened or is_won(outlook.board):
        return ()
    needed = ODDS_AGAINST_SLIP * outlook.total_weight
    slips = likeliest_slips(outlook.board, prior.game, prior.weights)
    return tuple(slip for slip in slips if sum(map(prior.weights.__getitem__, slip.words)) > needed)
