"""How `generalist` plays after openings that it trained on, and after others.

python benchmarks/generalist.py
"""

import random
from collections.abc import Sequence

import neurowordle as nw
from neurowordle.system.formatting import percent


def row(name: str, openings: Sequence[str]) -> str:
    model, answers = nw.Model.load("generalist"), nw.load_answers()
    population = nw.Population(1, answers, model.actions, guesses=nw.load_guesses())
    population.write([0], [model.genome])
    results = [population.evaluate(opener=opening) for opening in openings]
    games = len(openings) * len(answers)
    wins = sum(int(result.wins[0]) for result in results)
    guesses = sum(int(result.total_guesses[0]) for result in results)
    return f"| {name} | {percent(wins / games)} | {guesses / games:.3f} |"


if __name__ == "__main__":
    listed = sorted(nw.load_answers())
    others = sorted(set(nw.load_guesses()) - set(listed))
    dice = random.Random(2026)
    cases = {
        "50 random answers": dice.sample(listed, 50),
        "Each of the 2,315 answers": listed,
        "100 random words that are not answers": dice.sample(others, 100),
        "100 random pairs of answers": [",".join(dice.sample(listed, 2)) for _ in range(100)],
    }
    print("| Forced on `generalist` | Wins | Mean |\n|---|---|---|")
    for case in cases.items():
        print(row(*case), flush=True)
