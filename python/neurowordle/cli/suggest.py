"""`suggest` and `assist`: the same advice, once or turn by turn."""

from typing import Annotated

from typer import Argument, Context, Option

from neurowordle.cli import options, players
from neurowordle.game.words import load_answers, load_guesses
from neurowordle.players.base import GameRules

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
    from neurowordle.assistant import Advice, suggest
    from neurowordle.assistant.board import BoardSource
    from neurowordle.cli.advice_output import print_advice
    from neurowordle.cli.assist import assist_at_prompt

    rules = GameRules(load_answers(answers), load_guesses(guesses), hard)

    def advise(board: BoardSource) -> Advice:
        choice = players.chosen_player(player, "cpu", threads, ties=ties, points=points)
        with choice as (source, device):
            return suggest(
                board,
                source,
                top=top,
                seconds=seconds,
                answers=rules.answers,
                guesses=rules.guesses,
                hard=hard,
                mask=mask,
                device=device,
            )

    advice = advise(rows or ())
    print_advice(advice, as_json)
    if context.info_name == "assist":
        assist_at_prompt(advice, advise, rules, as_json)
