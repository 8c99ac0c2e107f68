"""The sentences around advice and reviews, which the terminal and notebooks share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from neurowordle.game.prior import TODAY
from neurowordle.game.spelling import capitals
from neurowordle.system.formatting import percent

if TYPE_CHECKING:
    from neurowordle.assistant.advice import Advice
    from neurowordle.assistant.appraisal import Suggestion
    from neurowordle.assistant.grading import Review


def widening(advice: Advice) -> list[str]:
    """A sentence if a fixed list had no word for the board."""
    is_widened = advice.widened and advice.answers != TODAY
    return ["No listed answer fits, so the search is widened to all legal words."] * is_widened


def likely_slip(advice: Advice) -> list[str]:
    """A sentence if a tile was probably mistyped."""
    return [f"Only rare words fit, so check the tiles. {slip}." for slip in advice.slips[:1]]


def win_chance(guess: Suggestion, advice: Advice) -> str:
    if guess.win_chance == 1:
        return "if listed" if advice.unlisted else "always"
    return f"{'' if guess.exact else '~'}{percent(guess.win_chance)}"


def advice_notes(advice: Advice) -> list[str]:
    """How to read the table of suggestions, if there is one."""
    if not advice.suggestions:
        return []
    notes = ["Expected: guesses from here on, this one included. Wins: before the turns run out."]
    if not all(guess.exact for guess in advice.suggestions):
        notes.append("~ is an estimate: the best play may do a little better.")
    if advice.proven:
        first = capitals(advice.suggestions[0].word)
        notes.append(f"Proven for {_named(advice.answers)}: no guess beats {first}.")
    elif advice.conditions.player == "optimal":
        notes.append(f"Not proven: these are the best guesses found for {_named(advice.answers)}.")
    return notes


def outcome(review: Review) -> str:
    if review.won:
        return f"Won in {len(review.turns)}."
    ending = "Lost" if len(review.turns) == review.turns_allowed else "Not finished"
    return f"{ending}. The answer was {capitals(review.answer)}."


def skill_and_luck(review: Review) -> str:
    par = f"{'' if review.turns[0].exact else '~'}{review.par:.2f}"
    return (
        f"The best play expects {par} guesses. You gave away {review.skill:.2f}, "
        f"and luck {'saved' if review.luck >= 0 else 'cost'} {abs(review.luck):.2f}."
    )


def review_notes(review: Review) -> list[str]:
    estimates = "" if all(turn.exact for turn in review.turns) else " ~ is an estimate."
    return [
        "Skill: expected guesses given away. Luck: those that the tiles saved.",
        f"Luckier: the chance of tiles that would have left more to find.{estimates}",
        f"Each move is graded on what could be known then, for {_named(review.answers)}.",
    ]


def _named(answers: str) -> str:
    if answers == TODAY:
        return "the prior today, over every legal word"
    return answers if answers.startswith("the ") else f"the list {answers}"
