"""The prompt of `assist --boards`."""

import re
from collections.abc import Callable, Sequence

from neurowordle.assistant.boards import BoardsAdvice
from neurowordle.cli.advice_output import print_boards_advice, print_boards_likely
from neurowordle.cli.assist import UNDO
from neurowordle.cli.output import note, stderr, stdout
from neurowordle.cli.prompt import ask, forgiving
from neurowordle.game.notation import example_tiles
from neurowordle.game.spec import GameSpec
from neurowordle.game.spelling import fold
from neurowordle.system.errors import InputError

HELP = (
    "Type your guess and its tiles on each board, as: {example}. Write - for a solved board. Tiles "
    "alone mean that you played the first suggestion. undo takes back a row, list shows every word "
    "left, and quit ends."
)


def assist_on_boards(
    advice: BoardsAdvice,
    advise: Callable[[Sequence[str]], BoardsAdvice],
    game: GameSpec,
    as_json: bool,
) -> None:
    """Advises until every board is solved."""
    word = "crane" if game.has_usual_words else game.answers[0]
    help_text = HELP.format(example=f"{word} {','.join([example_tiles(len(word))] * game.boards)}")
    note(help_text)
    while not advice.won and (line := ask(f"row {len(advice.rows) + 1}")):
        with forgiving():
            if line in ("help", "?"):
                note(help_text)
            elif line == "list":
                print_boards_likely(advice, stderr if as_json else stdout)
            else:
                advice = advise(_rows_after(line, advice, game))
                print_boards_advice(advice, as_json)


def _rows_after(line: str, advice: BoardsAdvice, game: GameSpec) -> list[str]:
    rows = [f"{guess}:{','.join(tiles)}" for guess, tiles in advice.rows]
    if line in UNDO:
        if not rows:
            raise InputError("there is no row to undo")
        return rows[:-1]
    parts = re.split(r"[\s,;:=]+", line)
    are_tiles_alone = len(parts) == game.boards and fold(parts[0]) not in game.legal
    if are_tiles_alone and advice.suggestions:
        parts.insert(0, advice.suggestions[0].word)
    return [*rows, f"{parts[0]}:{','.join(parts[1:])}"]
