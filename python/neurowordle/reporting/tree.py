"""A player's games as the tree of its decisions, and what it does with the clues on the way."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from neurowordle._native import LOST_GAME, feedback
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

    def walk(self) -> Iterator["Node"]:
        yield self
        for branch in self.branches:
            yield from branch.walk()


def decision_tree(games: GamesByAnswer, board: Board = ()) -> Node:
    answers, first = tuple(games), next(iter(games.values()))
    if len(first) == len(board):
        return Node(board, answers, None, (), LOST_GAME * len(answers), len(answers))
    guess = first[len(board)]
    buckets = buckets_of(guess, (answer for answer in answers if answer != guess))
    branches = tuple(
        decision_tree({answer: games[answer] for answer in bucket}, (*board, (guess, tiles)))
        for tiles, bucket in sorted(buckets.items(), key=lambda item: (-len(item[1]), item[0]))
    )
    total = sum(branch.total for branch in branches) + (guess in games) * (len(board) + 1)
    return Node(board, answers, guess, branches, total, sum(branch.lost for branch in branches))


def slip_rates(tree: Node) -> dict[int, dict[str, float]]:
    """For each turn from the second, and under 0 for them all: the share of guesses with each slip.

    A guess counts once for each game in which it is made.
    """
    counts: dict[int, Counter[str]] = {}
    for node in tree.walk():
        if node.board and node.guess:
            made = dict.fromkeys(["guesses", *slips(node)], len(node.answers))
            for turn in (0, len(node.board) + 1):
                counts.setdefault(turn, Counter()).update(made)
    return {
        turn: {slip: count[slip] / count["guesses"] for slip in SLIPS}
        for turn, count in sorted(counts.items())
    }


def slips(node: Node) -> set[str]:
    assert node.guess
    word = node.guess
    found = {"last"} if len(node.answers) == 1 and word not in node.answers else set()
    for guess, tiles in node.board:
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
