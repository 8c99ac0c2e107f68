"""A PLAYER and its options, from the command line."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from typing import Annotated, Any

from typer import Option

from neurowordle.cli.options import announced_device
from neurowordle.cli.progress import shown_search
from neurowordle.network.model import BUNDLED_MODELS, Model
from neurowordle.players.loading import PlayerSource, resolve
from neurowordle.players.solver import SOLVERS, Solver
from neurowordle.solvers import Points, Ties
from neurowordle.system.device import Device, DeviceChoice, select_device
from neurowordle.system.errors import InputError, warn

PLAYER_HELP = (
    f"A model or strategy file, a bundled model ({', '.join(BUNDLED_MODELS)}), "
    f"a solver ({', '.join(SOLVERS)}), "
    "or module:name for your own function."
)

PLAYER = Option("--player", metavar="PLAYER", help=PLAYER_HELP)
TiesOption = Annotated[
    Ties | None, Option(help="How a heuristic breaks ties. candidate by default.")
]
PointsOption = Annotated[
    str | None, Option(metavar="GREY,YELLOW,GREEN", help="For weighted. 0,4,10 by default.")
]
OpenersOption = Annotated[
    int | None, Option(help="How many of the most promising openers optimal searches.")
]
SecondsOption = Annotated[
    float | None, Option(help="After this long, optimal settles for the best so far, unproven.")
]
CacheOption = Annotated[
    int | None, Option(help="The most megabytes that optimal caches. 256 by default.")
]


@contextmanager
def chosen_player(
    name: str, device: DeviceChoice, threads: int | None, **solver_flags: Any
) -> Iterator[tuple[PlayerSource, Device]]:
    """The player with its flags applied, and its device. A long search shows its progress."""
    allow_import(name)
    with redirect_stdout(sys.stderr):  # what a user's code prints is no result
        player = resolve(name)
    given = {flag: value for flag, value in solver_flags.items() if value is not None}
    if given and not isinstance(player, Solver):
        raise InputError(f"--{next(iter(given)).replace('_', '-')} is for solvers, not for {name}")
    if isinstance(player, Model):
        yield player, announced_device(device, threads)
        return
    if device == "cuda":
        warn("only networks run on the GPU, so this runs on the CPU")
    if "points" in given:
        given["points"] = _parse_points(given["points"])
    with shown_search() as show, redirect_stdout(sys.stderr):
        if isinstance(player, Solver):
            player = replace(player, on_progress=show, **given)
        yield player, select_device("cpu", threads)


def allow_import(name: str) -> None:
    if ":" in name:
        sys.path.insert(0, "")  # module:name is sought in the current folder first


def _parse_points(text: str) -> Points:
    try:
        grey, yellow, green = map(int, text.split(","))
    except ValueError:
        raise InputError(f"--points must be three whole numbers, as 0,4,10, not {text!r}") from None
    return Points(grey, yellow, green)
