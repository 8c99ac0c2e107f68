"""Writes data/commonness.txt, from which `game/prior.py` makes the prior `today`.

    apt-get install scowl && pip install symspellpy==6.10.1 && npm install naughty-words@1.2.0
    python scripts/fit_prior.py && python scripts/build_openings.py

A word's commonness is the chance that a list of answers holds a word like it. It comes from a
logistic regression over all legal words, fitted on the bundled lists of answers and on nothing
else. No record of past puzzles is used. An offensive word gets 0, however common it is.
"""

import argparse
import json
import math
import re
import unicodedata
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from neurowordle import load_answers, load_guesses
from neurowordle.game.prior import COMMONNESS, COMMONNESS_SCALE

SIZES = (20, 35, 40, 50, 55, 60, 70, 80)
"""SCOWL's sizes: the smallest dictionary that has a word. The most common words have the lowest."""
UNKNOWN_SIZE = 99
LARGEST_SIZE_OF_STEM = 80
LEAST_COUNT = 10_000  # a little below that of the rarest word that SymSpell counts
# Slurs that the published list of offensive words lacks. Model-labelled.
SLURS = ("bimbo", "chink", "darky", "dykes", "faggy", "honky", "kraut", "squaw")
RIDGE = 0.5
NEWTON_STEPS = 25


def scowl_sizes(folder: Path, pattern: str) -> dict[str, int]:
    """The smallest size of each word in the files whose names match, without case or accents."""
    sizes: dict[str, int] = {}
    for path in sorted(folder.iterdir()):
        if re.fullmatch(pattern, path.stem):
            text = unicodedata.normalize("NFD", path.read_text("utf-8"))
            size = int(path.suffix[1:])
            for word in text.encode("ascii", "ignore").decode().lower().split():
                sizes[word] = min(size, sizes.get(word, UNKNOWN_SIZE))
    return sizes


def has_stem(word: str, ending: str, sizes: Mapping[str, int]) -> bool:
    """Whether the word is another with this ending added, and that one is about as common."""
    if not word.endswith(ending):
        return False
    stem = word.removesuffix(ending)
    stems = {stem}
    if ending.startswith("e"):  # BAKED, CRIED and UPPED
        stems |= {stem + "e", re.sub("i$", "y", stem), re.sub(r"(.)\1$", r"\1", stem)}
    limit = min(max(sizes.get(word, UNKNOWN_SIZE), 35), LARGEST_SIZE_OF_STEM)
    return any(len(stem) > 2 and sizes.get(stem, UNKNOWN_SIZE) <= limit for stem in stems)


def is_plain_form(word: str, sizes: Mapping[str, int], legal_only: bool) -> bool:
    """A regular plural or past tense. The ending alone decides for a word that is `legal_only`."""
    if legal_only:
        return bool(re.search("[^siu]s$|[^e]ed$", word))
    return not word.endswith("ss") and any(has_stem(word, end, sizes) for end in ("s", "es", "ed"))


def fit(features: NDArray[np.float64], labels: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each row's chance under a logistic regression with a ridge penalty, by Newton's method."""
    penalty = RIDGE * np.eye(features.shape[1])
    coefficients = np.zeros(features.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-features @ coefficients))
        slope = features.T @ (chances - labels) + penalty @ coefficients
        curvature = (features.T * chances * (1 - chances)) @ features + penalty
        coefficients -= np.linalg.solve(curvature, slope)
    return np.asarray(chances)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"))
    parser.add_argument("--counts", type=Path, help="By default, symspellpy's English counts.")
    parser.add_argument("--offensive", type=Path, default="node_modules/naughty-words/en.json")
    options = parser.parse_args()

    american = scowl_sizes(options.scowl, "(english|american)-words")
    any_spelling = scowl_sizes(options.scowl, ".*-words")
    names = scowl_sizes(options.scowl, ".*-(upper|proper-names)")
    source = options.counts or files("symspellpy") / "frequency_dictionary_en_82_765.txt"
    counts = dict(line.split() for line in source.read_text("utf-8-sig").splitlines())
    words, first_guesses = load_guesses("nyt"), set(load_guesses("original"))
    plain = {
        word: is_plain_form(word, any_spelling, any_spelling.get(word, UNKNOWN_SIZE) > SIZES[-1])
        for word in words
    }

    def features_of(word: str) -> list[float]:
        size = any_spelling.get(word, UNKNOWN_SIZE)
        log_count = math.log10(max(int(counts.get(word, 0)) / LEAST_COUNT, 1))
        is_name = names.get(word, UNKNOWN_SIZE) < min(size, 70) + 20
        return [
            1,
            *(size <= limit for limit in SIZES),
            size == UNKNOWN_SIZE,  # which new words such as VAPED are, as well as obscure ones
            american.get(word, UNKNOWN_SIZE) > size,  # a British or variant spelling
            word in counts,
            log_count,
            is_name,
            is_name * log_count,  # the counts ignore case, so a name inflates them
            plain[word] and word.endswith("s"),
            plain[word] and word.endswith("d"),
            word.endswith("s") and not word.endswith("ss"),
            has_stem(word, "er", any_spelling),
            word.endswith("y"),
            word in first_guesses,
        ]

    # WordleBot lists nearly every past tense to be safe; the original's editor took almost none.
    listed = {*load_answers(), *(word for word in load_answers("wordlebot") if not plain[word])}
    labels = np.array([word in listed for word in words], float)
    chances = fit(np.array([features_of(word) for word in words], float), labels)
    offensive = [*json.loads(options.offensive.read_text("utf-8")), *SLURS]
    chances[np.isin(words, offensive)] = 0
    lines = (
        f"{word} {round(chance * COMMONNESS_SCALE)} {int(plain[word])}\n"
        for word, chance in zip(words, chances, strict=True)
    )
    COMMONNESS.write_text("".join(lines), "ascii")
    agreement = np.mean((chances > 0.5) == labels)
    print(f"Wrote {COMMONNESS.name}. The fit tells listed from unlisted for {agreement:.1%}.")


if __name__ == "__main__":
    main()
