"""`evaluate`, for any player or for the folder of a run, which brings its own game."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from neurowordle.game.spec import GameSpec, Mask
from neurowordle.game.words import BUNDLED_LISTS, WordFile, WordSource
from neurowordle.network.model import BUNDLED_MODELS, Model
from neurowordle.players.evaluation import Evaluation, evaluate_player
from neurowordle.players.forced_openers import Forced, require_opener_count
from neurowordle.players.loading import PlayerSource, files_of, load_game, load_player
from neurowordle.players.network_player import NetworkPlayer
from neurowordle.players.solver import SOLVERS
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.records import MOST_WINS
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError, warn


class _DefaultList(str):
    """A list's name that can be told, by identity, from the same name given by the caller."""


DEFAULT_LIST = _DefaultList("original")


class Entry(NamedTuple):
    """A player with the game that it is to play."""

    player: PlayerSource
    game: GameSpec
    opener: str | None


@checked
def evaluate(
    player: PlayerSource,
    *,
    answers: WordSource = DEFAULT_LIST,
    guesses: WordSource = DEFAULT_LIST,
    opener: str | None = None,
    mask: Mask | None = None,
    hard: bool = False,
    turns: int | None = None,
    boards: int = 1,
    games: int | None = None,
    seed: int | None = None,
    device: Device | DeviceChoice = "auto",
    forced_openers: int = 0,
) -> Evaluation:
    """Plays every answer.

    `player` is a `Model`, a `Solver`, a function of the board and the remaining candidates, or
    what names one on the command line. For a network, `mask` defaults to the model's own, and
    `hard` raises `repeat` to `hard`. `opener` forces the first guess, or as `"a,b"` the first few.

    With several `boards`, a heuristic plays `games` games, 1,000 by default, which `seed` draws.
    A game has five `turns` more than boards by default.

    Given a run's folder, its best network plays the answers that it trained on, with the run's
    guesses and forced opener, unless others are given.

    `forced_openers` also plays every answer from so many openers, which `seed` draws from the
    answers. The result is the evaluation's `forced`.
    """
    require_opener_count(forced_openers)
    entry = entry_of(player, answers, guesses, opener, hard, turns, boards)
    loaded = load_player(entry.player, entry.game, mask, device)
    if isinstance(loaded, NetworkPlayer) and (run := run_of_best_file(player)):
        loaded.unplayable_hint = f"`neurowordle evaluate {run.path}` plays the run's own game"
    is_seed_unused = forced_openers and boards == 1  # by the games, of which none is drawn
    play = partial(evaluate_player, loaded, games=games, seed=None if is_seed_unused else seed)
    evaluation = play(entry.opener)
    if not forced_openers:
        return evaluation
    return replace(
        evaluation, forced=Forced.of(play, entry.game.answers, forced_openers, seed or 0)
    )


def entry_of(
    source: PlayerSource,
    answers: WordSource,
    guesses: WordSource,
    opener: str | None,
    hard: bool,
    turns: int | None = None,
    boards: int = 1,
) -> Entry:
    """For a run's folder, whatever was left at its default is taken from the run."""
    folder = run_folder(source)
    if folder is None:
        game = load_game(source, answers, guesses, hard=hard, turns=turns, boards=boards)
        return Entry(source, game, opener)
    model, settings = Model.load(best_file(folder)), stored_settings(folder)
    game = load_game(
        model,
        own_answers(folder) if answers is DEFAULT_LIST else answers,
        _own_guesses(settings) if guesses is DEFAULT_LIST else guesses,
        hard=hard,
        turns=turns,
        boards=boards,
    )
    if opener is None and (opener := model.metadata.get("opener") or settings.get("opener")):
        game = game.with_guesses(str(opener).split(","))  # the file that allowed it may be gone
    return Entry(model, game, opener)


def run_folder(source: object) -> RunFolder | None:
    """None unless the source names a folder. A solver's or a bundled model's name never does."""
    if not isinstance(source, str | os.PathLike) or source in (*SOLVERS, *BUNDLED_MODELS):
        return None
    return RunFolder(source) if Path(source).is_dir() else None


def run_of_best_file(source: object) -> RunFolder | None:
    """The run, if the source is the path of its best network."""
    if not isinstance(source, str | os.PathLike):
        return None
    folder = RunFolder(Path(source).parent)
    return (
        folder
        if Path(source) in (folder.best, folder.model(MOST_WINS)) and folder.answers.exists()
        else None
    )


def best_file(folder: RunFolder) -> Path:
    if not folder.best.exists():
        raise InputError(f"{folder.path} is a folder, but it holds no run's {folder.best.name}")
    return folder.best


def input_files(sources: Iterable[object]) -> Iterator[str | Path]:
    """The files that these players, runs and word lists are read from."""
    for source in sources:
        if folder := run_folder(source):
            yield from (file for file in vars(folder).values() if isinstance(file, Path))
        elif isinstance(source, str | os.PathLike):
            yield from files_of(os.fspath(source))
            if isinstance(source, WordFile):
                yield from input_files([source.exclude])


def own_answers(folder: RunFolder) -> WordSource:
    """A folder that a user's own loop wrote may have no list."""
    return WordFile(folder.answers, column="all") if folder.answers.exists() else "original"


def stored_settings(folder: RunFolder) -> dict[str, Any]:
    """Unchecked, so that a run of any method or release can be read."""
    try:
        return {**json.loads(folder.settings.read_bytes())} if folder.settings.exists() else {}
    except (ValueError, TypeError) as error:
        raise InputError(f"{folder.settings} is damaged: {error}") from None


def _own_guesses(settings: dict[str, Any]) -> WordSource:
    """A run keeps only the name of a file of guesses, and the file may have moved since."""
    source = settings.get("guesses") or "original"
    if isinstance(source, list) or source in BUNDLED_LISTS or Path(str(source)).is_file():
        return source
    warn(f"the run's guesses, {source}, are not here, so the original list is used")
    return "original"
