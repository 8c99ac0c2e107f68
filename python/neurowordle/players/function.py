"""A user's own Python function as a player."""

from collections.abc import Callable, Sequence

from neurowordle.game.board import Board, describe_board
from neurowordle.game.conditions import conditions_of
from neurowordle.game.spec import GameSpec
from neurowordle.players.base import Player, checked_guess

GuessFunction = Callable[[Board, Sequence[str]], str]
"""Gets the (guess, tiles) rows so far and the answers that still fit them; returns a guess."""


class FunctionPlayer(Player):
    def __init__(self, function: GuessFunction, game: GameSpec) -> None:
        name = getattr(function, "__name__", type(function).__name__)
        super().__init__(game, conditions_of(name, game))
        self.function = function

    def choose(self, board: Board, remaining: Sequence[str]) -> str:
        try:
            guess = self.function(board, remaining)
        except Exception as error:  # its author needs the traceback, so it is not an InputError
            error.add_note(f"It was asked for a guess on {describe_board(board)}.")
            raise
        return checked_guess(guess, board, self.game)
