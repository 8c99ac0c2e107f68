"""Writes data/openings.json: the best openers under `today`, in normal and in hard mode.

Run it after any change to the prior or to the search. It takes about a minute of one core.
"""

import json

from neurowordle import select_device
from neurowordle.assistant.appraisal import Appraiser
from neurowordle.assistant.openings import OPENING_SECONDS, OPENINGS, fingerprint
from neurowordle.assistant.prior import load_prior

OPENERS_KEPT = 100
DIGITS = 7


def main() -> None:
    OPENINGS.write_text("{}")  # or the appraiser would answer from the old ones
    openings = {}
    for hard in (False, True):
        outlook = load_prior(hard=hard).on(())
        appraiser = Appraiser(outlook, OPENING_SECONDS, select_device("cpu").threads)
        best = appraiser.best(OPENERS_KEPT)
        openings[fingerprint(outlook)] = {
            guess.word: [round(guess.expected_guesses, DIGITS), round(1 - guess.win_chance, DIGITS)]
            for guess in best
        }
        print(fingerprint(outlook), *(f"{g.word} {g.expected_guesses:.4f}" for g in best[:5]))
    OPENINGS.write_text(json.dumps(openings).replace("], ", "],\n ").replace("}, ", "},\n") + "\n")


if __name__ == "__main__":
    main()
