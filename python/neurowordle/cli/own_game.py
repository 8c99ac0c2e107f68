"""`play` with no answer: a person's own game at the prompt, and then its review."""

import random
from string import ascii_lowercase

from rich.text import Text

from neurowordle._native import WordleGrid
from neurowordle.assistant.grading import review_game
from neurowordle.assistant.prior import Prior
from neurowordle.cli.advice_output import print_review
from neurowordle.cli.output import note, print_json, stderr, stdout, styles, tile_row
from neurowordle.cli.prompt import ask, forgiving
from neurowordle.game.board import Board
from neurowordle.game.conditions import Conditions
from neurowordle.players.evaluation import Game
from neurowordle.system.device import Device


def play_own_game(prior: Prior, seed: int | None, device: Device, as_json: bool) -> Board:
    """Returns the board that it ended on."""
    spec = prior.game
    grid = WordleGrid(random.Random(seed).choice(prior.listed))
    note("Guess the word in six tries. g is green, y is yellow and b is grey; quit gives up.")
    while not grid.is_over() and (line := ask(f"guess {len(grid.board) + 1}")):
        with forgiving():
            grid.play(spec.next_guess(line, grid.board))
            row = tile_row(*grid.board[-1]) + "   " + _alphabet(grid.board)
            (stderr if as_json else stdout).print(row)

    moves = tuple(guess for guess, _ in grid.board)
    graded = review_game(grid.answer, moves, prior, device=device) if moves else None
    if as_json:
        game = Game(grid.answer, moves, Conditions("person", spec.hard))
        print_json(game.as_json() | (graded.as_json() if graded else {"turns": []}))
    elif graded:
        stdout.print()
        print_review(graded)
    else:
        stdout.print(f"The answer was {grid.answer.upper()}.")
    return grid.board


def _alphabet(board: Board) -> Text:
    """The game's keyboard: a letter that was shown in capitals, and one ruled out as a dot."""
    marks = {(letter, tile) for row in board for letter, tile in zip(*row, strict=True)}
    keys = Text()
    for letter in ascii_lowercase:
        tile = next((tile for tile in "gyb" if (letter, tile) in marks), None)
        if tile in ("g", "y"):
            keys.append(letter.upper(), styles[tile])
        else:
            keys.append("." if tile else letter)
    return keys
