"""Printing. Text from users and their files is never read as markup or as terminal codes."""

import json
from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from neurowordle._native import with_overflow
from neurowordle.game.boards import SOLVED
from neurowordle.game.conditions import Conditions
from neurowordle.game.spelling import capitals
from neurowordle.players.evaluation import Evaluation
from neurowordle.players.wording import listing, proof

BAR_WIDTH = 40
USUAL_COLOURS = {
    "g": "bold white on #538d4e",
    "y": "bold black on #c9b458",
    "b": "white on #3a3a3c",
    "won": "green",
    "lost": "red",
}
HIGH_CONTRAST = USUAL_COLOURS | {
    "g": "bold black on #f5793a",
    "y": "bold black on #85c0f9",
    "won": "#85c0f9",
    "lost": "#f5793a",
}

styles = dict(USUAL_COLOURS)
stdout = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
stderr = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def use_high_contrast(wanted: bool) -> bool:
    styles.update(HIGH_CONTRAST if wanted else USUAL_COLOURS)
    return wanted


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def note(message: str, style: str = "") -> None:
    stderr.print(printable(message), style=style)


def print_json(result: object) -> None:
    print(json.dumps(result))


def print_share(text: str) -> None:
    stdout.print(f"\n{text}")


def print_conditions(conditions: Conditions) -> None:
    stdout.print(printable(str(conditions)), style="dim")


def tile_row(guess: str, tiles: str) -> Text:
    squares = [
        (f" {capitals(letter)} ", styles[tile]) for letter, tile in zip(guess, tiles, strict=True)
    ]
    return Text.assemble(*squares, f"  {tiles}  {with_overflow(guess, tiles)}")


def tile_rows(guess: str, tiles: Sequence[str]) -> Text:
    """One guess on several boards, side by side. A solved board is left blank."""
    if len(tiles) == 1:
        return tile_row(guess, tiles[0])
    blank = Text(" " * 3 * len(guess))
    boards = [blank if row == SOLVED else tile_row(guess, row)[: len(blank)] for row in tiles]
    return Text("  ").join(boards) + f"  {','.join(tiles)}"


def print_evaluation(evaluation: Evaluation, as_json: bool) -> None:
    if as_json:
        print_json(evaluation.as_json())
        return
    stdout.print(str(evaluation), style="bold")
    print_conditions(evaluation.conditions)
    if evaluation.forced:
        stdout.print(str(evaluation.forced))
    if evaluation.solution:
        stdout.print(proof(evaluation.solution, evaluation))
    block = "#" if stdout.options.ascii_only else "█"
    for label, count in zip(
        [*range(1, len(evaluation.histogram)), "lost"], evaluation.histogram, strict=True
    ):
        bar = block * round(BAR_WIDTH * count / max(evaluation.histogram))
        colour = styles["lost" if label == "lost" else "won"]
        stdout.print(Text.assemble(f"{label:>4} {count:>6,} ", (bar, colour)))
    stdout.print("Worst games (M green, o yellow, _ and . grey):")
    for game in evaluation.worst:
        stdout.print(f"  {capitals(game.answer)}  {game}")
    if lost := evaluation.lost:
        stdout.print(f"Lost: {listing([capitals(word).replace(',', '+') for word in lost])}")


def short_count(count: float) -> str:
    for size, name in ((1e9, "billion"), (1e6, "million")):
        if count >= size:
            return f"{count / size:.3g} {name}"
    return f"{count:,.0f}"
