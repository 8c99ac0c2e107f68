"""Converting between the formats of a strategy, and between a model and a winner file."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from neurowordle._native import MAX_TURNS
from neurowordle.network.model import BUNDLED_MODELS, Model
from neurowordle.network.winner_files import description_of, load_winner, save_winner
from neurowordle.players.loading import is_model_file
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError, require_choice
from neurowordle.system.storage import require_writable, write_atomically

StrategyFormat = Literal["lines", "selby", "olson"]

_BY_SUFFIX: dict[str, StrategyFormat] = {
    ".tree": "selby",
    ".js": "olson",
    ".mjs": "olson",
    ".json": "olson",
}
_NETWORK_SUFFIXES = {".bin": "winner", ".safetensors": "model"}


@dataclass(frozen=True)
class Conversion:
    """What `convert` read and wrote."""

    source_format: str
    """`lines`, `selby`, `olson`, `model` or `winner`."""
    format: str
    files: tuple[Path, ...]
    """Those written."""
    games: int | None = None
    """Of a strategy."""
    actions: int | None = None
    """Of a network."""

    def as_json(self) -> dict[str, Any]:
        return {**vars(self), "files": list(map(str, self.files))}

    def __str__(self) -> str:
        size = f"{self.actions:,} actions" if self.games is None else f"{self.games:,} games"
        files = " and ".join(map(str, self.files))
        return f"{self.source_format} to {self.format}: {size}, in {files}"


@checked
def convert(
    source: Model | str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    to: StrategyFormat | None = None,
    turns: int = MAX_TURNS,
) -> Conversion:
    """Writes a strategy in another format, or a network as a `.bin` or a `.safetensors` file.

    Without `to`, a strategy's format follows the name: `.tree` is Selby's, `.js` and `.json` are
    Olson's, and any other is a game a line. A line longer than `turns` is a lost game.
    """
    if to is not None:
        require_choice("to", to, get_args(StrategyFormat))
    if turns < 1:
        raise InputError(f"turns must be at least 1, not {turns}")
    if isinstance(source, Model) or source in BUNDLED_MODELS or _is_network(Path(source)):
        return _convert_network(source, Path(out), to)
    return _convert_strategy(Path(source), Path(out), to, turns)


def _is_network(path: Path) -> bool:
    return path.suffix.lower() == ".bin" or path.is_dir() or is_model_file(path)


def _convert_network(
    source: Model | str | os.PathLike[str], out: Path, to: StrategyFormat | None
) -> Conversion:
    form = _NETWORK_SUFFIXES.get(out.suffix.lower())
    if to or not form:
        raise InputError(
            "a network converts to NAME.bin or NAME.safetensors; "
            "for its strategy, run evaluate with --save-strategy, and convert that file"
        )
    inputs = [] if isinstance(source, Model) else [Path(source)]
    is_winner = any(path.suffix.lower() == ".bin" and not is_model_file(path) for path in inputs)
    if is_winner:
        inputs.append(description_of(inputs[0]))
    files = (out, description_of(out)) if form == "winner" else (out,)
    for file in files:
        require_writable(file, form, inputs)
    if isinstance(source, Model):
        model = source
    else:
        model = load_winner(Path(source)) if is_winner else Model.load(source)
    if form == "winner":
        save_winner(model, out)
    else:
        model.save(out)
    return Conversion("winner" if is_winner else "model", form, files, actions=len(model.actions))


def _convert_strategy(source: Path, out: Path, to: StrategyFormat | None, turns: int) -> Conversion:
    # Most commands start without these.
    from neurowordle.players.strategy_formats import lines, olson, read_strategy, selby
    from neurowordle.players.strategy_formats.tree import tree_of

    source_format, games = read_strategy(source)
    if out.suffix.lower() in _NETWORK_SUFFIXES:
        raise InputError(f"{source} is a strategy, which can't become the network {out}")
    require_writable(out, "strategy", [source])
    form = to or _BY_SUFFIX.get(out.suffix.lower(), "lines")
    tree = tree_of(source, games, turns)
    if form == "selby":
        text = selby.text_of(tree)
    elif form == "olson":
        text = olson.text_of(tree, is_module=out.suffix.lower() in (".js", ".mjs"))
    else:
        text = lines.text_of(games)
    write_atomically(out, text.encode())
    return Conversion(source_format, form, (out,), games=len(games))
