"""The command line. Results go to standard output, and everything else to standard error."""

import atexit
import gc
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from neurowordle._native import CudaError
from neurowordle.cli.absurdle import absurdle_command
from neurowordle.cli.bench import bench_command
from neurowordle.cli.convert import convert_command
from neurowordle.cli.evaluate import default_answers, evaluate_command
from neurowordle.cli.evolve import evolve_command
from neurowordle.cli.openers import openers_command
from neurowordle.cli.output import note
from neurowordle.cli.play import play_command
from neurowordle.cli.report import report_command
from neurowordle.cli.review import review_command
from neurowordle.cli.serve import serve_command
from neurowordle.cli.suggest import ASSIST_HELP, SUGGEST_HELP, advice_command
from neurowordle.cli.sweep import sweep_command
from neurowordle.cli.train import train_command
from neurowordle.cli.word_options import with_word_flags
from neurowordle.system.errors import InputError, InputWarning

DEVICE_FAILED = 1
BAD_INPUT = 2
OBJECTS_BETWEEN_SWEEPS = 100_000

app = typer.Typer(
    help="Evolve neural networks that play Wordle, and measure them against classical solvers.",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # slow to import

        print(f"neurowordle {version('neurowordle')}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


app.command("evolve")(evolve_command)
app.command("train")(train_command)
app.command("sweep")(sweep_command)
app.command("evaluate")(with_word_flags(evaluate_command, default_answers=default_answers))
app.command("play")(with_word_flags(play_command))
app.command("bench")(with_word_flags(bench_command, has_weights=False))
app.command("openers")(with_word_flags(openers_command))
app.command("absurdle")(with_word_flags(absurdle_command, has_weights=False))
app.command("suggest", help=SUGGEST_HELP)(with_word_flags(advice_command))
app.command("assist", help=ASSIST_HELP)(with_word_flags(advice_command))
app.command("review")(with_word_flags(review_command))
app.command("convert")(convert_command)
app.command("report")(with_word_flags(report_command))
app.command("serve")(serve_command)


def main(arguments: Sequence[str] | None = None) -> None:
    # Start-up makes many objects and no garbage. Sweeping them is a fifth of a quick command.
    gc.set_threshold(OBJECTS_BETWEEN_SWEEPS)
    atexit.register(gc.freeze)
    with warnings.catch_warnings():
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = lambda message, *_, **__: note(f"warning: {message}", "yellow")
        try:
            app(arguments, prog_name="neurowordle")
        except InputError as error:
            _fail(str(error))
        except CudaError as error:
            _fail(f"the GPU failed: {error}", DEVICE_FAILED)
        except MemoryError as error:
            _fail(f"out of memory ({error}); try a smaller --population or --batch")
        except OSError as error:
            if hasattr(error, "__notes__"):  # from a user's function: the author needs the place
                raise
            _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _fail(message: str, status: int = BAD_INPUT) -> NoReturn:
    note(f"error: {message}", "red")
    sys.exit(status)
