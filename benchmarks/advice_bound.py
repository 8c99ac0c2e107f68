"""A lower bound on the expected guesses of any play under `today` after a given opener.

    python benchmarks/advice_bound.py [--opener tarse]

The solvers' exact search finds the optimum for all but the lightest words, with turns to spare.
Each light word is charged three guesses, but for the heaviest of its bucket, which is charged two.
`advice_strength.py --every-word` gives the figure that advice reaches.
"""

import argparse

from neurowordle.assistant.prior import load_prior
from neurowordle.game.board import buckets_of
from neurowordle.solvers import optimal
from neurowordle.solvers.puzzle import puzzle_of

AMPLE_TURNS = 12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opener", default="tarse")
    parser.add_argument("--least-weight", type=int, default=40, help="Below it, a word is light.")
    parser.add_argument("--seconds", type=float, default=60, help="For each bucket.")
    options = parser.parse_args()

    prior = load_prior(turns=AMPLE_TURNS)
    weights, total, unproven = prior.weights, 0.0, 0
    for tiles, words in buckets_of(options.opener, weights).items():
        if words == [options.opener]:
            total += weights[options.opener]
            continue
        heavy = {word: weights[word] for word in words if weights[word] >= options.least_weight}
        light = [weights[word] for word in words if word not in heavy]
        total += 3 * sum(light) - max(light, default=0)
        if heavy:
            game = prior.game.with_answers(tuple(heavy), tuple(heavy.values()))
            board = [(options.opener, tiles)]
            best = optimal(puzzle_of(game), board, openers=None, seconds=options.seconds)
            total += sum(heavy.values()) * (1 + (best.lower_bound or 0) / len(heavy))
            unproven += not best.exhaustive
    print(f"At least {total / sum(weights.values()):.4f} guesses; {unproven} buckets timed out.")


if __name__ == "__main__":
    main()
