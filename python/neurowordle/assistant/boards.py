"""Advice on several boards at once. No search reaches that far, so it comes from a heuristic."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from neurowordle.assistant.appraisal import require_top
from neurowordle.assistant.prior import Likely, Outlook, Prior
from neurowordle.assistant.slips import NoWordFits
from neurowordle.game.board import Board, buckets_of, is_won
from neurowordle.game.boards import read_boards, rows_of
from neurowordle.game.conditions import Conditions
from neurowordle.game.notation import BoardSource
from neurowordle.game.prior import TODAY
from neurowordle.game.spec import GameSpec, Mask
from neurowordle.notebook import draw
from neurowordle.players.loading import PlayerSource, load_player
from neurowordle.players.solver import HeuristicPlayer
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError
from neurowordle.system.formatting import percent

DEFAULT_HEURISTIC = "entropy"
LIGHT_SHARE = 1 / 64
"""Under a prior over all legal words, the heuristic skips one below this share of the likeliest."""


@dataclass(frozen=True)
class BoardState:
    """One of the boards. The fields are those of `Advice`."""

    board: Board
    won: bool
    candidates: tuple[str, ...] = field(repr=False)
    widened: bool
    likely: tuple[Likely, ...] = field(repr=False)
    unlisted: tuple[str, ...] = field(repr=False)


@dataclass(frozen=True)
class BoardsSuggestion:
    word: str
    score: float
    """The heuristic's own."""
    chances: tuple[float, ...]
    """That it solves each board."""
    expected_left: tuple[float, ...]
    """How many possible words it leaves on each board, on average."""
    reason: str


@dataclass(frozen=True)
class BoardsAdvice:
    """What `suggest` returns for several boards."""

    per_board: tuple[BoardState, ...]
    turns_left: int
    answers: str
    conditions: Conditions
    suggestions: tuple[BoardsSuggestion, ...]

    @property
    def rows(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        """Each guess with its tiles on every board, and `-` for one that was solved before."""
        return rows_of([state.board for state in self.per_board])

    @property
    def won(self) -> bool:
        return all(state.won for state in self.per_board)

    def as_json(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in ("rows", "turns_left", "won", "answers")}
        figures["per_board"] = [
            vars(state) | {"likely": [word._asdict() for word in state.likely]}
            for state in self.per_board
        ]
        figures["suggestions"] = [asdict(guess) for guess in self.suggestions]
        return figures | self.conditions.as_json()

    def _repr_html_(self) -> str:
        return draw("boards_advice", self)


def advise_on_boards(
    rows: BoardSource,
    prior: Prior,
    player: PlayerSource,
    top: int,
    seconds: float | None,
    mask: Mask | None,
    device: Device | DeviceChoice,
) -> BoardsAdvice:
    require_top(top)
    if seconds is not None:
        raise InputError("seconds limits the search of one board; several have no search")
    boards = read_boards(rows, prior.game)
    by_board = {
        board: _outlook(prior, board, boards.index(board) + 1) for board in dict.fromkeys(boards)
    }
    outlooks = [by_board[board] for board in boards]
    unsolved = [outlook for outlook in outlooks if not is_won(outlook.board)]
    game = _game_of(unsolved or outlooks, prior)
    adviser = load_player(DEFAULT_HEURISTIC if player == "optimal" else player, game, mask, device)
    assert isinstance(adviser, HeuristicPlayer)  # any other is refused
    turns_left = game.turns - max(map(len, boards)) if unsolved else 0
    distinct = boards if any(boards) else boards[:1]  # empty boards all rank the guesses alike
    ranking = adviser.heuristic.rank_boards(distinct, top) if turns_left else []
    return BoardsAdvice(
        tuple(
            BoardState(o.board, is_won(o.board), o.candidates, o.widened, o.likely(), o.unlisted)
            for o in outlooks
        ),
        turns_left,
        prior.name,
        adviser.conditions,
        tuple(_suggestion(word, score, outlooks) for word, score, _ in ranking),
    )


def _outlook(prior: Prior, board: Board, number: int) -> Outlook:
    try:
        return prior.on(board)
    except NoWordFits as error:
        error.args = (f"board {number}: {error}",)
        raise


def _game_of(outlooks: Sequence[Outlook], prior: Prior) -> GameSpec:
    """The heuristic has one list of answers for all boards, so it gets the words of each."""
    lightest = min(prior.weights.values())
    weights: dict[str, float] = {}
    for outlook in outlooks:
        heaviest = max(outlook.weights.values())
        is_every_word = outlook.prior is not prior or prior.name == TODAY
        # The words of a board that was widened must not outweigh the listed ones of another.
        scale = 1 if outlook.prior is prior else LIGHT_SHARE * lightest / heaviest
        least = LIGHT_SHARE * heaviest * is_every_word
        weights |= {word: scale * w for word, w in outlook.weights.items() if w >= least}
    return prior.game.with_answers(tuple(weights), tuple(weights.values()))


def _suggestion(word: str, score: float, outlooks: Sequence[Outlook]) -> BoardsSuggestion:
    chances = tuple(0.0 if is_won(o.board) else o.chance(word) for o in outlooks)
    left_by_board = {o.board: o for o in outlooks if not is_won(o.board)}
    means = {board: _expected_left(word, outlook) for board, outlook in left_by_board.items()}
    left = tuple(means.get(outlook.board, 0.0) for outlook in outlooks)
    likeliest = chances.index(max(chances))
    if chances[likeliest] == 1:
        aim = f"Solves board {likeliest + 1}"
        aim += ", if its answer is listed" if outlooks[likeliest].unlisted else ""
    elif chances[likeliest]:
        aim = f"{percent(chances[likeliest])} to solve board {likeliest + 1}"
    else:
        aim = "Solves no board" if not any(word in o.unlisted for o in outlooks) else "Not listed"
    counts = " + ".join(f"{mean:,.{int(mean < 10)}f}" for mean in left)
    return BoardsSuggestion(word, score, chances, left, f"{aim}; leaves {counts} words on average.")


def _expected_left(word: str, outlook: Outlook) -> float:
    left = (words for words in buckets_of(word, outlook.weights).values() if words != [word])
    weighted = (len(words) * sum(map(outlook.weights.__getitem__, words)) for words in left)
    return sum(weighted) / outlook.total_weight
