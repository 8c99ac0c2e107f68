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
COMMONNESS_OF_ANSWERS = 0.9  # five in six of the original answers have at least this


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
    rows = zip(fields[::3], fields[1::3], fields[2::3], strict=True)
    return {
        word: _weight(
            int(score) / COMMONNESS_SCALE, plain == "1", word in original, word in wordlebot
        )
        for word, score, plain in rows
    }


def _weight(commonness: float, is_plain: bool, in_original: bool, in_wordlebot: bool) -> int:
    if not (in_original or in_wordlebot):
        # Two editors passed it over, so it counts for much only if it looks just like an answer.
        # Then it weighs just less than a listed word, so that advice plans for it.
        likeness = min(commonness / COMMONNESS_OF_ANSWERS, 1)
        return round(1 + 500 * commonness + 8400 * likeness**5)
    if not in_wordlebot:  # the later list dropped it
        return 5000
    if is_plain and not in_original:
        return round(1000 + 1000 * commonness)
    # Among near equals, advice tries the heavier word first. A large bonus for the original list
    # would put every newer answer last, and cost each of them a quarter of a guess.
    return round(9000 + 1000 * commonness) + 50 * in_original
