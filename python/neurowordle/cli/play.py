from typing import Annotated

from typer import Argument, Option

from neurowordle._native import MAX_TURNS
from neurowordle.cli import options, players
from neurowordle.cli.output import print_conditions, print_json, stdout, tile_rows
from neurowordle.game.spec import GameSpec
from neurowordle.game.spelling import capitals
from neurowordle.players.evaluation import Game, play
from neurowordle.system.device import select_device
from neurowordle.system.errors import InputError


def play_command(
    answer: Annotated[
        str | None,
        Argument(
            metavar="[ANSWER]",
            help="The hidden word, or one a board, split by commas. Without it, you play.",
        ),
    ] = None,
    player: Annotated[str | None, players.PLAYER] = None,
    seed: Annotated[int | None, Option(help="Picks the hidden word of your own game.")] = None,
    opener: options.ForcedGuessesOption = None,
    mask: options.MaskOption = None,
    hard: options.HardOption = False,
    turns: options.TurnsOption = None,
    boards: options.BoardsOption = None,
    ties: players.TiesOption = None,
    points: players.PointsOption = None,
    seconds: players.SecondsOption = None,
    answers: Annotated[str, options.ANSWERS] = "original",
    guesses: Annotated[str | None, options.GUESSES] = None,
    device: options.DeviceOption = "cpu",
    threads: options.ThreadsOption = None,
    high_contrast: options.HighContrastOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Show a player's game, evolved's by default. With no ANSWER, play one and get a review."""
    if answer is None:
        from neurowordle.cli.own_game import play_own_game  # it brings in the assistant

        if any(flag is not None for flag in (player, opener, mask, ties, points, seconds)):
            raise InputError("a player and its options need an ANSWER; without one, you play")
        spec = GameSpec.load(answers, guesses or "nyt", hard=hard, for_network=True)
        play_own_game(spec, seed, select_device("cpu", threads), as_json)
        return
    if seed is not None:
        raise InputError("--seed picks the answer of your own game, so give it or an ANSWER")
    choice = players.chosen_player(
        player or "evolved", device, threads, ties=ties, points=points, seconds=seconds
    )
    with choice as (source, chosen):
        game = play(
            answer,
            source,
            answers=answers,
            guesses=guesses or "original",
            opener=opener,
            mask=mask,
            hard=hard,
            turns=turns,
            boards=boards,
            device=chosen,
        )
    if as_json:
        print_json(game.as_json())
        return
    for guess, tiles in zip(game.guesses, game.tiles, strict=True):
        stdout.print(tile_rows(guess, tiles.split(",")))
    stdout.print(_outcome(game), style="bold")
    print_conditions(game.conditions)


def _outcome(game: Game) -> str:
    if game.won:
        return f"Won in {len(game.guesses)}."
    is_full = len(game.guesses) == (game.conditions.turns or MAX_TURNS)
    reason = "" if is_full else ": the mask allows no further action"
    answers = "answers were" if "," in game.answer else "answer was"
    return f"Lost{reason}. The {answers} {capitals(game.answer).replace(',', ', ')}."
