"""A strategy as a tree, which is what the formats of other solvers hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from neurowordle.game.board import Board, board_of, describe_board
from neurowordle.game.spelling import fold
from neurowordle.game.text_files import Row
from neurowordle.game.word_lists import Entry, require_words
from neurowordle.system.errors import InputError

Games = dict[tuple[str, ...], str]
"""Each game's words, with the answer last, and its place in the file."""

LONGEST_GAME = 100  # guesses


@dataclass
class Node:
    guess: str
    place: str
    """Of the first game that makes the guess."""
    children: dict[str, "Node"] = field(default_factory=dict)
    """By the tiles, in `g y b`, that the guess gets."""
    wins: bool = False
    """Whether the guess is the answer of a game."""

    def games(self) -> Iterator[tuple[str, ...]]:
        if self.wins:
            yield (self.guess,)
        for child in self.children.values():
            yield from ((self.guess, *game) for game in child.games())


def tree_of(path: Path, games: Games, turns: int) -> Node:
    """A tree has no lost games, so they go on past the last turn until each answer is guessed."""
    top: dict[str, Node] = {}
    for words, place in games.items():
        answer, planned, siblings, tiles = words[-1], list(words), top, ""
        board: list[tuple[str, str]] = []
        for turn in range(LONGEST_GAME):
            node = siblings.setdefault(tiles, Node(planned[0], place))
            if node.guess == planned[0]:
                del planned[0]
            elif turn < turns:
                raise conflict(path, board, planned[0], place, node.guess, node.place)
            else:
                planned = [answer]
            if node.guess == answer:
                node.wins = True
                break
            board += board_of([node.guess], answer)
            siblings, tiles = node.children, board[-1][1]
        else:
            raise InputError(f"{path}, {place}: the game takes over {LONGEST_GAME} guesses")
    return top[""]


def conflict(
    path: Path, board: Board, guess: str, place: str, other: str, other_place: str
) -> InputError:
    return InputError(
        f"{path}, {place}: it guesses {guess!r} on {describe_board(board)}, "
        f"where {other_place} guesses {other!r}; a strategy has one guess for a board"
    )


def checked_games(path: Path, boards: Sequence[tuple[str, Board]]) -> list[Row]:
    """The words of won boards, each with its place. The tiles must be what the answer gives."""
    games = [Row(place, [fold(guess) for guess, _ in board]) for place, board in boards]
    if games:
        require_words([Entry(place, word) for place, words in games for word in words], str(path))
    for (place, words), (_, board) in zip(games, boards, strict=True):
        for (guess, tiles), (_, stated) in zip(board_of(words, words[-1]), board, strict=True):
            if tiles != stated:
                raise InputError(
                    f"{path}, {place}: the answer {words[-1]!r} gives {guess!r} the tiles "
                    f"{tiles.upper()}, and the tree has {stated.upper()}"
                )
    return games
