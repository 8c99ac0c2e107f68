from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from neurowordle.cli import options, players
from neurowordle.cli.output import note, print_json
from neurowordle.game.spelling import capitals
from neurowordle.players.openers import Opener, rank_openers
from neurowordle.players.solver import SOLVERS, Solver
from neurowordle.system.errors import InputError, require_choice

DEFAULT_TOP = 10


def openers_command(
    solver: Annotated[str, Argument(metavar="SOLVER", help=f"One of {', '.join(SOLVERS)}.")],
    top: Annotated[int | None, Option(help="How many to show. 10 by default.")] = None,
    every: Annotated[bool, Option("--all", help="Rank every legal guess.")] = False,
    hard: options.HardOption = False,
    mask: options.MaskOption = None,
    turns: options.TurnsOption = None,
    ties: players.TiesOption = None,
    points: players.PointsOption = None,
    openers: players.OpenersOption = None,
    seconds: players.SecondsOption = None,
    cache_mb: players.CacheOption = None,
    progress: Annotated[
        Path | None,
        Option(metavar="FILE", help="Keep each of optimal's totals here, and resume from them."),
    ] = None,
    ray: Annotated[
        str | None, Option(metavar="local|ADDRESS", help="Spread optimal's openers over Ray.")
    ] = None,
    workers: Annotated[
        int | None, Option(help="How many Ray workers. By default, one for each machine.")
    ] = None,
    answers: Annotated[str, options.ANSWERS] = "original",
    guesses: Annotated[str, options.GUESSES] = "original",
    threads: options.ThreadsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Rank first guesses, best first."""
    require_choice("the solver", solver, SOLVERS)
    if every and top is not None:
        raise InputError("give --top or --all, not both")
    count = None if every else DEFAULT_TOP if top is None else top
    with players.chosen_player(
        solver,
        "cpu",
        threads,
        ties=ties,
        points=points,
        openers=openers,
        seconds=seconds,
        cache_mb=cache_mb,
    ) as (source, device):
        assert isinstance(source, Solver)
        ranking = rank_openers(
            source,
            top=count,
            answers=answers,
            guesses=guesses,
            hard=hard,
            mask=mask or "repeat",
            turns=turns,
            progress_file=progress,
            ray=ray,
            workers=workers,
            device=device,
        )
    if not ranking:
        note("no opener was proven in time; allow more --seconds")
    elif solver == "optimal" and (seconds or openers or not every):
        in_time = " that were proven in time" if seconds else ""
        note(f"these are the best of the most promising openers{in_time}; others may beat them")
    if as_json:
        print_json([opener._asdict() for opener in ranking])
    else:
        print(
            "".join(_line(place, opener) for place, opener in enumerate(ranking, start=1)), end=""
        )


def _line(place: int, opener: Opener) -> str:
    score = "can't win every game" if opener.score is None else f"{round(opener.score, 4):,}"
    return f"{place:>5}  {capitals(opener.word)}  {score}\n"
