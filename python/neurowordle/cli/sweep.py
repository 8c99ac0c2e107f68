from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from neurowordle.cli import options, runs
from neurowordle.cli.output import note, print_json, printable, stdout
from neurowordle.cli.progress import shown_run
from neurowordle.runs.loop import Observer, Progress
from neurowordle.sweeps import Spread, SweepRow, sweep
from neurowordle.sweeps.running import REPORT, SUMMARY
from neurowordle.system.formatting import percent
from neurowordle.system.user_code import running_own_code

ALL_FAILED = 1


def sweep_command(
    file: Annotated[
        Path, Argument(metavar="FILE.toml", help="Settings, seeds = [...] and a table [vary].")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the sweep.")],
    seconds: Annotated[float | None, Option(help="Each run's budget in time.")] = None,
    generations: Annotated[int | None, Option(help="Each run's budget in generations.")] = None,
    games: Annotated[float | None, Option(metavar="N", help="Each run's budget in games.")] = None,
    task_seed: Annotated[
        int | None, Option(help="Draws the sample and the held-out answers. 0 by default.")
    ] = None,
    resuming: Annotated[
        bool, Option("--resume", help="A sweep always goes on where it stopped.", hidden=True)
    ] = False,
    device: options.DeviceOption = "auto",
    threads: options.ThreadsOption = None,
    ray: runs.RayOption = None,
    workers: runs.WorkersOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Compare settings over seeds, at one budget and on one game. Run it again to go on."""
    chosen = options.announced_device(device, threads)
    shown: dict[str, Observer] = {}

    def observe(name: str, progress: Progress) -> None:
        if name not in shown:
            display.close()
            note(name, "bold")
            shown[name] = display.enter_context(shown_run())
        shown[name](progress)

    try:
        with running_own_code(), ExitStack() as display:
            rows = sweep(
                file,
                out,
                seconds=seconds,
                generations=generations,
                games=games,
                task_seed=task_seed,
                device=chosen,
                ray=ray,
                workers=workers,
                on_progress=observe,
            )
    except KeyboardInterrupt:
        note("interrupted; the same command goes on from here")
        raise Exit(runs.INTERRUPTED) from None
    written = [str(out / name) for name in (SUMMARY, REPORT) if (out / name).exists()]
    note(f"see {' and '.join(written)}")
    if as_json:
        print_json([row.as_json() for row in rows])
    else:
        _print_table(rows)
    raise Exit(0 if any(row.runs for row in rows) else ALL_FAILED)


def _print_table(rows: list[SweepRow]) -> None:
    """In Markdown, which also reads well in a terminal."""
    columns = {
        "Case": [printable(row.name).replace("|", "\\|") for row in rows],
        "Runs": [f"{row.runs}" + f" ({len(row.errors)} failed)" * bool(row.errors) for row in rows],
        "Answers": [f"{row.answers:,}" if row.answers else "" for row in rows],
        "Training wins": [_number(row.wins, ",.1f") for row in rows],
        "Mean guesses": [_number(row.mean_guesses, ".3f") for row in rows],
        "Held-out wins": [_share(row.held_out_win_share) for row in rows],
        "Forced-opener wins": [_share(row.forced_win_share) for row in rows],
    }
    filled = [[title, *cells] for title, cells in columns.items() if any(cells)]
    widths = [max(map(len, column)) for column in filled]
    header, *lines = (list(map(str.ljust, line, widths)) for line in zip(*filled, strict=True))
    for cells in (header, ["-" * width for width in widths], *lines):
        stdout.print(f"| {' | '.join(cells)} |")


def _number(spread: Spread | None, form: str) -> str:
    return f"{spread.mean:{form}} {_plus_or_minus()} {spread.sd:{form}}" if spread else ""


def _share(spread: Spread | None) -> str:
    return f"{percent(spread.mean)} {_plus_or_minus()} {100 * spread.sd:.1f}" if spread else ""


def _plus_or_minus() -> str:
    return "+/-" if stdout.options.ascii_only else "±"
