"""Evolves away a strong network's last few losses, by giving it new words.

    python examples/evolved_wide/last_losses.py MODEL OUT

Such a network loses by trying BOUND, HOUND and MOUND in turn. It needs a probe: a guess that tells
them apart. But a probe loses more games until the boards after it are learned, so the usual
selection drops it. Here mutants gain random words with random rows of the tail, until one plays a
probe. Then a few rows of the tail evolve, among the mutants that still play it.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from command_line import read_job
from numpy.typing import ArrayLike, NDArray

import neurowordle as nw
from neurowordle.genome import LAYER_SCALES, NETWORK_SIZE, TAIL_SCALE, TAIL_SIZE

Indices = NDArray[np.int64]
Rows = NDArray[np.float64]

TURNS, OPENING = 6, 3  # the probe follows the opening
ATTEMPTS, MUTANTS, PARENTS, NEW_WORDS = 40, 32, 8, 16
WILD_SIGMAS, SIGMAS = np.geomspace(0.7, 3, 3000), np.geomspace(0.3, 0.1, 200)
LOSS_COST, RANK_COST = 15, 5  # in guesses
NOISY_COPIES, ROUNDING_SIGMA = 16, 0.01  # a win must outlast this noise, so that devices agree


class Breeder:
    def __init__(self, answers: Sequence[str]) -> None:
        self._answers, self._random = answers, np.random.default_rng(0)

    def losses(self, model: nw.Model) -> Indices:
        """The answers that the model loses, or any of a few slightly noisy copies."""
        return np.flatnonzero((self._noisy_games(model).guesses > TURNS).any(axis=0))

    def attempt(self, model: nw.Model, lost: Indices) -> nw.Model | None:
        """A descendant that loses fewer games, with a probe for one of those `lost`."""
        games, answer = self._noisy_games(model, copies=1), self._random.choice(lost)
        boards, opening = games.patterns[0, :, :OPENING], games.actions[0, answer, :OPENING]
        family = np.flatnonzero((boards == boards[answer]).all(axis=1))
        words = " ".join(self._answers[member] for member in family.tolist())
        print(f"{len(lost)} lost. Seeking a probe for {words}", flush=True)
        mutant = self._find_probe(model, family, opening)
        return mutant and self._settle(mutant, family, [*opening, len(model.actions)], lost)

    def _find_probe(self, model: nw.Model, family: Indices, opening: ArrayLike) -> nw.Model | None:
        """A mutant whose new word leaves no more look-alikes than there are guesses."""
        known, unknown = len(model.actions), np.setdiff1d(nw.load_guesses(), model.actions)
        places = known + np.arange(min(NEW_WORDS, len(unknown)))
        for sigma in WILD_SIGMAS:
            words = self._random.choice(unknown, len(places), replace=False).tolist()
            rows = self._random.normal(0, sigma * TAIL_SCALE, (MUTANTS, len(places), TAIL_SIZE))
            wider = with_words(model, words, rows[0])
            games = games_of(self._mutants(wider, places, rows), family)
            for moves, tiles, own in zip(games.actions[:, 0], games.patterns, rows, strict=True):
                new, alike = moves[OPENING] - known, np.bincount(tiles[:, OPENING]).max()
                if (moves[:OPENING] == opening).all() and new >= 0 and alike < TURNS - OPENING:
                    return with_words(model, [words[new]], own[new])
        return None

    def _settle(
        self, model: nw.Model, family: Indices, line: list[int], lost: Indices
    ) -> nw.Model | None:
        """Evolves the rows of the probe, the family and a few answers that the probe now harms."""
        for sigma in SIGMAS:
            if len(now := self.losses(model)) < len(lost):
                return model
            harmed = self._random.permutation(np.setdiff1d(now, lost))[:4]
            batch = np.union1d(family, harmed)
            words = np.array([line[-1], *(model.actions.index(self._answers[i]) for i in batch)])
            shape = MUTANTS // 2, len(words), TAIL_SIZE
            noise = self._random.normal(0, sigma * TAIL_SCALE, shape)
            rows = model.tail[words] + np.concatenate([noise, -noise])
            mutants = self._mutants(model, words, rows)
            moves = games_of(mutants, family[:1]).actions[:, 0, : len(line)]
            if len(loyal := np.flatnonzero((moves == line).all(axis=1))):
                every, own = mutants.evaluate(loyal), mutants.evaluate(loyal, batch, shaping=True)
                wins = every.wins + own.wins
                fitness = every.total_guesses - LOSS_COST * wins + RANK_COST * own.log_rank
                model.tail[words] = rows[loyal[fitness.argsort()[:PARENTS]]].mean(axis=0)
        return None

    def _mutants(self, model: nw.Model, words: Indices, rows: Rows) -> nw.Population:
        """Copies of the model, each with its own `rows` of the tail for some words."""
        genomes = np.tile(model.genome, (len(rows), 1))
        genomes[:, NETWORK_SIZE + TAIL_SIZE * words[:, None] + np.arange(TAIL_SIZE)] = rows
        population = nw.Population(len(rows), self._answers, model.actions)
        population.write(np.arange(len(rows)), genomes)
        return population

    def _noisy_games(self, model: nw.Model, copies: int = NOISY_COPIES) -> nw.Games:
        population = nw.Population(1 + copies, self._answers, model.actions, shared_tail=model.tail)
        population.write([0], [model.network])
        sigma = ROUNDING_SIGMA * np.array([*LAYER_SCALES, 0])
        population.breed(1 + np.arange(copies), np.zeros((copies, 1), int), sigma=sigma)
        return games_of(population)


def with_words(model: nw.Model, words: Sequence[str], rows: Rows) -> nw.Model:
    genome = np.concatenate([model.genome, rows.ravel()], dtype=np.float16)
    return replace(model, genome=genome, actions=[*model.actions, *words])


def games_of(population: nw.Population, among: Indices | None = None) -> nw.Games:
    games = population.evaluate(answers=among, keep_games=True).games
    assert games is not None
    return games


def main() -> None:
    job = read_job(__doc__)
    model, breeder = job.model, Breeder(job.answers)
    for _ in range(ATTEMPTS):
        if len(lost := breeder.losses(model)):
            model = breeder.attempt(model, lost) or model
        model.save(job.out)  # no attempt makes it worse
        if not len(lost):
            break
    print(nw.evaluate(model, answers=job.answers))
    if len(lost := breeder.losses(model)):
        raise SystemExit(f"After {ATTEMPTS} attempts, {len(lost)} are lost or nearly lost")


if __name__ == "__main__":
    main()
