"""A network's actions: the words that it can play."""

from collections.abc import Sequence

from neurowordle.game.spec import GameSpec
from neurowordle.game.words import BUNDLED_LISTS, WordSource, load_words
from neurowordle.system.errors import InputError, first_few, warn


def load_actions(source: WordSource, game: GameSpec) -> tuple[str, ...]:
    """`source` is `answers`, `guesses`, or a list of words that are all legal in the game."""
    if isinstance(source, str) and source in ("answers", "guesses"):
        return game.answers if source == "answers" else load_words(game.guesses, "actions")
    if isinstance(source, str) and source in BUNDLED_LISTS:
        raise InputError(f"for those actions, give --actions guesses and --guesses {source}")
    actions = load_words(source, "actions")
    if illegal := sorted(set(actions) - game.legal):
        raise InputError(
            f"some actions are not legal guesses: {first_few(illegal)}; --guesses sets the list"
        )
    return actions


def warn_of_unplayable(answers: Sequence[str], actions: Sequence[str], hint: str = "") -> None:
    if missing := sorted(set(answers).difference(actions)):
        warn(
            f"{len(missing):,} of {len(answers):,} answers are not among the network's actions, "
            f"so it can't choose them: {first_few(missing)}{hint and '; '}{hint}"
        )
