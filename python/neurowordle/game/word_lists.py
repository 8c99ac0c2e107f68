"""Checking the entries of a list: that they are words of one length, and what each weighs."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from neurowordle._native import MAX_WORDS
from neurowordle.game.spelling import LENGTHS, fold, is_word, visible
from neurowordle.game.text_files import mostly, quoted
from neurowordle.system.errors import InputError, warn

_DECIMAL_COMMA = re.compile(r"(\d+|\d{1,3}(\.\d{3})+)?(,\d+)?([eE][-+]?\d+)?")
_THOUSANDS_COMMA = re.compile(r"(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?([eE][-+]?\d+)?")


class Entry(NamedTuple):
    """What stands where a word should. It is not yet checked."""

    place: str
    text: str
    weight: str | None = None


@dataclass(frozen=True)
class WordList:
    words: tuple[str, ...]
    """Folded, in order, each once, and all of one length."""
    weights: tuple[float, ...] | None = None
    """One for each word, as given: finite, at least 0, and not scaled to sum to 1."""

    def without(self, others: Iterable[str]) -> "WordList":
        dropped = set(others)
        kept = [at for at, word in enumerate(self.words) if word not in dropped]
        weights = self.weights and tuple(self.weights[at] for at in kept)
        return WordList(tuple(self.words[at] for at in kept), weights)


def checked_list(
    entries: Sequence[Entry], origin: str, length: int | None, is_usual_game: bool
) -> WordList:
    """`length` picks words from a mixed list. The usual game has five letters, A to Z."""
    if not entries:
        raise InputError(f"{origin} is empty: it holds no words")
    if length:
        entries = _of_length(entries, origin, length)
    folded = [Entry(place, fold(text), weight) for place, text, weight in entries]
    require_words(folded, origin, is_usual_game, "--length")
    words = tuple(dict.fromkeys(entry.text for entry in folded))
    if len(words) > MAX_WORDS:
        raise InputError(f"{origin} holds too many words; the limit is {MAX_WORDS:,}")
    if folded[0].weight is None:
        return WordList(words)
    # A repeated row counts once. Rows that differ, as for a noun and a verb, add up.
    weights, distinct = dict.fromkeys(words, 0.0), {entry[1:]: entry for entry in folded}
    for (word, _), weight in zip(distinct, _weights([*distinct.values()], origin), strict=True):
        weights[word] += weight
    if not 0 < sum(weights.values()) < math.inf:
        raise InputError(f"{origin}: the weights sum to {sum(weights.values())}")
    return WordList(words, tuple(weights.values()))


def _of_length(entries: Sequence[Entry], origin: str, length: int) -> list[Entry]:
    """A dictionary also has entries such as "a-t-il", which nobody can play."""
    sized = [entry for entry in entries if len(visible(entry.text)) == length]
    words = [entry for entry in sized if is_word(fold(entry.text)) or "\ufffd" in entry.text]
    if not words:
        raise InputError(f"{origin} holds no word of {length} letters")
    if len(words) < len(sized):
        example = next(entry for entry in sized if not is_word(fold(entry.text)))
        warn(
            f"{origin}: {len(sized) - len(words):,} entries that are not all letters are left "
            f"out, such as {quoted(example.text)} ({example.place})"
        )
    return words


def require_words(
    entries: list[Entry], origin: str, is_usual_game: bool = False, flag: str | None = None
) -> None:
    """`flag` is the option that takes the words of one length, if there is one."""
    texts = [entry.text for entry in entries]
    counts = Counter(map(len, texts))
    length = 5 if is_usual_game else max(counts, key=lambda size: (counts[size], size == 5))
    # Digits are letters, but a bare number among words of letters alone is a count or the like.
    is_lettered = mostly(map(str.isalpha, texts)) and all(t.isalpha() or t.isdigit() for t in texts)
    for place, text, _ in entries:
        if "\ufffd" in text:
            fault = "is not UTF-8 text; save the file as UTF-8"
        elif is_usual_game and not (len(text) == length and text.isascii() and text.isalpha()):
            fault = "is not a word of five letters, A to Z"
        elif not is_word(text) or (is_lettered and text.isdigit()):
            fault = "is not a word"
        elif len(text) != length:
            fault = f"is not a word of {length} letters, as most are"
        elif length not in LENGTHS:
            fault = f"is not a word of {LENGTHS[0]} to {LENGTHS[-1]} letters"
        else:
            continue
        if (
            flag
            and is_word(text)
            and len(text) != length
            and length in LENGTHS
            and length in counts
        ):
            mend = "remove it if it is a title" if place == entries[0].place else "correct it"
            fault += f". Give {flag} {length} to take only the words of that length, or {mend}"
        raise InputError(f"{origin}, {place}: {quoted(text)} {fault}")


def _weights(entries: list[Entry], origin: str) -> Iterable[float]:
    """A comma may be a decimal mark or group thousands. The column as a whole must tell which."""
    texts = [re.sub(r"[\s%]", "", entry.weight or "") for entry in entries]
    is_decimal = "," in "".join(texts) and all(map(_DECIMAL_COMMA.fullmatch, texts))
    is_thousands = all(map(_THOUSANDS_COMMA.fullmatch, texts))
    for entry, text in zip(entries, texts, strict=True):
        where = f"{origin}, {entry.place}: the weight {quoted(entry.weight or '')}"
        if "," in text and is_decimal == is_thousands:
            raise InputError(f"{where} has a comma that may or may not be a decimal mark")
        plain = text.replace(".", "").replace(",", ".") if is_decimal else text.replace(",", "")
        try:
            weight = float(plain) / (100 if "%" in (entry.weight or "") else 1)
        except ValueError:
            weight = math.nan
        if not 0 <= weight < math.inf:
            raise InputError(f"{where} of {quoted(entry.text)} is not a number of 0 or more")
        yield weight
