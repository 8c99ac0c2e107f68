from typing import Annotated

from typer import Argument

from neurowordle.assistant.grading import answer_and_moves, review_game
from neurowordle.assistant.prior import load_prior
from neurowordle.cli import options
from neurowordle.cli.advice_output import print_review
from neurowordle.cli.output import print_json, print_share
from neurowordle.cli.pasted import with_files_read
from neurowordle.system.device import select_device


def review_command(
    answer: Annotated[str, Argument(metavar="ANSWER", help="The hidden word.")],
    moves: Annotated[
        list[str] | None,
        Argument(metavar="GUESS...", help="Every guess, the winning one included."),
    ] = None,
    seconds: options.SearchSecondsOption = None,
    hard: options.HardOption = False,
    mask: options.MaskOption = None,
    turns: options.TurnsOption = None,
    answers: Annotated[str, options.PRIOR] = "today",
    guesses: Annotated[str, options.GUESSES] = "nyt",
    threads: options.ThreadsOption = None,
    share: options.ShareOption = False,
    high_contrast: options.HighContrastOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Grade each turn of a game for skill and luck.

    The guesses may come with their tiles, or as share text, as in suggest. If those show a win, the
    answer need not be given.
    """

    prior = load_prior(answers, guesses, hard=hard, turns=turns).with_mask(mask)
    hidden, played = answer_and_moves(with_files_read([answer, *(moves or ())]), prior.game)
    graded = review_game(hidden, played, prior, seconds, select_device("cpu", threads))
    if as_json:
        print_json(graded.as_json() | {"share": graded.share(high_contrast)})
        return
    print_review(graded)
    if share:
        print_share(graded.share(high_contrast))
