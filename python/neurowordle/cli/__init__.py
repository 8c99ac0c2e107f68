"""The command line. Results go to standard output, and everything else to standard error."""

import atexit
import gc
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer

from neurowordle._native import CudaError
from neurowordle.cli.output import note
from neurowordle.cli.word_options import Command, with_word_flags
from neurowordle.system.errors import InputError, InputWarning

DEVICE_FAILED = 1
BAD_INPUT = 2
OBJECTS_BETWEEN_SWEEPS = 100_000

# A command is loaded only if it is needed, since start-up is most of a quick command's time.
COMMANDS: dict[str, Callable[[], Command]] = {
    "evolve": lambda: _load("evolve.evolve_command"),
    "train": lambda: _load("train.train_command"),
    "sweep": lambda: _load("sweep.sweep_command"),
    "evaluate": lambda: with_word_flags(
        _load("evaluate.evaluate_command"), default_answers=_load("evaluate.default_answers")
    ),
    "play": lambda: with_word_flags(_load("play.play_command")),
    "bench": lambda: with_word_flags(_load("bench.bench_command"), has_weights=False),
    "openers": lambda: with_word_flags(_load("openers.openers_command")),
    "absurdle": lambda: with_word_flags(_load("absurdle.absurdle_command"), has_weights=False),
    "suggest": lambda: with_word_flags(_load("suggest.advice_command")),
    "assist": lambda: with_word_flags(_load("suggest.advice_command")),
    "review": lambda: with_word_flags(_load("review.review_command")),
    "convert": lambda: _load("convert.convert_command"),
    "report": lambda: with_word_flags(_load("report.report_command")),
    "serve": lambda: _load("serve.serve_command"),
}
HELP = {"assist": "Get advice turn by turn, at a prompt that has undo."}
"""For a command that shares its function, and so its docstring, with another."""


def _load(name: str) -> Any:
    module, _, attribute = name.partition(".")
    return getattr(import_module(f"{__name__}.{module}"), attribute)


@cache
def app_with(*names: str) -> typer.Typer:
    app = typer.Typer(
        help="Evolve neural networks that play Wordle, and measure them against classical solvers.",
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_common)
    for name in names:
        app.command(name, help=HELP.get(name))(COMMANDS[name]())
    return app


def __getattr__(name: str) -> typer.Typer:
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return app_with(*COMMANDS)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # slow to import

        print(f"neurowordle {version('neurowordle')}")
        raise typer.Exit


def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main(arguments: Sequence[str] | None = None) -> None:
    # Start-up makes many objects and no garbage. Sweeping them is a fifth of a quick command.
    gc.set_threshold(OBJECTS_BETWEEN_SWEEPS)
    atexit.register(gc.freeze)
    first = (sys.argv[1:] if arguments is None else arguments)[:1]
    app = app_with(*(first if first and first[0] in COMMANDS else COMMANDS))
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
