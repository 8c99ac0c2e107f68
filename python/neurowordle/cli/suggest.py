"""`suggest` and `assist`: the same advice, once or turn by turn."""

from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Context, Option

from neurowordle.assistant.advice import Advice, advise
from neurowordle.assistant.boards import DEFAULT_HEURISTIC, BoardsAdvice, advise_on_boards
from neurowordle.assistant.prior import Prior, load_prior
from neurowordle.cli import options, players
from neurowordle.cli.advice_output import print_advice, print_boards_advice
from neurowordle.cli.assist import Assistant
from neurowordle.cli.assist_boards import assist_on_boards
from neurowordle.cli.opener_hint import suggest_generalist
from neurowordle.cli.pasted import with_files_read
from neurowordle.game.notation import BoardSource


def advice_command(
    context: Context,
    rows: Annotated[
        list[str] | None, Argument(metavar="[GUESS:TILES]...", help="The rows so far.")
    ] = None,
    player: Annotated[str, players.PLAYER] = "optimal",
    top: Annotated[int, Option(help="How many guesses to show.")] = 5,
    seconds: options.SearchSecondsOption = None,
    mask: options.MaskOption = None,
    hard: options.HardOption = False,
    turns: options.TurnsOption = None,
    boards: options.BoardsOption = None,
    ties: players.TiesOption = None,
    points: players.PointsOption = None,
    answers: Annotated[str, options.PRIOR] = "today",
    guesses: Annotated[str, options.GUESSES] = "nyt",
    threads: options.ThreadsOption = None,
    high_contrast: options.HighContrastOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Show the words that fit a board, and the best guesses.

    Write a row as crane:bbybg, with g for green, y for yellow and b for grey. M o _ . and 2 1 0 and
    pasted squares will do too. So will share text with its guesses: pasted, in a file, or as - from
    a pipe. With --boards, write crane:bbybg,bbbbb, and - for the tiles of a solved board.
    """

    count = 1 if boards is None else boards
    prior = load_prior(answers, guesses, hard=hard, turns=turns, boards=count)

    def advice_on_several(rows: Sequence[str]) -> BoardsAdvice:
        # Ties and points are for the heuristic that advises.
        name = DEFAULT_HEURISTIC if player == "optimal" else player
        choice = players.chosen_player(name, "cpu", threads, ties=ties, points=points)
        with choice as (source, device):
            return advise_on_boards(rows, prior, source, top, seconds, mask, device)

    openers_seen: set[str] = set()

    def advice_on(board: BoardSource, prior: Prior) -> Advice:
        choice = players.chosen_player(player, "cpu", threads, ties=ties, points=points)
        with choice as (source, device):
            advice = advise(board, prior, source, top, seconds, mask, device)
        if advice.board and (opener := advice.board[0][0]) not in openers_seen:
            openers_seen.add(opener)
            suggest_generalist(source, opener, device)
        return advice

    if count > 1:
        several = advice_on_several(rows or ())
        print_boards_advice(several, as_json)
        if context.info_name == "assist":
            assist_on_boards(several, advice_on_several, prior.game, as_json)
        return
    advice = advice_on(with_files_read(rows or ()), prior)
    print_advice(advice, as_json)
    if context.info_name == "assist":
        Assistant(advice, advice_on, prior).run(as_json)
