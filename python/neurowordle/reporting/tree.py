"""A player's games as the tree of its decisions, and what it does with the clues on the way."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from neurowordle._native import MAX_TURNS, feedback
from neurowordle.game.board import Board, GamesByAnswer, buckets_of

# A slip is a guess that ignores a clue. It may be a good guess all the same.
SLIPS = {
    "any": "Can't be the answer",
    "green": "Gives up a green",
    "missing": "Leaves out a yellow",
    "stuck": "Leaves a yellow where it was",
    "grey": "Plays a letter that is ruled out",
    "last": "Misses the only word left",
}
SlipCounts = Counter[str]
"""How many guesses make each slip, and under `guesses` how many there are in all."""


@dataclass(frozen=True)
class Node:
    """A board that the player meets."""

    board: Board
    answers: tuple[str, ...]
    guess: str | None
    """None if the games ended before it."""
    branches: tuple["Node", ...]
    """Largest first, without the one that wins."""
    total: int
    """The guesses of these answers' games in all, counted from the empty board."""
    lost: int

    def as_json(self) -> list[Any]:
        """The compact form that static/tree.js unfolds."""
        tiles = self.board[-1][1] if self.board else ""
        if self.guess is None:
            return [tiles, self.answers]
        figures = [len(self.answers), self.total, self.lost, int(self.guess in self.answers)]
        return [tiles, self.guess, *figures, [branch.as_json() for branch in self.branches]]

    def walk(self) -> Iterator["Node"]:
        yield self
        for branch in self.branches:
            yield from branch.walk()


def decision_tree(games: GamesByAnswer, turns: int = MAX_TURNS, board: Board = ()) -> Node:
    answers, first = tuple(games), next(iter(games.values()))
    if len(first) == len(board):
        return Node(board, answers, None, (), (turns + 1) * len(answers), len(answers))
    guess = first[len(board)]
    buckets = buckets_of(guess, (answer for answer in answers if answer != guess))
    branches = tuple(
        decision_tree({answer: games[answer] for answer in bucket}, turns, (*board, (guess, tiles)))
        for tiles, bucket in sorted(buckets.items(), key=lambda item: (-len(item[1]), item[0]))
    )
    total = sum(branch.total for branch in branches) + (guess in games) * (len(board) + 1)
    return Node(board, answers, guess, branches, total, sum(branch.lost for branch in branches))


def count_slips(tree: Node) -> dict[int, SlipCounts]:
    """For each turn from the second, and under 0 for them all.

    A guess counts once for each game in which it is made.
    """
    counts: dict[int, Counter[str]] = {}
    for node in tree.walk():
        if node.board and node.guess:
            made = dict.fromkeys(["guesses", *slips(node)], len(node.answers))
            for turn in (0, len(node.board) + 1):
                counts.setdefault(turn, Counter()).update(made)
    return dict(sorted(counts.items()))


def slips(node: Node) -> set[str]:
    assert node.guess
    word = node.guess
    found = {"last"} if len(node.answers) == 1 and word not in node.answers else set()
    for guess, tiles in () if word in node.answers else node.board:
        if feedback(guess, word) == tiles:
            continue
        found.add("any")
        shown = [letter for letter, tile in zip(guess, tiles, strict=True) if tile != "b"]
        for letter, tile, played in zip(guess, tiles, word, strict=True):
            if tile == "g" and played != letter:
                found.add("green")
            if tile == "y" and word.count(letter) < shown.count(letter):
                found.add("missing")
            if tile == "y" and played == letter:
                found.add("stuck")
            if tile == "b" and (played == letter or word.count(letter) > shown.count(letter)):
                found.add("grey")
    return found
