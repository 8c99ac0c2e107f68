from typing import Annotated

from rich.console import Console
from typer import Argument

from neurowordle.cli import options, players
from neurowordle.cli.output import (
    note,
    print_conditions,
    print_json,
    printable,
    stderr,
    stdout,
    tile_row,
)
from neurowordle.cli.prompt import ask, forgiving
from neurowordle.game.board import is_all_green
from neurowordle.players.absurdle import Absurdle, absurdle
from neurowordle.system.errors import InputError

PROOFS = {
    None: "",
    True: " The player's part is proven shortest.",
    False: " Unproven: the shortest found in time.",
}


def absurdle_command(
    moves: Annotated[
        list[str] | None, Argument(metavar="[GUESS]...", help="The first guesses.")
    ] = None,
    player: Annotated[str | None, players.PLAYER] = None,
    mask: options.MaskOption = None,
    hard: options.HardOption = False,
    ties: players.TiesOption = None,
    points: players.PointsOption = None,
    seconds: players.SecondsOption = None,
    answers: Annotated[str, options.ANSWERS] = "original",
    guesses: Annotated[str, options.GUESSES] = "original",
    threads: options.ThreadsOption = None,
    high_contrast: options.HighContrastOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Play the adversary: your guesses, then the player's. With neither, play at the prompt."""
    game = absurdle(moves or (), answers=answers, guesses=guesses, hard=hard)
    if player is not None:
        choice = players.chosen_player(
            player, "cpu", threads, ties=ties, points=points, seconds=seconds
        )
        with choice as (source, device), stderr.status("playing"):
            game.finish(source, mask, device)
    elif any(flag is not None for flag in (mask, ties, points, seconds)):
        raise InputError("--mask, --ties, --points and --seconds need a --player")

    if player is None and not moves:
        _play_at_prompt(game, stderr if as_json else stdout)
    elif not as_json:
        for turn in range(len(game.board)):
            _print_turn(game, turn, stdout)
    if as_json:
        print_json(game.as_json())
        return
    stdout.print(printable(_outcome(game)), style="bold")
    if game.conditions:
        print_conditions(game.conditions)


def _play_at_prompt(game: Absurdle, console: Console) -> None:
    note(f"{len(game.candidates):,} words may be the answer. Ctrl-D gives up.")
    while not game.won and (guess := ask(f"guess {len(game.board) + 1}")):
        with forgiving():
            game.play(guess)
            _print_turn(game, -1, console)


def _print_turn(game: Absurdle, turn: int, console: Console) -> None:
    guess, tiles = game.board[turn]
    left = "" if is_all_green(tiles) else f"  {game.remaining[turn]:,} left"
    console.print(tile_row(guess, tiles) + left)


def _outcome(game: Absurdle) -> str:
    if game.won:
        return f"Won in {len(game.board)}.{PROOFS[game.proven]}"
    return f"Not won, with {len(game.candidates):,} left" + (
        f": {game.stopped}." if game.stopped else "."
    )
