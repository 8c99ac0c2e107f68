"""What the assistant believes about the answer: before the game, and on a board."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from neurowordle._native import MAX_LOSS_PRICE
from neurowordle.assistant.slips import no_word_fits
from neurowordle.game.board import Board
from neurowordle.game.prior import TODAY, today_weights
from neurowordle.game.rules import candidates
from neurowordle.game.spec import GameSpec, Mask, raised_mask
from neurowordle.game.words import BUNDLED_LISTS, WordFile, WordSource, load_answers, load_guesses

LOSS_PRICE = 50
"""In guesses. Advice under `today` spends one more guess to avoid a 2% chance of a loss."""
LEGAL_WORDS = "the legal words"


class Likely(NamedTuple):
    word: str
    chance: float


@dataclass(frozen=True)
class Prior:
    name: str
    game: GameSpec
    listed: tuple[str, ...]
    """The answers that `candidates` come from. For `today` they are the original ones."""
    loss_price: int = MAX_LOSS_PRICE
    """On a fixed list, as for the exact search, winning every game comes before saving guesses."""

    @cached_property
    def weights(self) -> Mapping[str, float]:
        game = self.game
        return dict(zip(game.answers, game.weights or repeat(1), strict=False))

    def with_mask(self, mask: Mask | None, hard: bool = False) -> "Prior":
        """A hard game stays hard."""
        mask = raised_mask(mask or self.game.mask, hard or self.game.hard)
        return self if mask == self.game.mask else replace(self, game=self.game.with_mask(mask))

    def on(self, board: Board) -> "Outlook":
        """Raises NoWordFits if no legal word does."""
        legal = sorted(candidates(board, self.game.guesses))
        if not legal:
            raise no_word_fits(board, self.game, self.weights)
        listed = tuple(sorted(candidates(board, self.listed)))
        prior = self if any(word in self.weights for word in legal) else self._widened(legal)
        possible = [word for word in legal if word in prior.weights]
        possible.sort(key=prior.weights.__getitem__, reverse=True)
        return Outlook(
            board,
            prior,
            weights={word: prior.weights[word] for word in possible},
            candidates=listed or tuple(sorted(possible)),
            widened=not listed,
            unlisted=tuple(_by_commonness([w for w in legal if w not in prior.weights])),
        )

    def _widened(self, legal: Sequence[str]) -> "Prior":
        """The list was wrong, so any legal word may be the answer, and a common one most likely."""
        game = _with_weights(self.game, _by_commonness(legal))
        return Prior(LEGAL_WORDS, game, self.listed, LOSS_PRICE)


@dataclass(frozen=True)
class Outlook:
    """All that can be known on one board. Advice and its review both start from here."""

    board: Board
    prior: Prior
    weights: Mapping[str, float]
    """Of the words that may be the answer, likeliest first."""
    candidates: tuple[str, ...]
    widened: bool
    unlisted: tuple[str, ...]
    """The legal words that fit, but that a fixed list rules out."""

    @cached_property
    def total_weight(self) -> float:
        return sum(self.weights.values())

    @property
    def words_that_fit(self) -> int:
        return len(self.weights) + len(self.unlisted)

    def chance(self, word: str) -> float:
        return self.weights.get(word, 0) / self.total_weight

    def likely(self) -> tuple[Likely, ...]:
        total = self.total_weight
        return tuple(Likely(word, weight / total) for word, weight in self.weights.items())


def load_prior(
    answers: WordSource = TODAY,
    guesses: WordSource = "nyt",
    *,
    hard: bool = False,
    turns: int | None = None,
    boards: int = 1,
) -> Prior:
    if (
        isinstance(answers, str)
        and isinstance(guesses, str)
        and {answers, guesses} <= {*BUNDLED_LISTS}
    ):
        return _bundled_prior(answers, guesses, hard, turns, boards)
    return _read_prior(answers, guesses, hard, turns, boards)


def _read_prior(
    answers: WordSource, guesses: WordSource, hard: bool, turns: int | None, boards: int
) -> Prior:
    game = GameSpec.load(answers, guesses, hard=hard, turns=turns, boards=boards)
    if game.weights and not all(game.weights):
        game = _with_weights(
            game, {w: x for w, x in zip(game.answers, game.weights, strict=True) if x}
        )
    source = answers.path if isinstance(answers, WordFile) else answers
    if not isinstance(source, str | os.PathLike):
        return Prior("the given answers", game, game.answers)
    if source != TODAY:
        name = Path(source).name
        return Prior(f"./{name}" if name == TODAY else name, game, game.answers)

    original = load_answers("original")
    if guesses not in ("nyt", "answers", TODAY):
        # The prior is over the legal words, whichever they are.
        legal, excluded = load_guesses(guesses) + original, today_weights().keys() - game.answers
        weights = _by_commonness([word for word in sorted(set(legal)) if word not in excluded])
        game = replace(game, guesses=legal, answers=tuple(weights), weights=tuple(weights.values()))
    possible = set(game.answers)
    return Prior(TODAY, game, tuple(word for word in original if word in possible), LOSS_PRICE)


_bundled_prior = lru_cache(maxsize=4)(_read_prior)


def _with_weights(game: GameSpec, weights: Mapping[str, float]) -> GameSpec:
    return game.with_answers(tuple(weights), tuple(weights.values()))


def _by_commonness(words: Sequence[str]) -> dict[str, float]:
    """Their weights in `today`, heaviest first. A word that it lacks gets its lowest weight."""
    known = today_weights() if words else {}
    weights: dict[str, float] = {word: known.get(word, 1) for word in words}
    return dict(sorted(weights.items(), key=lambda item: -item[1]))
