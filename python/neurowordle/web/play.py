"""The Play screen: a person's game beside a player's, or a player's game alone.

The address holds the whole game: the player, the seed that draws the word, and the guesses.
"""

import random
from functools import cache, lru_cache
from typing import Any, NamedTuple

from neurowordle.game.board import Board, GamesByAnswer, board_of, is_won
from neurowordle.game.conditions import Conditions
from neurowordle.game.spec import GameSpec
from neurowordle.game.spelling import capitals
from neurowordle.network.model import BUNDLED_MODELS, Model
from neurowordle.players.evaluation import evaluate_player
from neurowordle.players.loading import load_player
from neurowordle.players.network_player import NetworkPlayer
from neurowordle.players.solver import SOLVERS, Solver
from neurowordle.reporting.introspection import Thought, thoughts
from neurowordle.system.errors import InputError
from neurowordle.web.catalogue import Catalogue
from neurowordle.web.watched import Network

RUN = "run:"  # before a run's name, where it stands for a player
SECONDS_FOR_OPTIMAL = 2.0
MOST_GUESSES_READ = 7


class TheirGame(NamedTuple):
    answer: str
    board: Board
    conditions: Conditions
    thoughts: list[Thought]
    answer_count: int
    remark: str
    """What the player knew of this word."""


def players(catalogue: Catalogue) -> dict[str, dict[str, str]]:
    """Each group's players: the name in an address, and the name to show."""
    runs = [name for name, watched in catalogue.all().items() if not watched.is_sweep]
    return {
        "Bundled networks": {name: name for name in BUNDLED_MODELS},
        "Solvers, which search the word list": {name: name for name in SOLVERS},
        "Your runs": {RUN + name: name for name in sorted(runs)},
    }


def match(catalogue: Catalogue, player: str, seed: str, guesses: str) -> dict[str, Any]:
    """The first guess that can't be played is `refused`, and the board ends before it."""
    theirs = _drawn_game(catalogue, player, seed)
    game = _daily_game()
    if theirs.answer not in game.legal:
        game = game.with_guesses([theirs.answer])
    board: Board = ()
    refused = ""
    for typed in filter(None, guesses.split(",")[:MOST_GUESSES_READ]):
        try:
            board = (*board, *board_of([game.next_guess(typed, board)], theirs.answer))
        except InputError:
            over = game.is_over(board)
            refused = (
                "The game is over." if over else f"{capitals(typed[:20])} is not in the word list."
            )
            break
    tiles = {(letter, tile) for row in board for letter, tile in zip(*row, strict=True)}
    keys = {letter: colour for colour in "byg" for letter, tile in tiles if tile == colour}
    return {
        "theirs": theirs,
        "board": board,
        "keys": keys,
        "refused": refused,
        "is_over": game.is_over(board),
        "own_length": len(board) if is_won(board) else None,
        "their_length": len(theirs.board) if is_won(theirs.board) else None,
    }


def demonstration(catalogue: Catalogue, player: str, word: str) -> dict[str, Any]:
    source, answer = _source(catalogue, player), word.strip().lower()
    game = source.game if isinstance(source, Network) else _original_game()
    if answer not in game.legal and answer not in _daily_game().legal:
        raise InputError(
            f"{capitals(word[:20])} is not in the word list. Try another five-letter word"
        )
    theirs = _game_on(source, answer)
    return {"theirs": theirs, "their_length": len(theirs.board) if is_won(theirs.board) else None}


@lru_cache(maxsize=256)
def _drawn_game(catalogue: Catalogue, player: str, seed: str) -> TheirGame:
    """It is kept, so that a run that improves meanwhile doesn't change its moves halfway."""
    source = _source(catalogue, player)
    words = _original_game().answers
    if isinstance(source, Network):
        words = source.game.answers + source.held_out
    return _game_on(source, random.Random(seed).choice(sorted(words)))


def _source(catalogue: Catalogue, player: str) -> Network | Solver:
    """Only these names are accepted: never a file's, and never `module:name`."""
    if player.startswith(RUN):
        return catalogue.find(player.removeprefix(RUN)).network()
    if player in BUNDLED_MODELS:
        return Network(Model.load(player), _original_game(), None, ())
    for name in SOLVERS:
        if player == name:
            return Solver(name, seconds=SECONDS_FOR_OPTIMAL) if name == "optimal" else Solver(name)
    raise InputError(f"there is no player named {player[:80]}. Choose one from the list")


def _game_on(source: Network | Solver, answer: str) -> TheirGame:
    if isinstance(source, Solver):
        return _solvers_game(source, answer)
    model, game, opener, held_out = source
    if answer not in model.actions:
        remark = "This word is not among those that it can play, so it could not win."
    elif answer in game.answers:
        remark = "This word is one of the answers that it trained on."
    else:
        remark = "It can play this word, but never trained on it."
    known = tuple(dict.fromkeys((*game.answers, *held_out, answer)))
    player = load_player(model, game.with_answers(known), None, "cpu")
    assert isinstance(player, NetworkPlayer)
    guesses = player.games([answer], opener)[answer]
    reasons = list(thoughts(model, player.game, answer, guesses, opener))
    count = len(game.answers + held_out)
    return TheirGame(answer, board_of(guesses, answer), player.conditions, reasons, count, remark)


def _solvers_game(solver: Solver, answer: str) -> TheirGame:
    game, remark = _original_game(), "A solver knows the list of answers, and searches it."
    if solver.name == "optimal":
        remark += f" Here it gets {SECONDS_FOR_OPTIMAL:g} s, so its play may not be the very best."
    count = len(game.answers)
    if answer not in game.answers:
        game = game.with_answers((*game.answers, answer))
        remark += " This word is not on the list, so it was added."
    games, conditions = _strategy(solver, game)
    return TheirGame(answer, board_of(games[answer], answer), conditions, [], count, remark)


@lru_cache(maxsize=16)
def _strategy(solver: Solver, game: GameSpec) -> tuple[GamesByAnswer, Conditions]:
    evaluation = evaluate_player(load_player(solver, game, None, "cpu"), None)
    return evaluation.strategy, evaluation.conditions


@cache
def _original_game() -> GameSpec:
    return GameSpec.load()


@cache
def _daily_game() -> GameSpec:
    """A person may guess any word that the daily game accepts."""
    return GameSpec.load(guesses="nyt")
