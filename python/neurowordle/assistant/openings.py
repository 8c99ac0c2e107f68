"""The best openers under `today`, which take too long to find and are therefore stored.

`scripts/build_openings.py` writes them with the same search that advises on every other board.
"""

import json
import zlib
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from neurowordle.assistant.prior import Outlook
from neurowordle.game.prior import DATA, TODAY

OPENINGS = DATA / "openings.json"
OPENING_SECONDS = 20.0
"""The budget that they were found with. A larger one searches anew."""


class Cost(NamedTuple):
    """Of a guess, over all possible answers."""

    expected_guesses: float
    loss_chance: float
    exact: bool


def fingerprint(outlook: Outlook) -> str:
    """Of all that the costs on an empty board depend on, so that stale ones are never used."""
    prior = outlook.prior
    words = zlib.crc32(f"{' '.join(outlook.weights)} {list(outlook.weights.values())}".encode())
    return (
        f"mask {prior.game.mask}, {prior.game.turns} turns, price {prior.loss_price}, {words:08x}"
    )


def stored_openers(outlook: Outlook, seconds: float) -> Mapping[str, Cost]:
    """Cheapest first. There are none for another board or game."""
    if outlook.board or outlook.prior.name != TODAY or seconds > OPENING_SECONDS:
        return {}
    costs = _openings().get(fingerprint(outlook), {})
    return {word: Cost(guesses, loss, exact=False) for word, (guesses, loss) in costs.items()}


@cache
def _openings() -> dict[str, dict[str, list[float]]]:
    openings: dict[str, dict[str, list[float]]] = json.loads(OPENINGS.read_bytes())
    return openings
