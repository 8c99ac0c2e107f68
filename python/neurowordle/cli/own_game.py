"""`play` with no answer: a person's own game at the prompt, and then its review."""

import random
from collections.abc import Sequence

from rich.text import Text

from neurowordle.assistant.grading import review_game
from neurowordle.assistant.prior import Prior
from neurowordle.cli.advice_output import print_review
from neurowordle.cli.output import note, print_json, stderr, stdout, styles, tile_rows
from neurowordle.cli.prompt import ask, forgiving
from neurowordle.game.board import Board, is_won
from neurowordle.game.boards import boards_of, rows_of
from neurowordle.game.conditions import conditions_of
from neurowordle.game.spec import GameSpec
from neurowordle.game.spelling import capitals
from neurowordle.players.boards import draw_games
from neurowordle.players.evaluation import Game
from neurowordle.system.device import Device
from neurowordle.system.formatting import in_words

USUAL_KEYS = "abcdefghijklmnopqrstuvwxyz"


def play_own_game(prior: Prior, seed: int | None, device: Device, as_json: bool) -> Board:
    """Returns the first board as it ended. A game on several boards gets no review."""
    spec = prior.game
    if spec.boards == 1:
        answer = random.Random(seed).choice(prior.listed)
    else:
        (answer,) = draw_games(spec.with_answers(prior.listed), 1, seed)
    moves = _ask_for_guesses(answer.split(","), spec, as_json)
    game = Game(answer, moves, conditions_of("person", spec))
    is_reviewed = moves and spec.boards == 1
    graded = review_game(answer, moves, prior, device=device) if is_reviewed else None
    if as_json:
        print_json(game.as_json() | (graded.as_json() if graded else {"turns": []}))
    elif graded:
        stdout.print()
        print_review(graded)
    elif game.won:
        stdout.print(f"Won in {len(moves)}.")
    else:
        answers = "answer was" if spec.boards == 1 else "answers were"
        stdout.print(f"The {answers} {capitals(answer).replace(',', ', ')}.")
    return game.boards[0]


def _ask_for_guesses(answers: Sequence[str], spec: GameSpec, as_json: bool) -> tuple[str, ...]:
    words = "the word" if spec.boards == 1 else f"{in_words(spec.boards)} words"
    note(
        f"Guess {words} in {in_words(spec.turns)} tries. "
        "g is green, y is yellow and b is grey; quit gives up."
    )
    moves: tuple[str, ...] = ()
    unsolved: list[Board] = [()]
    while unsolved and len(moves) < spec.turns and (line := ask(f"guess {len(moves) + 1}")):
        with forgiving():
            moves += (spec.next_guess(line, unsolved[0]),)
            boards = boards_of(moves, answers)
            unsolved = [board for board in boards if not is_won(board)]
            row = tile_rows(*rows_of(boards)[-1]) + "   " + _keyboard(unsolved or boards, spec)
            (stderr if as_json else stdout).print(row)
    return moves


def _keyboard(boards: Sequence[Board], spec: GameSpec) -> Text:
    """A letter that was shown on some board in capitals, and one that is ruled out as a dot."""
    marks = {mark for board in boards for row in board for mark in zip(*row, strict=True)}
    keys = Text()
    for letter in USUAL_KEYS if spec.has_usual_words else spec.alphabet:
        tile = next((tile for tile in "gyb" if (letter, tile) in marks), None)
        if tile in ("g", "y"):
            keys.append(capitals(letter), styles[tile])
        else:
            keys.append("." if tile else letter)
    return keys
