"""Sets players side by side: on their own, and made to open with answers drawn at random.

python benchmarks/playing_strength.py [PLAYER...]
"""

import random
import statistics
import sys

import neurowordle as nw
from neurowordle.network.model import BUNDLED_MODELS
from neurowordle.players.solver import SOLVERS
from neurowordle.system.formatting import percent

FORCED_OPENERS = 50
SEARCH_SECONDS = 2.0  # for each of them: a proof from a poor opener takes far longer


def row(name: str, openers: list[str]) -> str:
    own = nw.evaluate(name)
    player = nw.Solver("optimal", seconds=SEARCH_SECONDS) if name == "optimal" else name
    forced = statistics.mean(nw.evaluate(player, opener=word).wins / own.games for word in openers)
    actions = own.conditions.actions or len(nw.load_guesses())
    figures = f"{own.wins:,} | {own.mean_guesses:.3f} | {own.opener.upper()} | {percent(forced, 2)}"
    return f"| `{name}` | {figures} | {actions:,} |"


if __name__ == "__main__":
    drawn = random.Random(0).sample(nw.load_answers(), FORCED_OPENERS)
    print("| Player | Wins | Mean | Opener | Wins from forced openers | Actions |")
    print("|---" * 6 + "|")
    for source in sys.argv[1:] or (*BUNDLED_MODELS, *SOLVERS):
        print(row(source, drawn), flush=True)
