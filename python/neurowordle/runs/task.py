"""The words of a run: its game, the network's actions, and the answers that are held out."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from neurowordle.game.spec import GameSpec
from neurowordle.game.words import WordSource, load_answers, load_guesses, load_word_list
from neurowordle.network.actions import load_actions, warn_of_unplayable
from neurowordle.runs.randomness import Purpose, generator
from neurowordle.runs.settings import RunSettings
from neurowordle.system.errors import InputError, InputWarning, warn

Words = tuple[str, ...]


@dataclass(frozen=True)
class Task:
    game: GameSpec
    """Its answers are those that the run trains on."""
    actions: Words
    held_out: Words = ()

    @property
    def answers(self) -> Words:
        return self.game.answers

    @property
    def words(self) -> tuple[set[str], ...]:
        """Equal for two tasks that differ only in the order of their lists."""
        return set(self.answers), set(self.actions), set(self.held_out)

    @classmethod
    def of(
        cls,
        settings: RunSettings[Any],
        earlier: "Task | None" = None,
        trained_on: Sequence[str] = (),
    ) -> "Task":
        """With an `earlier` task, its answers are kept, and the same ones are held out.

        Otherwise the answers that a network was `trained_on` are the last to be held out.
        """
        if earlier:
            listed = earlier.answers + earlier.held_out
        else:
            listed = _listed_answers(settings._source("answers"))
        whole = GameSpec(listed, load_guesses(settings._source("guesses")), settings.mask)
        game = whole if earlier else whole.with_answers(_sample(listed, settings))
        actions = load_actions(settings._source("actions"), game)
        warn_of_unplayable(game.answers, actions)
        for opener in settings._openers():
            game.legal_opener(opener)
        held_out = earlier.held_out if earlier else _held_out(game.answers, settings, trained_on)
        task = cls(game.with_answers(_without(game.answers, held_out)), actions, held_out)
        return task.in_order_for(settings)

    @classmethod
    def of_lists(
        cls, settings: RunSettings[Any], answers: Words, actions: Words, held_out: Words
    ) -> "Task":
        """From the lists in a run's folder. The only guesses that it needs are the ones played."""
        forced = (word for opener in settings._openers() for word in opener.split(","))
        guesses = (*actions, *held_out, *forced)
        return cls(GameSpec(answers, guesses, settings.mask), actions, held_out)

    def in_order_for(self, settings: RunSettings[Any]) -> "Task":
        """A curriculum plays the first few of each list, so both begin with the same answers."""
        if not settings._has_curriculum():
            return self
        answers = _shuffled(self.answers, settings, Purpose.CURRICULUM)
        others = _shuffled(_without(self.actions, answers), settings, Purpose.CURRICULUM)
        playable = set(self.actions)
        actions = tuple(word for word in answers if word in playable) + others
        return replace(self, game=self.game.with_answers(answers), actions=actions)


def _listed_answers(source: WordSource) -> Words:
    answers = load_answers(source)
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # given once already
        has_weights = load_word_list(source, "answers").weights
    if has_weights:
        warn("a run counts every answer alike, so the answers' weights are not used")
    return answers


def _shuffled(words: Words, settings: RunSettings[Any], purpose: Purpose) -> Words:
    seed = settings.seed if settings.task_seed is None else settings.task_seed
    return tuple(words[index] for index in generator(seed, purpose).permutation(len(words)))


def _without(words: Words, others: Sequence[str]) -> Words:
    dropped = set(others)
    return tuple(word for word in words if word not in dropped)


def _sample(answers: Words, settings: RunSettings[Any]) -> Words:
    if settings.sample is None:
        return answers
    if settings.sample > len(answers):
        raise InputError(f"sample is {settings.sample:,}, but there are {len(answers):,} answers")
    return _without(answers, _shuffled(answers, settings, Purpose.SAMPLE)[settings.sample :])


def _held_out(answers: Words, settings: RunSettings[Any], trained_on: Sequence[str]) -> Words:
    count = round(settings.held_out * len(answers))
    if settings.held_out and not 0 < count < len(answers):
        raise InputError(
            f"held_out is {settings.held_out}, which would set aside {count:,} of the "
            f"{len(answers):,} answers"
        )
    in_order = sorted(
        _shuffled(answers, settings, Purpose.HELD_OUT), key=set(trained_on).__contains__
    )
    return _without(answers, in_order[count:])
