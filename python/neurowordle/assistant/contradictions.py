"""Why no word fits a board: a row that can't be, rows that disagree, or just no such word."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import reduce
from itertools import combinations, product
from operator import or_

from neurowordle.game.board import Board
from neurowordle.game.rules import candidates
from neurowordle.game.spelling import capitals

Row = tuple[str, str]
MOST_ROWS_BLAMED = 4


def why_nothing_fits(board: Board, legal: Collection[str]) -> str:
    """Names the fewest rows that can't all be true."""
    names = [f"row {at} ({guess}:{tiles})" for at, (guess, tiles) in enumerate(board, start=1)]
    for count in range(1, MOST_ROWS_BLAMED + 1):
        for chosen in combinations(range(len(board)), count):
            if _some_letters_fit([board[at] for at in chosen]):
                continue
            *others, last = (names[at] for at in chosen)
            if not others:
                return f"{last} can't happen: {_why_row_is_impossible(*board[chosen[0]])}"
            reasons = (
                reason
                for one, other in product(chosen, repeat=2)
                for reason in _contradictions(board[one], board[other], one + 1, other + 1)
            )
            reason = next(reasons, "the letters that they show can't all find a place")
            return f"{', '.join(others)} and {last} disagree: {reason}"
    last_row = next(at for at in range(len(board)) if not candidates(board[: at + 1], legal))
    return f"no legal word fits the board once {names[last_row]} is on it; check the tiles"


def _some_letters_fit(rows: Board) -> bool:
    """Whether any letters, a word or not, would give these tiles."""
    if any(_yellow_after_grey(*row) for row in rows):
        return False
    if any(any(_contradictions(one, other, 0, 0)) for one, other in product(rows, repeat=2)):
        return False
    marks = [(at, *mark) for row in rows for at, mark in enumerate(zip(*row, strict=True))]
    greens = {at: letter for at, letter, tile in marks if tile == "g"}
    shown = reduce(or_, (Counter(_coloured_letters(row)) for row in rows))
    beyond_shown = Counter(greens.values()) - shown
    if any(tile == "b" and letter in beyond_shown for _, letter, tile in marks):
        return False
    unplaced = shown - Counter(greens.values())
    free = set(range(len(rows[0][0]))) - greens.keys()
    places = {key: free - {at for at, letter, _ in marks if letter == key} for key in unplaced}
    # By Hall's theorem, they all find a place if no group of them has fewer places than letters.
    groups = (group for size in range(len(places)) for group in combinations(places, size + 1))
    return len(places) <= len(free) and all(
        len(set().union(*map(places.__getitem__, group))) >= sum(map(unplaced.__getitem__, group))
        for group in groups
    )


def _yellow_after_grey(guess: str, tiles: str) -> str | None:
    """A letter that is yellow to the right of a grey copy."""
    marks = list(zip(guess, tiles, strict=True))
    late = (key for at, (key, tile) in enumerate(marks) if tile == "y" and (key, "b") in marks[:at])
    return next(late, None)


def _why_row_is_impossible(guess: str, tiles: str) -> str:
    if letter := _yellow_after_grey(guess, tiles):
        return (
            f"the game colours the leftmost spare {capitals(letter)} first, "
            "so a yellow one never follows a grey one"
        )
    return "its yellow letters have no other place to go"


def _contradictions(one: Row, other: Row, one_number: int, other_number: int) -> Iterator[str]:
    """What the first row shows that the second denies."""
    first, second = f"row {one_number}", f"row {other_number}"
    for letter, tile in zip(*other, strict=True):
        needed, most = _coloured_letters(one).count(letter), _coloured_letters(other).count(letter)
        if tile == "b" and needed > most:
            count = f"{needed} {capitals(letter)}s" if needed > 1 else capitals(letter)
            limit = f"just {most}" if most else "none"
            yield f"{first} says that the answer has {count}, and {second} that it has {limit}"
    for at, (letter, tile, other_letter, other_tile) in enumerate(zip(*one, *other, strict=True)):
        if tile == "g" and (letter == other_letter) != (other_tile == "g"):
            green = f"letter {at + 1} is {capitals(letter)}"
            denial = capitals(other_letter) if other_tile == "g" else "not"
            yield f"{first} says that {green}, and {second} that it is {denial}"


def _coloured_letters(row: Row) -> list[str]:
    return [letter for letter, tile in zip(*row, strict=True) if tile != "b"]
