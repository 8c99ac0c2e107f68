"""`suggest` and `assist`: the same advice, once or turn by turn."""

from typing import Annotated

from typer import Argument, Context, Option

from neurowordle.cli import options, players
from neurowordle.game.spec import GameSpec

SUGGEST_HELP = """Show the words that fit a board, and the best guesses.

Write a row as crane:bbybg, with g for green, y for yellow and b for grey. M o _ . and 2 1 0 and
pasted squares will do too.
"""
ASSIST_HELP = "Get advice turn by turn, at a prompt that has undo."


def advice_command(
    context: Context,
    rows: Annotated[
        list[str] | None, Argument(metavar="[GUESS:TILES]...", help="The rows so far.")
    ] = None,
    player: Annotated[str, players.PLAYER] = "optimal",
    top: Annotated[int, Option(help="How many guesses to show.")] = 5,
    seconds: options.SearchSecondsOption = None,
    mask: options.MaskOption = None,
    hard: options.HardOption = False,
    ties: players.TiesOption = None,
    points: players.PointsOption = None,
    answers: Annotated[str, options.ANSWERS] = "original",
    guesses: Annotated[str, options.GUESSES] = "nyt",
    threads: options.ThreadsOption = None,
    high_contrast: options.HighContrastOption = False,
    as_json: options.JsonOption = False,
) -> None:
    # Imported here, so that other commands start without the assistant.
    from neurowordle.assistant.advice import Advice, advise
    from neurowordle.cli.advice_output import print_advice
    from neurowordle.cli.assist import assist_at_prompt
    from neurowordle.game.notation import BoardSource

    game = GameSpec.load(answers, guesses, hard=hard)

    def advice_on(board: BoardSource) -> Advice:
        choice = players.chosen_player(player, "cpu", threads, ties=ties, points=points)
        with choice as (source, device):
            return advise(board, game, source, top, seconds, mask, device)

    advice = advice_on(rows or ())
    print_advice(advice, as_json)
    if context.info_name == "assist":
        assist_at_prompt(advice, advice_on, game, as_json)
