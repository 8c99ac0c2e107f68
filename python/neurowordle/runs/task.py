"""The words of a run."""

from collections.abc import Sequence
from dataclasses import dataclass

from neurowordle.game.words import (
    BUNDLED_LISTS,
    WordSource,
    load_answers,
    load_guesses,
    load_words,
    require_legal_opener,
)
from neurowordle.network.actions import warn_of_unplayable
from neurowordle.runs.randomness import Purpose, generator
from neurowordle.runs.settings import RunSettings
from neurowordle.system.errors import InputError, first_few

Words = tuple[str, ...]


@dataclass(frozen=True)
class Task:
    answers: Words
    """Those that it trains on."""
    actions: Words
    held_out: Words = ()

    @classmethod
    def of(cls, settings: RunSettings) -> "Task":
        listed = load_answers(settings.answers)
        legal = tuple(dict.fromkeys(load_guesses(settings.guesses) + listed))
        game = _sample(listed, settings)
        actions = actions_for(settings.actions, game, legal)
        warn_of_unplayable(game, actions)
        for opener in settings._forced_openers():
            require_legal_opener(opener, legal)

        held_out = _held_out(game, settings)
        answers = _without(game, held_out)
        if settings._has_curriculum():
            answers = _shuffled(answers, settings.seed, Purpose.CURRICULUM)
            others = _shuffled(_without(actions, answers), settings.seed, Purpose.CURRICULUM)
            actions = _without(answers, _without(answers, actions)) + others
        return cls(answers, actions, held_out)


def _shuffled(words: Words, seed: int, purpose: Purpose) -> Words:
    return tuple(words[index] for index in generator(seed, purpose).permutation(len(words)))


def _without(words: Words, others: Sequence[str]) -> Words:
    dropped = set(others)
    return tuple(word for word in words if word not in dropped)


def _drawn(words: Words, count: int, seed: int, purpose: Purpose) -> Words:
    """They keep their order."""
    return _without(words, _shuffled(words, seed, purpose)[count:])


def _sample(answers: Words, settings: RunSettings) -> Words:
    if settings.sample is None:
        return answers
    if settings.sample > len(answers):
        raise InputError(f"sample is {settings.sample:,}, but there are {len(answers):,} answers")
    return _drawn(answers, settings.sample, settings.seed, Purpose.SAMPLE)


def _held_out(answers: Words, settings: RunSettings) -> Words:
    count = round(settings.held_out * len(answers))
    if settings.held_out and not 0 < count < len(answers):
        raise InputError(
            f"held_out is {settings.held_out}, which would set aside {count:,} of the "
            f"{len(answers):,} answers"
        )
    return _drawn(answers, count, settings.seed, Purpose.HELD_OUT)


def actions_for(source: WordSource, answers: Words, legal: Words) -> Words:
    if isinstance(source, str) and source in ("answers", "guesses"):
        return answers if source == "answers" else load_words(legal, "actions")
    if source in BUNDLED_LISTS:
        raise InputError(f"for those actions, give --actions guesses and --guesses {source}")
    actions = load_words(source, "actions")
    if illegal := sorted(set(actions).difference(legal)):
        raise InputError(
            f"some actions are not legal guesses: {first_few(illegal)}; --guesses sets the list"
        )
    return actions
