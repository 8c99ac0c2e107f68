"""Openers of several guesses, for the solvers, which can force only the next guess of a board."""

from collections.abc import Mapping
from typing import NamedTuple

from neurowordle.game.board import Board, GamesByAnswer, board_of, opener_words
from neurowordle.game.rules import candidates, is_legal_in_hard_mode
from neurowordle.game.spec import GameSpec, Mask


class Opening(NamedTuple):
    """Where the games stand when all but the last of an opener's guesses have been played."""

    won: GamesByAnswer
    boards: tuple[Board, ...]
    last_guess: str

    def games(self, endings: Mapping[Board, GamesByAnswer]) -> GamesByAnswer:
        """Whole games, given the guesses that follow each of the boards."""
        games = dict(self.won)
        for board, ending in endings.items():
            played = tuple(guess for guess, _ in board)
            games |= {answer: played + guesses for answer, guesses in ending.items()}
        return dict(sorted(games.items()))


def opening_of(opener: str, game: GameSpec) -> Opening:
    *first, last = opener_words(opener)
    won = {word: tuple(first[: first.index(word) + 1]) for word in game.answers if word in first}
    boards = (board_of(first, answer) for answer in game.answers if answer not in won)
    return Opening(won, tuple(dict.fromkeys(boards)), last)


def mask_fault(opener: str, answers: tuple[str, ...], mask: Mask) -> str | None:
    """Names the first game in which one of the opener's guesses breaks the mask, if any does."""
    words = opener_words(opener)
    for turn, word in enumerate(words[1:], start=1):
        for answer in answers:
            if answer in words[:turn]:
                continue
            board = board_of(words[:turn], answer)
            if not is_legal_in_hard_mode(word, board):
                return f"the forced guess {word!r} breaks hard mode when the answer is {answer!r}"
            if mask == "consistent" and not candidates(board, [word]):
                return f"the forced guess {word!r} doesn't fit when the answer is {answer!r}"
    return None
