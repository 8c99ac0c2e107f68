from typing import Annotated

from typer import Argument

from neurowordle.cli import options
from neurowordle.cli.output import print_json
from neurowordle.system.device import select_device


def review_command(
    answer: Annotated[str, Argument(metavar="ANSWER", help="The hidden word.")],
    moves: Annotated[
        list[str], Argument(metavar="GUESS...", help="Every guess, the winning one included.")
    ],
    seconds: options.SearchSecondsOption = None,
    hard: options.HardOption = False,
    answers: Annotated[str, options.ANSWERS] = "original",
    guesses: Annotated[str, options.GUESSES] = "nyt",
    threads: options.ThreadsOption = None,
    high_contrast: options.HighContrastOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Grade each turn of a game for skill and luck."""
    # Imported here, so that other commands start without the assistant.
    from neurowordle.assistant import review
    from neurowordle.cli.advice_output import print_review

    device = select_device("cpu", threads)
    graded = review(
        answer, moves, seconds=seconds, answers=answers, guesses=guesses, hard=hard, device=device
    )
    if as_json:
        print_json(graded.as_json())
    else:
        print_review(graded)
