"""Jonathan Olson's trees: nested JSON, often after `export default`.

A node has `guess` and `map`. The map's keys are tiles, with 0 for grey, 1 for yellow and 2 for
green. A value is a node, or the last word of a game.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from neurowordle.game.board import Board
from neurowordle.game.text_files import Row, quoted
from neurowordle.players.strategy_formats.tree import LONGEST_GAME, Node, checked_games
from neurowordle.system.errors import InputError

_TO_TILES, _TO_DIGITS = str.maketrans("012", "byg"), str.maketrans("byg", "012")


def read(path: Path, root: dict[str, Any]) -> list[Row]:
    if "genome_byte_count" in root:
        raise InputError(f"{path} describes a winner; give {path.with_suffix('.bin')} instead")
    if "guess" not in root:
        raise InputError(
            f"{path} holds a JSON object with no 'guess', so it is not a tree; "
            "a list of words goes after --answers or --guesses"
        )
    return checked_games(path, list(_won_boards(path, root, ())))


def text_of(tree: Node, is_module: bool) -> str:
    text = json.dumps(_object_of(tree), ensure_ascii=False, separators=(",", ":"))
    return f"export default {text}\n" if is_module else f"{text}\n"


def _won_boards(path: Path, node: object, board: Board) -> Iterator[tuple[str, Board]]:
    steps = " ".join(f"{guess[:12]}:{tiles.translate(_TO_DIGITS)}" for guess, tiles in board[-6:])
    place = f"the node after {steps}" if board else "the first node"
    guess, children = _parts(node)
    if not isinstance(guess, str) or not isinstance(children, dict):
        raise InputError(f"{path}, {place}: it is neither a word, nor a 'guess' with a 'map'")
    if len(board) >= LONGEST_GAME:
        raise InputError(f"{path}, {place}: the game takes over {LONGEST_GAME} guesses")
    if not children:
        yield place, (*board, (guess, "g" * len(guess)))
    for key, child in children.items():
        if not re.fullmatch("[012]{1,12}", key):
            raise InputError(
                f"{path}, {place}: {quoted(key)} is not tiles, written with 0, 1 and 2"
            )
        after = (*board, (guess, key.translate(_TO_TILES)))
        if set(key) != {"2"}:
            yield from _won_boards(path, child, after)
        elif str(_parts(child)[0]).lower() == guess.lower():
            yield place, after
        else:
            raise InputError(f"{path}, {place}: the game goes on after {quoted(guess)} has won")


def _parts(node: object) -> tuple[object, object]:
    return (node.get("guess"), node.get("map") or {}) if isinstance(node, dict) else (node, {})


def _object_of(node: Node) -> dict[str, Any]:
    """With `depth` and `ranking`, as in Olson's own files: the games won in 1, 2, ... guesses."""
    children: dict[str, Any] = {"2" * len(node.guess): node.guess} if node.wins else {}
    for tiles, child in node.children.items():
        children[tiles.translate(_TO_DIGITS)] = _object_of(child) if child.children else child.guess
    lengths = Counter(map(len, node.games()))
    counts = [lengths[length] for length in range(1, max(lengths) + 1)]
    return {
        "guess": node.guess,
        "map": dict(sorted(children.items())),
        "depth": len(counts) - 1,
        "ranking": {"counts": counts},
    }
