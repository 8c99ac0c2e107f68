"""The formats of a strategy file: a game a line, Alex Selby's tree and Jonathan Olson's tree."""

from pathlib import Path

from neurowordle._native import MAX_WORDS
from neurowordle.game.literals import parse_literal
from neurowordle.game.text_files import lines_of, read_text
from neurowordle.players.strategy_formats import lines, olson, selby
from neurowordle.players.strategy_formats.tree import Games
from neurowordle.system.errors import InputError


def read_strategy(path: Path) -> tuple[str, Games]:
    """The format's name and the games. The content tells, whatever the file is called."""
    text = read_text(path, "strategy")
    data = parse_literal(path, text)
    if isinstance(data, dict):
        form, rows = "olson", olson.read(path, data)
    elif data is not None:
        form, rows = "lines", lines.read(path, lines.of_array(data))
    elif selby.is_tree(text_lines := lines_of(text)):
        form, rows = "selby", selby.read(path, text_lines)
    else:
        form, rows = "lines", lines.read(path, text_lines)
    games: Games = {}
    for place, words in rows:
        if words[-1] in words[:-1]:
            raise InputError(f"{path}, {place}: the game goes on after {words[-1]!r} has won")
        games.setdefault(tuple(words), place)
        if len(games) > MAX_WORDS:
            raise InputError(f"{path} holds too many games; the limit is {MAX_WORDS:,}")
    if not games:
        raise InputError(f"{path} is empty: it holds no games")
    return form, games
