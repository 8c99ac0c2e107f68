from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from neurowordle.cli import options, players
from neurowordle.cli.opener_hint import suggest_generalist
from neurowordle.cli.output import print_evaluation
from neurowordle.game.words import WordSource
from neurowordle.players.evaluation import NO_STRATEGY_FILE
from neurowordle.runs.evaluation import (
    DEFAULT_LIST,
    best_file,
    evaluate,
    input_files,
    own_answers,
    run_folder,
    run_of_best_file,
)
from neurowordle.system.errors import InputError
from neurowordle.system.storage import require_writable

PLAYER_OR_RUN_HELP = f"{players.PLAYER_HELP} Or a run's folder, to play the run's own game."


def default_answers(arguments: dict[str, Any]) -> WordSource:
    run = run_folder(arguments["player"])
    return own_answers(run) if run else "original"


def evaluate_command(
    player: Annotated[str, Argument(metavar="PLAYER|DIR", help=PLAYER_OR_RUN_HELP)],
    opener: options.ForcedGuessesOption = None,
    mask: options.MaskOption = None,
    hard: options.HardOption = False,
    turns: options.TurnsOption = None,
    boards: options.BoardsOption = None,
    games: Annotated[
        int | None, Option(help="With --boards: how many games to draw. 1,000 by default.")
    ] = None,
    seed: Annotated[
        int | None,
        Option(help="Draws the games of --boards, and the forced openers. 0 by default."),
    ] = None,
    ties: players.TiesOption = None,
    points: players.PointsOption = None,
    openers: players.OpenersOption = None,
    seconds: players.SecondsOption = None,
    cache_mb: players.CacheOption = None,
    save_strategy: Annotated[
        Path | None, Option(metavar="FILE", help="Write every game to a strategy file.")
    ] = None,
    forced_openers: Annotated[
        int, Option(metavar="N", help="Also play every answer from N random answers as openers.")
    ] = 0,
    answers: Annotated[str | None, options.ANSWERS] = None,
    guesses: Annotated[str | None, options.GUESSES] = None,
    device: options.DeviceOption = "auto",
    threads: options.ThreadsOption = None,
    high_contrast: options.HighContrastOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Play every answer. A lost game counts as one guess more than the turns: usually 7."""
    answers = DEFAULT_LIST if answers is None else answers
    guesses = DEFAULT_LIST if guesses is None else guesses
    run = run_folder(player)
    if save_strategy and boards not in (None, 1):
        raise InputError(NO_STRATEGY_FILE)
    if save_strategy:
        require_writable(save_strategy, "strategy", input_files([player, answers, guesses]))
    with players.chosen_player(
        str(best_file(run)) if run else player,
        device,
        threads,
        ties=ties,
        points=points,
        openers=openers,
        seconds=seconds,
        cache_mb=cache_mb,
    ) as (source, chosen):
        evaluation = evaluate(
            player if run or run_of_best_file(player) else source,
            answers=answers,
            guesses=guesses,
            opener=opener,
            mask=mask,
            hard=hard,
            turns=turns,
            boards=1 if boards is None else boards,
            games=games,
            seed=seed,
            device=chosen,
            forced_openers=forced_openers,
        )
    if opener or forced_openers:
        suggest_generalist(source, None if forced_openers else opener, chosen)
    try:
        if save_strategy:  # first, since a closed pipe would end the printing
            evaluation.save_strategy(save_strategy)
    finally:
        print_evaluation(evaluation, as_json)
