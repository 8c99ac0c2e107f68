"""Word lists: the bundled ones, and a user's own."""

import os
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from neurowordle._native import MAX_WORDS, parse_word
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError

DATA = Path(__file__).parents[1] / "data"
BUNDLED_LISTS = ("original", "nyt", "wordlebot")

WordSource = str | os.PathLike[str] | Sequence[str]
"""`original`, `nyt`, `wordlebot`, a file's path, or the words themselves."""


@checked
def load_answers(source: WordSource = "original") -> tuple[str, ...]:
    """The words that may be the answer, in lower case, in order, each once."""
    return load_words(source, "answers")


@checked
def load_guesses(source: WordSource = "original") -> tuple[str, ...]:
    """The words that the game accepts as a guess, in lower case, in order, each once."""
    return load_words(source, "guesses")


def load_words(source: WordSource, kind: str) -> tuple[str, ...]:
    if not isinstance(source, str | os.PathLike):
        return _distinct(map(_listed_word, source), f"the list of {kind}")
    if source in BUNDLED_LISTS and kind in ("answers", "guesses"):
        name = "guesses-nyt" if (kind, source) == ("guesses", "wordlebot") else f"{kind}-{source}"
        return tuple((DATA / f"{name}.txt").read_text("ascii").split())
    from neurowordle.game.word_files import read_list  # most commands start without it

    return _distinct(read_list(Path(source), kind), os.fspath(source))


def require_legal_opener(opener: str, legal: Container[str]) -> str:
    word = parse_word(opener)
    if word not in legal:
        raise InputError(f"the opener {word!r} is not a legal guess; --guesses sets the list")
    return word


def _listed_word(entry: object) -> str:
    if not isinstance(entry, str):
        raise InputError(f"{entry!r} is not a word")
    return parse_word(entry)


def _distinct(words: Iterable[str], origin: str) -> tuple[str, ...]:
    distinct: dict[str, None] = {}
    for word in words:
        distinct[word] = None
        if len(distinct) > MAX_WORDS:
            raise InputError(f"{origin} holds too many words; the limit is {MAX_WORDS:,}")
    if not distinct:
        raise InputError(f"{origin} is empty: it holds no words")
    return tuple(distinct)
