"""`today`: how likely each legal word is to be the answer of today's puzzle.

The weights follow from the bundled lists of answers and from data/commonness.txt. Each line of that
file holds a word, its commonness, and 1 if it is a plain form: a regular plural or past tense.
`scripts/fit_prior.py` writes it.
"""

from collections.abc import Container, Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType

TODAY = "today"
DATA = Path(__file__).parents[1] / "data"
COMMONNESS = DATA / "commonness.txt"
COMMONNESS_SCALE = 1000

# The weight of a word of commonness 0, and of commonness 1. Others lie in proportion between.
ORIGINAL = (10_000, 10_000)
ORIGINAL_ONLY = (5_000, 5_000)  # WordleBot's later list dropped it
WORDLEBOT_ONLY = (3_500, 7_000)
WORDLEBOT_ONLY_PLAIN_FORM = (1_000, 2_000)
UNLISTED = (1, 800)


@cache
def today_weights() -> Mapping[str, int]:
    """Every legal word, in alphabetical order, with a weight of at least 1."""
    original, wordlebot = (
        set((DATA / f"answers-{name}.txt").read_text("ascii").split())
        for name in ("original", "wordlebot")
    )
    return MappingProxyType(weights_from_lists(original, wordlebot))


def weights_from_lists(original: Container[str], wordlebot: Container[str]) -> dict[str, int]:
    """The prior for these two lists of answers. To test it, leave words out of them."""
    fields = COMMONNESS.read_text("ascii").split()
    weights = {}
    for word, commonness, is_plain in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        if word in original:
            low, high = ORIGINAL if word in wordlebot else ORIGINAL_ONLY
        elif word in wordlebot:
            low, high = WORDLEBOT_ONLY_PLAIN_FORM if is_plain == "1" else WORDLEBOT_ONLY
        else:
            low, high = UNLISTED
        weights[word] = low + (high - low) * int(commonness) // COMMONNESS_SCALE
    return weights
