"""Playing a strategy file of any format, and saving one with a game a line."""

from collections.abc import Sequence
from pathlib import Path

from neurowordle._native import MAX_TURNS
from neurowordle.game.board import Board, GamesByAnswer, describe_board, moves_of
from neurowordle.game.conditions import conditions_of
from neurowordle.game.spec import GameSpec
from neurowordle.players.base import NoMoveError, Player, checked_guess
from neurowordle.system.errors import InputError, warn
from neurowordle.system.storage import write_atomically


class StrategyPlayer(Player):
    def __init__(self, path: Path, game: GameSpec) -> None:
        super().__init__(game, conditions_of(str(path), game))
        self.path = path
        self.moves = _read_moves(path, game)

    def choose(self, board: Board, remaining: Sequence[str]) -> str:
        if tuple(board) not in self.moves:
            raise NoMoveError(f"{self.path} holds no guess for {describe_board(board)}")
        guess, place = self.moves[tuple(board)]
        try:
            return checked_guess(guess, board, self.game)
        except InputError as error:
            raise InputError(f"{self.path}, {place}: {error}") from None


def save_strategy(games: GamesByAnswer, path: Path, turns: int = MAX_TURNS) -> None:
    lines = []
    for answer, guesses in games.items():
        if guesses[-1] != answer:
            # A game that stopped early repeats its last guess, or the answer would read as a win.
            guesses = (*guesses, *guesses[-1:] * (turns - len(guesses)), answer)
        lines.append(",".join(guesses) + "\n")
    write_atomically(path, "".join(lines).encode())


def _read_moves(path: Path, game: GameSpec) -> dict[Board, tuple[str, str]]:
    """The guess for each board, and the first place that makes it."""
    # Most commands start without these.
    from neurowordle.players.strategy_formats import read_strategy
    from neurowordle.players.strategy_formats.tree import conflict

    _, games = read_strategy(path)
    opener, length = next(iter(games))[0], len(game.answers[0])
    if len(opener) != length:
        raise InputError(
            f"{path} plays words of {len(opener)} letters, and the answers have {length}; "
            "--answers sets the list"
        )
    if long := [place for words, place in games.items() if len(words) > game.turns + 1]:
        others = f" (and so do {len(long) - 1:,} more)" if len(long) > 1 else ""
        warn(f"{path}, {long[0]}: the game counts as lost after {game.turns} guesses{others}")
    moves: dict[Board, tuple[str, str]] = {}
    for words, place in games.items():
        for board, guess in moves_of(words[: game.turns], words[-1]):
            other, other_place = moves.setdefault(board, (guess, place))
            if other != guess:
                raise conflict(path, board, guess, place, other, other_place)
    return moves
