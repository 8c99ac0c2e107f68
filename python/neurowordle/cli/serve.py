import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import sleep
from typing import Annotated
from urllib.parse import urlencode

from typer import Argument, Exit, Option

from neurowordle.cli import options
from neurowordle.cli.output import note, print_json
from neurowordle.web import serve, serving

SECONDS_FOR_LAST_LOOK = 1.5  # a page asks for news every 1.2 seconds

WatchOption = Annotated[
    bool, Option("--watch", help="Show the run in a browser, as `serve` would.")
]


def serve_command(
    folders: Annotated[
        list[Path] | None,
        Argument(metavar="[DIR]...", help="Where the runs are. By default runs, or else here."),
    ] = None,
    port: Annotated[
        int | None, Option(help="8642 by default, or any free one if that is busy.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Watch runs, play against a network and get advice, in a browser. Ctrl-C ends it."""

    def announce(address: str) -> None:
        if as_json:
            print_json({"url": address})
        else:
            print(address)
        sys.stdout.flush()
        note("open that address in a browser; Ctrl-C ends the app")

    serve(folders or (), port=port, on_start=announce)


@contextmanager
def watched(folder: Path, is_wanted: bool) -> Iterator[None]:
    """For `--watch`. At a terminal the app outlives the run, so that its network can be played."""
    if not is_wanted:
        yield
        return
    is_attended = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    with serving([folder]) as address:
        page = f"{address}run?{urlencode({'name': folder.resolve().name}, errors='replace')}"
        note(f"watch it at {page}")
        # Without a desktop, a text browser would take over the terminal.
        if is_attended and {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
            import webbrowser  # slow to import

            threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()
        try:
            yield
        except Exit as ending:  # how a run's command ends
            with suppress(KeyboardInterrupt):
                if is_attended and ending.exit_code == 0:
                    note(f"the run has ended, and {page} stays up until Ctrl-C")
                    threading.Event().wait()
                sleep(SECONDS_FOR_LAST_LOOK)
            raise
