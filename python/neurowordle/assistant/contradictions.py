"""Why no word fits a board: a row that can't be, rows that disagree, or just no such word."""

from collections.abc import Collection, Iterator
from itertools import combinations, product
from string import ascii_lowercase

from neurowordle.game.board import Board
from neurowordle.game.rules import candidates

Row = tuple[str, str]


def why_nothing_fits(board: Board, legal: Collection[str]) -> str:
    """Names the fewest rows that can't all be true."""
    names = [f"row {at} ({guess}:{tiles})" for at, (guess, tiles) in enumerate(board, start=1)]
    for count in range(1, len(board) + 1):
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
    """Whether any five letters, a word or not, would give these tiles."""
    shown = {letter for row in rows for letter in _coloured_letters(row)}
    # Grey letters are of no use, and one letter that was never tried stands for all such.
    untried = sorted(set(ascii_lowercase).difference(*(guess for guess, _ in rows)))
    spellings = map("".join, product([*shown, *untried[:1]], repeat=5))
    return len(shown) <= 5 and bool(candidates(rows, spellings))


def _why_row_is_impossible(guess: str, tiles: str) -> str:
    marks = list(zip(guess, tiles, strict=True))
    for at, (letter, tile) in enumerate(marks):
        if tile == "y" and (letter, "b") in marks[:at]:
            return (
                f"the game colours the leftmost spare {letter.upper()} first, "
                "so a yellow one never follows a grey one"
            )
    return "its yellow letters have no other place to go"


def _contradictions(one: Row, other: Row, one_number: int, other_number: int) -> Iterator[str]:
    """What the first row shows that the second denies."""
    first, second = f"row {one_number}", f"row {other_number}"
    for letter, tile in zip(*other, strict=True):
        needed, most = _coloured_letters(one).count(letter), _coloured_letters(other).count(letter)
        if tile == "b" and needed > most:
            count = f"{needed} {letter.upper()}s" if needed > 1 else letter.upper()
            limit = f"just {most}" if most else "none"
            yield f"{first} says that the answer has {count}, and {second} that it has {limit}"
    for at, (letter, tile, other_letter, other_tile) in enumerate(zip(*one, *other, strict=True)):
        if tile == "g" and (letter == other_letter) != (other_tile == "g"):
            green = f"letter {at + 1} is {letter.upper()}"
            denial = other_letter.upper() if other_tile == "g" else "not"
            yield f"{first} says that {green}, and {second} that it is {denial}"


def _coloured_letters(row: Row) -> list[str]:
    return [letter for letter, tile in zip(*row, strict=True) if tile != "b"]
