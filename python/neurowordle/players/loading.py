"""Turning a name, a file or a function into a player."""

import os
import re
from pathlib import Path

from neurowordle.game.spec import GameSpec, Mask, raised_mask
from neurowordle.game.words import WordSource
from neurowordle.network.model import BUNDLED_MODELS, Model
from neurowordle.network.playing import masked_game
from neurowordle.network.winner_files import description_of, load_winner
from neurowordle.players.base import ONLY_HEURISTICS, Player
from neurowordle.players.function import FunctionPlayer, GuessFunction
from neurowordle.players.network_player import NetworkPlayer
from neurowordle.players.solver import SOLVERS, HeuristicPlayer, OptimalPlayer, Solver
from neurowordle.players.strategy import StrategyPlayer
from neurowordle.solvers.puzzle import puzzle_of
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError
from neurowordle.system.user_code import OwnCode

PlayerSource = Model | Solver | GuessFunction | str | os.PathLike[str]
"""A player; a solver's or a bundled model's name; a model or strategy file; `module:name`."""

FUNCTION_REFERENCE = re.compile(r"(?!\d)\w+(\.(?!\d)\w+)*:(?!\d)\w+(\.(?!\d)\w+)*")


def resolve(source: PlayerSource) -> Model | Solver | GuessFunction | Path:
    """Opens what a name stands for. A path that comes back is a strategy file."""
    if not isinstance(source, str | os.PathLike):
        if not isinstance(source, Model | Solver) and not callable(source):
            raise InputError(f"{source!r} is not a player")
        return source
    for name in SOLVERS:
        if source == name:
            return Solver(name)
    path = Path(source)
    if path.suffix == ".bin" and description_of(path).is_file() and not is_model_file(path):
        return load_winner(path)
    if source in BUNDLED_MODELS or path.is_dir() or is_model_file(path):
        return Model.load(source)
    if ".py:" in f"{source}:":
        module = Path(str(source).partition(".py")[0]).name
        raise InputError(f"name a function as {module}:name, from the folder of {module}.py")
    if path.exists():
        return path
    if FUNCTION_REFERENCE.fullmatch(str(source)):
        return OwnCode(str(source), "player").function
    names = ", ".join((*BUNDLED_MODELS, *SOLVERS))
    raise InputError(f"the player {str(source)!r} is not a file, module:name, or one of {names}")


def load_game(
    source: PlayerSource,
    answers: WordSource,
    guesses: WordSource,
    *,
    hard: bool = False,
    turns: int | None = None,
    boards: int = 1,
) -> GameSpec:
    """The game for a player. A word that a network can't play is refused with its line."""
    return GameSpec.load(
        answers, guesses, hard=hard, turns=turns, boards=boards, for_network=_is_network(source)
    )


def load_player(
    source: PlayerSource, game: GameSpec, mask: Mask | None, device: Device | DeviceChoice
) -> Player:
    """`mask` takes the place of the game's, or of a model's own. A hard game stays hard."""
    player = resolve(source)
    if isinstance(player, Model):
        return NetworkPlayer(player, masked_game(game, player, mask), device)
    if mask is not None:
        game = game.with_mask(raised_mask(mask, game.hard))
    if game.boards > 1 and not (isinstance(player, Solver) and player.name != "optimal"):
        raise InputError(ONLY_HEURISTICS)
    if isinstance(player, Solver):
        kind = OptimalPlayer if player.name == "optimal" else HeuristicPlayer
        return kind(player, puzzle_of(game, device))
    if isinstance(player, Path):
        return StrategyPlayer(player, game)
    return FunctionPlayer(player, game)


def files_of(name: str) -> list[str]:
    """The files that a player's name may stand for."""
    return [name, name.partition(":")[0].replace(".", "/") + ".py"]


def _is_network(source: PlayerSource) -> bool:
    if not isinstance(source, str | os.PathLike) or source in SOLVERS:
        return isinstance(source, Model)
    return source in BUNDLED_MODELS or Path(source).is_dir() or is_model_file(Path(source))


def is_model_file(path: Path) -> bool:
    if path.suffix == ".safetensors" or not path.is_file():
        return path.suffix == ".safetensors"
    with path.open("rb") as file:
        # A safetensors file starts with a 64-bit length whose high bytes are zero. Text has none.
        # A winner file may start with zeros too, but no JSON follows them.
        start = file.read(9)
        return start[4:8] == bytes(4) and (path.suffix != ".bin" or start[8:] == b"{")
