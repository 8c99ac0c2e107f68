"""Help with a person's own game: advice on a board, and a review when it is over."""

from neurowordle.assistant.advice import Advice, suggest
from neurowordle.assistant.appraisal import Suggestion
from neurowordle.assistant.boards import BoardsAdvice, BoardsSuggestion
from neurowordle.assistant.grading import Review, ReviewedTurn, review
from neurowordle.assistant.prior import Likely
from neurowordle.assistant.slips import NoWordFits, Slip

__all__ = [
    "Advice",
    "BoardsAdvice",
    "BoardsSuggestion",
    "Likely",
    "NoWordFits",
    "Review",
    "ReviewedTurn",
    "Slip",
    "Suggestion",
    "review",
    "suggest",
]
