from typing import Annotated

from typer import Argument, Option

from neurowordle._native import MAX_TURNS
from neurowordle.cli import options, players
from neurowordle.cli.opener_hint import suggest_generalist
from neurowordle.cli.output import print_conditions, print_json, print_share, stdout, tile_rows
from neurowordle.game.share import share_text
from neurowordle.game.spelling import capitals
from neurowordle.players.evaluation import Game, play, split_answers
from neurowordle.system.device import select_device
from neurowordle.system.errors import InputError


def play_command(
    answer: Annotated[
        str | None,
        Argument(
            metavar="[ANSWER]",
            help="The hidden word, or one a board, split by commas. Without it, you play.",
        ),
    ] = None,
    player: Annotated[str | None, players.PLAYER] = None,
    seed: Annotated[int | None, Option(help="Picks the hidden word of your own game.")] = None,
    opener: options.ForcedGuessesOption = None,
    mask: options.MaskOption = None,
    hard: options.HardOption = False,
    turns: options.TurnsOption = None,
    boards: options.BoardsOption = None,
    ties: players.TiesOption = None,
    points: players.PointsOption = None,
    seconds: players.SecondsOption = None,
    answers: Annotated[str, options.ANSWERS] = "original",
    guesses: Annotated[str | None, options.GUESSES] = None,
    device: options.DeviceOption = "cpu",
    threads: options.ThreadsOption = None,
    share: options.ShareOption = False,
    high_contrast: options.HighContrastOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Show a player's game, evolved's by default. With no ANSWER, play one and get a review."""
    if share and (boards not in (None, 1) or len(split_answers(answer or "")) > 1):
        raise InputError("share text is for one board")
    if answer is None:
        # Imported here, so that other commands start without the assistant.
        from neurowordle.assistant.prior import load_prior
        from neurowordle.cli.own_game import play_own_game

        if any(flag is not None for flag in (player, opener, mask, ties, points, seconds)):
            raise InputError("a player and its options need an ANSWER; without one, you play")
        prior = load_prior(
            answers,
            guesses or "nyt",
            hard=hard,
            turns=turns,
            boards=1 if boards is None else boards,
        )
        board = play_own_game(prior, seed, select_device("cpu", threads), as_json)
        if share and board and not as_json:
            print_share(share_text(board, hard, prior.game.turns, high_contrast))
        return
    if seed is not None:
        raise InputError("--seed picks the answer of your own game, so give it or an ANSWER")
    choice = players.chosen_player(
        player or "evolved", device, threads, ties=ties, points=points, seconds=seconds
    )
    with choice as (source, chosen):
        game = play(
            answer,
            source,
            answers=answers,
            guesses=guesses or "original",
            opener=opener,
            mask=mask,
            hard=hard,
            turns=turns,
            boards=boards,
            device=chosen,
        )
    if opener:
        suggest_generalist(source, opener, chosen)
    board = tuple(zip(game.guesses, game.tiles, strict=True))
    squares = share_text(board, game.conditions.hard, turns or MAX_TURNS, high_contrast)
    if as_json:
        print_json(game.as_json() | ({"share": squares} if share else {}))
        return
    for guess, tiles in board:
        stdout.print(tile_rows(guess, tiles.split(",")))
    stdout.print(_outcome(game), style="bold")
    print_conditions(game.conditions)
    if share:
        print_share(squares)


def _outcome(game: Game) -> str:
    if game.won:
        return f"Won in {len(game.guesses)}."
    is_full = len(game.guesses) == (game.conditions.turns or MAX_TURNS)
    reason = "" if is_full else ": the mask allows no further action"
    answers = "answers were" if "," in game.answer else "answer was"
    return f"Lost{reason}. The {answers} {capitals(game.answer).replace(',', ', ')}."
