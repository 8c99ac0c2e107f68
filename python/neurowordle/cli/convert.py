from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from neurowordle._native import MAX_TURNS
from neurowordle.cli import options
from neurowordle.cli.output import print_json, printable
from neurowordle.players.conversion import StrategyFormat, convert


def convert_command(
    source: Annotated[
        str, Argument(metavar="IN", help="A strategy file, a model, or a winner's NAME.bin.")
    ],
    out: Annotated[Path, Argument(metavar="OUT", help="The file to write.")],
    to: Annotated[
        StrategyFormat | None,
        Option(help="By default selby for .tree, olson for .js and .json, and otherwise lines."),
    ] = None,
    turns: Annotated[
        int, Option(metavar="N", help="The rows that a game has. A longer line is a lost game.")
    ] = MAX_TURNS,
    as_json: options.JsonOption = False,
) -> None:
    """Convert a strategy to another format, or a model to or from a .bin winner file."""
    conversion = convert(source, out, to=to, turns=turns)
    if as_json:
        print_json(conversion.as_json())
    else:
        print(printable(str(conversion)))
