"""One HTML page on runs and players. It holds all that it needs, and loads nothing."""

import os
from collections.abc import Sequence
from pathlib import Path

from neurowordle.game.spec import Mask
from neurowordle.game.words import WordSource
from neurowordle.players.loading import PlayerSource
from neurowordle.runs.evaluation import DEFAULT_LIST, input_files
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError
from neurowordle.system.storage import require_writable, write_atomically


@checked
def report(
    sources: PlayerSource | Sequence[PlayerSource],
    out: str | os.PathLike[str],
    *,
    game: str | None = None,
    answers: WordSource | None = None,
    guesses: WordSource | None = None,
    opener: str | None = None,
    mask: Mask | None = None,
    hard: bool = False,
    device: Device | DeviceChoice = "cpu",
) -> Path:
    """Writes the page to `out`. A source is a player, or the folder of a run or a sweep.

    A run's best network plays the run's own word lists and opener unless others are given. `game`
    is the answer on which a network's letter preferences are shown; the rest is as in `evaluate`.
    """
    # Jinja2 takes longer to import than most commands take to run.
    from neurowordle.reporting.page import render
    from neurowordle.reporting.subjects import PlayOptions, load_subjects

    if isinstance(sources, str) or not isinstance(sources, Sequence):
        sources = [sources]
    if not sources:
        raise InputError("a report needs at least one run or player")
    answers = DEFAULT_LIST if answers is None else answers
    guesses = DEFAULT_LIST if guesses is None else guesses
    path, options = Path(out), PlayOptions(answers, guesses, opener, mask, hard, device)
    require_writable(path, "report", input_files([*sources, answers, guesses]))
    if path.suffix.lower() not in ("", ".html", ".htm"):
        raise InputError(
            f"a report is an HTML page, so it can't be saved as {path.name}; name it "
            f"{path.stem}.html, and print it from a browser if you need a PDF"
        )
    page = render(load_subjects(sources, options), device, game)
    write_atomically(path, page.encode(errors="backslashreplace"))
    return path
