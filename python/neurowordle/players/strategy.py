"""Strategy files: one game a line, guesses split by commas, the answer last."""

from collections.abc import Sequence
from pathlib import Path

from neurowordle._native import MAX_TURNS, MAX_WORDS
from neurowordle.game.board import Board, GamesByAnswer, describe_board, moves_of
from neurowordle.game.conditions import Conditions
from neurowordle.game.spec import GameSpec
from neurowordle.players.base import NoMoveError, Player, checked_guess
from neurowordle.system.errors import InputError, warn
from neurowordle.system.storage import write_atomically


class StrategyPlayer(Player):
    def __init__(self, path: Path, game: GameSpec) -> None:
        super().__init__(game, Conditions(str(path), game.hard))
        self.path = path
        self.moves = _read_moves(path)

    def choose(self, board: Board, remaining: Sequence[str]) -> str:
        if tuple(board) not in self.moves:
            raise NoMoveError(f"{self.path} holds no guess for {describe_board(board)}")
        guess, place = self.moves[tuple(board)]
        try:
            return checked_guess(guess, board, self.game)
        except InputError as error:
            raise InputError(f"{self.path}, {place}: {error}") from None


def save_strategy(games: GamesByAnswer, path: Path) -> None:
    lines = []
    for answer, guesses in games.items():
        if guesses[-1] != answer:
            # A game that stopped early repeats its last guess, or the answer would read as a win.
            guesses = (*guesses, *guesses[-1:] * (MAX_TURNS - len(guesses)), answer)
        lines.append(",".join(guesses) + "\n")
    write_atomically(path, "".join(lines).encode())


def _read_moves(path: Path) -> dict[Board, tuple[str, str]]:
    """The guess for each board, and the first line that makes it."""
    moves: dict[Board, tuple[str, str]] = {}
    for words, place in _distinct_games(path).items():
        if words[-1] in words[:-1]:
            raise InputError(f"{path}, {place}: the game goes on after {words[-1]!r} has won")
        if len(words) > MAX_TURNS + 1:
            warn(f"{path}, {place}: the game counts as lost after its sixth guess")
        for board, guess in moves_of(words[:MAX_TURNS], words[-1]):
            other, other_place = moves.setdefault(board, (guess, place))
            if other != guess:
                raise InputError(
                    f"{path}, {place}: it guesses {guess!r} on {describe_board(board)}, "
                    f"where {other_place} guesses {other!r}; a strategy has one game a line"
                )
    if not moves:
        raise InputError(f"{path} is empty: it holds no games")
    return moves


def _distinct_games(path: Path) -> dict[tuple[str, ...], str]:
    from neurowordle.players.strategy_lines import read_games  # most commands start without it

    games: dict[tuple[str, ...], str] = {}
    for place, words in read_games(path):
        games.setdefault(tuple(words), place)
        if len(games) > MAX_WORDS:
            raise InputError(f"{path} holds too many games; the limit is {MAX_WORDS:,}")
    return games
