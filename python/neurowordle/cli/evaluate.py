from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from neurowordle.cli import options, players
from neurowordle.cli.output import print_evaluation
from neurowordle.players.evaluation import evaluate
from neurowordle.players.loading import files_of
from neurowordle.system.storage import require_writable


def evaluate_command(
    player: Annotated[str, Argument(metavar="PLAYER", help=players.PLAYER_HELP)],
    opener: options.OpenerOption = None,
    mask: options.MaskOption = None,
    hard: options.HardOption = False,
    ties: players.TiesOption = None,
    points: players.PointsOption = None,
    openers: players.OpenersOption = None,
    seconds: players.SecondsOption = None,
    cache_mb: players.CacheOption = None,
    save_strategy: Annotated[
        Path | None, Option(metavar="FILE", help="Write every game to a strategy file.")
    ] = None,
    answers: Annotated[str, options.ANSWERS] = "original",
    guesses: Annotated[str, options.GUESSES] = "original",
    device: options.DeviceOption = "auto",
    threads: options.ThreadsOption = None,
    high_contrast: options.HighContrastOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Play every answer. A lost game counts as 7 guesses."""
    if save_strategy:
        require_writable(save_strategy, "strategy", [*files_of(player), answers, guesses])
    with players.chosen_player(
        player,
        device,
        threads,
        ties=ties,
        points=points,
        openers=openers,
        seconds=seconds,
        cache_mb=cache_mb,
    ) as (source, chosen):
        evaluation = evaluate(
            source,
            answers=answers,
            guesses=guesses,
            opener=opener,
            mask=mask,
            hard=hard,
            device=chosen,
        )
    try:
        if save_strategy:  # first, since a closed pipe would end the printing
            evaluation.save_strategy(save_strategy)
    finally:
        print_evaluation(evaluation, as_json)
