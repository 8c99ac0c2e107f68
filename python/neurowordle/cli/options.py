"""Options that several commands share."""

from typing import Annotated

from typer import Option

from neurowordle.cli.output import note, use_high_contrast
from neurowordle.game.spec import Mask
from neurowordle.system.device import Device, DeviceChoice, select_device

ANSWERS = Option(
    metavar="original|nyt|wordlebot|today|FILE", help="The words that may be the answer."
)
PRIOR = Option(
    metavar="today|original|nyt|wordlebot|FILE",
    help="The words that may be the answer. today is every legal word, by its chance.",
)
GUESSES = Option(
    metavar="original|nyt|answers|FILE", help="The words that the game accepts as a guess."
)

MaskOption = Annotated[
    Mask | None,
    Option(help="Which guesses a player may make. By default, a model's own, or repeat."),
]
HardOption = Annotated[
    bool, Option("--hard", help="Hard mode: every guess must use the greens and yellows so far.")
]
TurnsOption = Annotated[
    int | None, Option(metavar="N", help="The rows of a game. By default 6, or --boards plus 5.")
]
BoardsOption = Annotated[
    int | None, Option(metavar="N", help="Play up to 8 boards at once, as in Quordle.")
]
ForcedGuessesOption = Annotated[
    str | None, Option(metavar="WORD[,WORD...]", help="Force the first guess, or the first few.")
]
OpenerOption = Annotated[str | None, Option(metavar="WORD", help="Force the first guess.")]
DeviceOption = Annotated[DeviceChoice, Option(help="auto takes the GPU if there is one.")]
ThreadsOption = Annotated[int | None, Option(help="CPU threads. By default, one a usable core.")]
SearchSecondsOption = Annotated[
    float | None,
    Option(help="The search's work on a board, as its time on two cores. 0.2 by default."),
]
HighContrastOption = Annotated[
    bool,
    Option(
        "--high-contrast",
        envvar="NEUROWORDLE_HIGH_CONTRAST",
        callback=use_high_contrast,
        help="Orange and blue in place of green and yellow.",
    ),
]
ShareOption = Annotated[
    bool, Option("--share", help="Also print the game as share text: squares without the words.")
]
JsonOption = Annotated[bool, Option("--json", help="Print the result as JSON.")]


def announced_device(choice: DeviceChoice, threads: int | None) -> Device:
    device = select_device(choice, threads)
    if choice == "auto":
        note(f"device: {device}", "dim")
    return device
