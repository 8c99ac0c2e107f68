"""Boards, and the games that they come from."""

import copyreg
from collections.abc import Iterable, Iterator, Mapping, Sequence

from neurowordle._native import WordleGrid, feedback, with_overflow
from neurowordle.game.spelling import capitals

Board = Sequence[tuple[str, str]]
"""The (guess, tiles) rows so far, which are all that a player sees."""

GamesByAnswer = Mapping[str, tuple[str, ...]]
"""The guesses that follow the board for each answer that fits it, in alphabetical order of answers.

A game is won if its last guess is its answer. A lost one stops when the last row is full.
"""


def board_of(guesses: Sequence[str], answer: str) -> tuple[tuple[str, str], ...]:
    return tuple((guess, feedback(guess, answer)) for guess in guesses)


def opener_words(opener: str) -> tuple[str, ...]:
    """The guesses of an opener, such as `crane` or `crane,sloth`, unchecked."""
    return tuple(opener.replace(",", " ").split()) or (opener,)


def moves_of(guesses: Sequence[str], answer: str, start: Board = ()) -> Iterator[tuple[Board, str]]:
    """Each guess of one game with the board that it was made on. `start` is the first board."""
    rows = (*start, *board_of(guesses, answer))
    return ((rows[:turn], guess) for turn, guess in enumerate(guesses, start=len(start)))


def guess_by_board(games: GamesByAnswer, start: Board = ()) -> dict[Board, str]:
    """A strategy's guess on every board that its games meet."""
    return dict(move for answer in games for move in moves_of(games[answer], answer, start))


def buckets_of(guess: str, answers: Iterable[str]) -> dict[str, list[str]]:
    """The answers, grouped by the tiles that each gives the guess."""
    buckets: dict[str, list[str]] = {}
    for answer in answers:
        buckets.setdefault(feedback(guess, answer), []).append(answer)
    return buckets


def is_all_green(tiles: str) -> bool:
    return not tiles.strip("g")


def is_won(board: Board) -> bool:
    return bool(board) and is_all_green(board[-1][1])


def format_board(board: Board) -> str:
    """Such as `RAISE:o___o CLOUT:__M__`."""
    return " ".join(f"{capitals(guess)}:{with_overflow(guess, tiles)}" for guess, tiles in board)


def describe_board(board: Board) -> str:
    return f"the board {format_board(board)}" if board else "the empty board"


def _replayed_grid(answer: str, board: Board) -> WordleGrid:
    grid = WordleGrid(answer)
    for guess, _ in board:
        grid.play(guess)
    return grid


copyreg.pickle(WordleGrid, lambda grid: (_replayed_grid, (grid.answer, grid.board)))
