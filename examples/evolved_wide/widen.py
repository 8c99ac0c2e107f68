"""Gives a network all 12,972 guesses as actions, and evolves the new ones to do no harm.

    python examples/evolved_wide/widen.py MODEL OUT

New words outscore the known ones on most boards, so at first the wider network loses most games.
The network stays as it is, and the new words' rows of the tail evolve: when a game takes longer
than it did without them, the row of its first new word gives way to a mutant. Nothing rewards a
useful new word. This may not settle for a network of a small game.
"""

from dataclasses import replace

import numpy as np
from command_line import Job, read_job
from numpy.typing import NDArray

import neurowordle as nw
from neurowordle.genome import LAYER_SCALES, TAIL_SCALE

Indices = NDArray[np.int64]

EXACT, NOISY = 0, 1  # slots
GENERATIONS, CALM_GENERATIONS = 10_000, 100
SIGMA = 0.3
KEPT = (1 - SIGMA**2) ** 0.5  # of a row, so that mutation alone neither shrinks nor grows it
ROUNDING_SIGMA = 0.02  # a row must do no harm under this much noise, so that every device agrees


def with_every_guess(job: Job) -> nw.Model:
    """The known words come first. An unstarted trainer lends the rows that spelling predicts."""
    settings = nw.Settings(
        start_from=job.source, answers=job.answers, actions="guesses", population=2
    )
    narrow, wide = job.model, nw.Trainer.create(settings, device="cpu").best.model
    new = np.isin(wide.actions, narrow.actions, invert=True)
    genome = np.concatenate([narrow.genome, wide.tail[new].ravel()])
    return replace(narrow, genome=genome, actions=[*narrow.actions, *np.array(wide.actions)[new]])


def spoilers(population: nw.Population, known: int) -> Indices:
    """The first new word of each game that takes longer than with the `known` words alone."""
    narrow = population.evaluate(action_count=known, keep_games=True).games
    wide = population.evaluate(keep_games=True).games
    assert narrow is not None
    assert wide is not None
    moves = wide.actions[wide.guesses > narrow.guesses]
    return np.unique(moves[np.arange(len(moves)), (moves >= known).argmax(axis=1)]).astype(int)


def main() -> None:
    job = read_job(__doc__)
    model, known = with_every_guess(job), len(job.model.actions)
    population = nw.Population(2, job.answers, model.actions)
    rounding = ROUNDING_SIGMA * np.array([*LAYER_SCALES, TAIL_SCALE])
    random, calm = np.random.default_rng(0), 0
    for generation in range(GENERATIONS):
        population.write([EXACT], [model.genome])
        population.breed([NOISY], [[EXACT]], sigma=rounding, generation=generation)
        rows = model.tail[words := spoilers(population, known)]
        model.tail[words] = KEPT * rows + random.normal(0, SIGMA * TAIL_SCALE, rows.shape)
        calm = 0 if len(words) else calm + 1
        if calm == CALM_GENERATIONS:
            break
        if generation % 100 == 0:
            print(f"Generation {generation}: {len(words)} words spoil games", flush=True)
    before, after = (nw.evaluate(player, answers=job.answers) for player in (job.model, model))
    print(after)
    if after.wins < before.wins or after.total_guesses > before.total_guesses:
        raise SystemExit(f"Not saved: the new words still do harm. Without them: {before}")
    model.save(job.out)


if __name__ == "__main__":
    main()
