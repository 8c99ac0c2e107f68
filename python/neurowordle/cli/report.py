from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from neurowordle.cli import options, players
from neurowordle.cli.output import note, print_json
from neurowordle.reporting import report
from neurowordle.system.device import select_device


def report_command(
    sources: Annotated[
        list[str],
        Argument(
            metavar="DIR|PLAYER...",
            help=f"The folder of a run or a sweep, or: {players.PLAYER_HELP}",
        ),
    ],
    out: Annotated[Path, Option(metavar="FILE.html", help="The page to write.")],
    game: Annotated[
        str | None, Option(metavar="ANSWER", help="The game to show a network's thoughts in.")
    ] = None,
    opener: options.ForcedGuessesOption = None,
    mask: options.MaskOption = None,
    hard: options.HardOption = False,
    answers: Annotated[str | None, options.ANSWERS] = None,
    guesses: Annotated[str | None, options.GUESSES] = None,
    device: options.DeviceOption = "cpu",
    threads: options.ThreadsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Write one HTML page on runs or players. Several are laid over each other."""
    for source in sources:
        players.allow_import(source)
    report(
        sources,
        out,
        game=game,
        answers=answers,
        guesses=guesses,
        opener=opener,
        mask=mask,
        hard=hard,
        device=select_device(device, threads),
    )
    note(f"the report is in {out}")
    if as_json:
        print_json({"report": str(out)})
