"""The Advice screen: the assistant's suggestions for a board, and its review of a finished game."""

from collections.abc import Mapping
from typing import Any

from neurowordle.assistant import NoWordFits, review, suggest
from neurowordle.system.errors import InputError, require_choice

ANSWER_LISTS = {
    "today": "any word, common ones first",
    "wordlebot": "WordleBot's 3,158",
    "original": "the original 2,315",
}


def result(query: Mapping[str, str]) -> dict[str, Any]:
    """`board` is any text that `suggest` reads. `answer` is the word of a game that was lost.

    The searches have the assistant's usual budget, which a request can't change.
    """
    answers, hard = query.get("answers", "today"), "hard" in query
    require_choice("the list of answers", answers, ANSWER_LISTS)  # so that it never names a file
    shown: dict[str, Any] = {"advice": None, "review": None, "problem": "", "slips": ()}
    try:
        advice = shown["advice"] = suggest(query.get("board", ""), answers=answers, hard=hard)
        shown["slips"] = advice.slips
        answer = advice.board[-1][0] if advice.won else query.get("answer", "").strip()
        if answer and not advice.turns_left:
            rows = [f"{guess}:{tiles}" for guess, tiles in advice.board]
            shown["review"] = review(answer, rows, answers=answers, hard=advice.conditions.hard)
    except InputError as error:
        shown["problem"] = str(error).replace(" (--guesses sets the list)", "")
        shown["slips"] = error.slips if isinstance(error, NoWordFits) else ()
    return shown
