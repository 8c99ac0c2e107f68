"""Word lists: the bundled ones, and a user's own."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from neurowordle.game.prior import TODAY, today_weights
from neurowordle.game.spelling import LENGTHS, fold
from neurowordle.game.word_lists import Entry, WordList, checked_list
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError, warn

DATA = Path(__file__).parents[1] / "data"
BUNDLED_LISTS = ("original", "nyt", "wordlebot", TODAY)

WordSource = str | os.PathLike[str] | Sequence[str] | Mapping[str, float]
"""A bundled list's name, a file's path, a `WordFile`, the words, or each word with its weight."""


@checked
@dataclass(frozen=True)
class WordFile(os.PathLike[str]):
    """A file or a bundled list, with how to read it. It is accepted wherever a word list is."""

    path: str | os.PathLike[str]
    column: str | int | None = None
    """Of a table: the words' column, by name or counting from 1, or `all`."""
    length: int | None = None
    """Takes the words of this length from a mixed list."""
    weights: str | int | None = None
    """The column that says how likely each word is."""
    exclude: WordSource | None = None
    """Words to leave out."""

    def __post_init__(self) -> None:
        _require_length(self.length)

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    __str__ = __fspath__


@checked
def load_answers(source: WordSource = "original") -> tuple[str, ...]:
    """The words that may be the answer, in lower case, in order, each once."""
    return load_words(source, "answers")


@checked
def load_guesses(source: WordSource = "original") -> tuple[str, ...]:
    """The words that the game accepts as a guess, in lower case, in order, each once."""
    return load_words(source, "guesses")


def load_words(source: WordSource, kind: str) -> tuple[str, ...]:
    """Words of five letters, A to Z, as the network needs. Any other is refused with its line."""
    return _load(source, kind, is_usual_game=True).words


def load_word_list(source: WordSource, kind: str) -> WordList:
    """Words of any one length and any alphabet, with their weights if they have any."""
    return _load(source, kind, is_usual_game=False)


def with_options(
    source: WordSource,
    kind: str,
    column: str | int | None = None,
    length: int | None = None,
    weights: str | int | None = None,
    exclude: WordSource | None = None,
) -> WordSource:
    """The source with a command's options. It comes back as it is where none of them applies."""
    _require_length(length)
    options: dict[str, Any] = {"column": column, "length": length}
    if kind == "answers":
        options |= {"weights": weights, "exclude": exclude}
    elif isinstance(source, str) and source in (*BUNDLED_LISTS, "answers", "guesses"):
        return source
    options = {name: value for name, value in options.items() if value is not None}
    if not options:
        return source
    if isinstance(source, str | os.PathLike):
        return replace(source if isinstance(source, WordFile) else WordFile(source), **options)
    if "weights" in options:
        raise InputError("weights names a column of a file, and the answers are not a file")
    listed = checked_list(_entries(source), f"the list of {kind}", length, is_usual_game=False)
    words = listed if exclude is None else _without(listed, exclude, column, length)
    return words.words


def _load(source: WordSource, kind: str, is_usual_game: bool) -> WordList:
    if not isinstance(source, str | os.PathLike):
        return checked_list(_entries(source), f"the list of {kind}", None, is_usual_game)
    file = source if isinstance(source, WordFile) else WordFile(source)
    if file.path in BUNDLED_LISTS and kind in ("answers", "guesses"):
        words = _bundled(file, kind)
    else:
        words = checked_list(_read(file, kind), os.fspath(file), file.length, is_usual_game)
    return (
        words if file.exclude is None else _without(words, file.exclude, file.column, file.length)
    )


def _bundled(file: WordFile, kind: str) -> WordList:
    if file.weights is not None:
        raise InputError(f"the list {file} has no column of weights; --answers sets the list")
    if file.length not in (None, 5):
        raise InputError(f"the list {file} has no word of {file.length} letters; give your own")
    if (kind, file.path) == ("answers", TODAY):
        return WordList(tuple(today_weights()), tuple(today_weights().values()))
    is_nyt = kind == "guesses" and file.path != "original"
    name = "guesses-nyt" if is_nyt else f"{kind}-{file}"
    return WordList(tuple((DATA / f"{name}.txt").read_text("ascii").split()))


def _read(file: WordFile, kind: str) -> list[Entry]:
    from neurowordle.game.word_files import Request, read_list  # most commands start without it

    column, weights = (None if c is None else fold(str(c)) for c in (file.column, file.weights))
    return read_list(Request(Path(file), kind, column, file.length, weights))


def _entries(words: Iterable[str] | Mapping[str, float]) -> list[Entry]:
    entries = []
    for at, word in enumerate(words, start=1):
        if not isinstance(word, str):
            raise InputError(f"{word!r} is not a word")
        weight = str(words[word]) if isinstance(words, Mapping) else None
        entries.append(Entry(f"item {at}", word, weight))
    return entries


def _without(
    words: WordList, exclude: WordSource, column: str | int | None, length: int | None
) -> WordList:
    """An empty list leaves nothing out, as a list of past answers does on its first day."""
    if not isinstance(exclude, str | os.PathLike):
        others = [entry.text for entry in _entries(exclude)]
    elif exclude in BUNDLED_LISTS:
        others = list(load_word_list(exclude, "answers").words)
    else:
        file = exclude if isinstance(exclude, WordFile) else WordFile(exclude, column, length)
        entries = _read(file, "words to exclude")
        others = list(checked_list(entries, str(file), file.length, False).words) if entries else []
    kept = words.without(map(fold, others))
    if not kept.words or not any(kept.weights or [1]):
        raise InputError("--exclude leaves out every answer")
    if others and len(kept.words) == len(words.words):
        warn("--exclude leaves out nothing: none of its words is among the answers")
    return kept


def _require_length(length: int | None) -> None:
    if length is not None and length not in LENGTHS:
        raise InputError(f"length must be from {LENGTHS[0]} to {LENGTHS[-1]}, not {length!r}")
