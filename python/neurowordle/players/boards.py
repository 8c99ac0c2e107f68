"""Games on several boards, which the heuristics play. A game is named by its answers, as `a,b`."""

import itertools
import random

from neurowordle.game.spec import GameSpec
from neurowordle.system.errors import InputError

DEFAULT_GAMES = 1000
MOST_GAMES = 1_000_000


def draw_games(game: GameSpec, count: int, seed: int | None) -> tuple[str, ...]:
    """Seeded games. The answers of one game differ, and each is drawn by its weight."""
    if not 1 <= count <= MOST_GAMES:
        raise InputError(f"games must be from 1 to {MOST_GAMES:,}, not {count}")
    chance = random.Random(seed)
    possible = {word: weight for word, weight in game.weight_of.items() if weight > 0}
    if len(possible) < game.boards:
        raise InputError(f"{game.boards} boards need as many answers, not {len(possible)}")
    if game.weights is None:
        return tuple(",".join(chance.sample(game.answers, game.boards)) for _ in range(count))

    words, sums = list(possible), list(itertools.accumulate(possible.values()))

    def draw() -> list[str]:
        drawn: list[str] = []
        while len(drawn) < game.boards:
            word = chance.choices(words, cum_weights=sums)[0]
            if word in drawn:  # drawing again could take long, if a few words hold all the weight
                others = [other for other in words if other not in drawn]
                word = chance.choices(others, [possible[other] for other in others])[0]
            drawn.append(word)
        return drawn

    return tuple(",".join(draw()) for _ in range(count))
