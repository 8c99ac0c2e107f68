"""The prompt of `assist`."""

from collections.abc import Callable

from neurowordle.assistant.advice import Advice
from neurowordle.cli.advice_output import print_advice, print_words
from neurowordle.cli.output import note, stderr, stdout
from neurowordle.cli.prompt import ask, forgiving
from neurowordle.game.notation import BoardSource, are_tiles, split_row
from neurowordle.game.spec import GameSpec
from neurowordle.system.errors import InputError

HELP = (
    "Type your guess and its tiles, as: crane bbybg. Tiles alone mean that you played the first "
    "suggestion. undo takes back a row, list shows every word left, and quit ends."
)
UNDO = ("undo", "u")


def assist_at_prompt(
    advice: Advice, advise: Callable[[BoardSource], Advice], game: GameSpec, as_json: bool
) -> None:
    """Until the game is won. A full board stays open, since its last row may be a mistake."""
    note(HELP)
    guess = ""  # a guess that was typed without its tiles, which come on the next line
    while not advice.won:
        line = ask(f"tiles of {guess.upper()}" if guess else f"row {len(advice.board) + 1}")
        if line is None:
            return
        with forgiving():
            if line in ("help", "?"):
                note(HELP)
            elif line == "list":
                print_words(advice.candidates, stderr if as_json else stdout)
            elif guess and line in UNDO:
                guess = ""
            elif line.isalpha() and not (guess or are_tiles(line) or line in UNDO):
                guess = game.next_guess(line, advice.board)
            else:
                advice, guess = advise(_board_after(line, guess, advice)), ""
                print_advice(advice, as_json)


def _board_after(line: str, guess: str, advice: Advice) -> BoardSource:
    if line in UNDO:
        if not advice.board:
            raise InputError("there is no row to undo")
        return advice.board[:-1]
    if not guess and advice.suggestions and are_tiles(line):
        guess = advice.suggestions[0].word
    is_whole_row = all(split_row(line)) and not are_tiles(line)
    return [*advice.board, (guess, line) if guess and not is_whole_row else line]
