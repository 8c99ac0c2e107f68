"""What guesses are worth on one board. The search itself is in csrc/advice."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from neurowordle import _native
from neurowordle.assistant.openings import Cost, stored_openers
from neurowordle.assistant.prior import Outlook
from neurowordle.game.board import buckets_of
from neurowordle.game.spelling import capitals
from neurowordle.solvers.puzzle import require_time_limit
from neurowordle.system.errors import InputError
from neurowordle.system.formatting import percent

DEFAULT_SECONDS = 0.2
WORK_IN_SECOND = 2e9  # about what two cores do
MOST_WORK = 2**56
APPRAISALS_IN_BUDGET = 3  # given guesses need less work than finding the best one
MADE_EXACT = 6  # by the search for the best guess; kShown in csrc/advice/adviser.cpp
MOST_TOP = 1000  # each guess is played out on every possible answer
WORDS_NAMED = 3


@dataclass(frozen=True)
class Suggestion:
    """A guess and the reasons for it."""

    word: str
    expected_guesses: float
    """From here on, this one included, with the best play after it. A loss costs one more."""
    win_chance: float
    """In the turns that remain."""
    exact: bool
    """If not, those two come from a good strategy that may not be the best."""
    buckets: int
    """The patterns of tiles that it can get from the candidates."""
    worst_case: int
    """The most candidates that it can leave."""
    is_candidate: bool
    score: float | None = None
    """The adviser's own, if it is a network or a heuristic."""
    chance: float = 0.0
    """That it is the answer."""
    expected_left: float = 0.0
    """How many possible words it leaves on average, if it is not the answer."""
    most_left: int = 0
    """The most possible words that it can leave."""
    reason: str = ""
    """Those three in a sentence."""


class Appraiser:
    """The board must have a turn left.

    `seconds` is turned into a budget of work and no clock is read, so results repeat exactly.
    """

    def __init__(self, outlook: Outlook, seconds: float | None, threads: int) -> None:
        require_time_limit(seconds)
        self.outlook, self.seconds, self.threads = outlook, seconds or DEFAULT_SECONDS, threads
        self.budget = int(min(self.seconds * WORK_IN_SECOND, MOST_WORK))
        self.proven = False
        """After `best`: that no legal guess beats the first."""
        self._stored = stored_openers(outlook, self.seconds)
        self.costs: dict[str, Cost] = dict(self._stored)
        """Of every guess that was appraised, cheapest first."""

    def best(self, top: int) -> list[Suggestion]:
        if not self._stored:
            self.proven = self._search.find_best(self.budget)
            self._collect()
        if len(self.costs) < top:
            self._search.extend_to(top)
            self._collect()
        estimated = [word for word in list(self.costs)[:top] if not self.costs[word].exact]
        if estimated and self.proven and top > MADE_EXACT:
            # A board that allows a proof is small enough for exact figures further down.
            self._search.appraise(estimated, self.budget // APPRAISALS_IN_BUDGET)
            self._collect()
        return [self._suggestion(word) for word in list(self.costs)[:top]]

    def appraise(self, words: Sequence[str]) -> list[Suggestion]:
        """These legal guesses, in their own order."""
        if others := [word for word in words if word not in self._stored]:
            self._search.appraise(others, self.budget // APPRAISALS_IN_BUDGET)
            self._collect()
        return [self._suggestion(word) for word in words]

    def priced(self, word: str) -> float:
        """What advice minimises, for a guess that was appraised."""
        cost = self.costs[word]
        return cost.expected_guesses + self.outlook.prior.loss_price * cost.loss_chance

    @cached_property
    def _search(self) -> _native.Adviser:
        board, prior = self.outlook.board, self.outlook.prior
        return _native.Adviser(prior.game.lexicon, board, prior.loss_price, self.threads)

    def _collect(self) -> None:
        self.costs = {row[0]: Cost(*row[1:]) for row in self._search.ranking()}
        if self._stored:  # they had a deeper search
            self.costs |= self._stored
            self.costs = {word: self.costs[word] for word in sorted(self.costs, key=self.priced)}

    def _suggestion(self, word: str) -> Suggestion:
        outlook, cost = self.outlook, self.costs[word]
        listed = list(buckets_of(word, outlook.candidates).values())
        left = [words for words in buckets_of(word, outlook.weights).values() if words != [word]]
        weights = [sum(map(outlook.weights.__getitem__, words)) for words in left]
        weighted_sizes = (weight * len(words) for weight, words in zip(weights, left, strict=True))
        expected_left = sum(weighted_sizes) / sum(weights) if left else 0.0
        return Suggestion(
            word,
            expected_guesses=cost.expected_guesses,
            win_chance=1 - cost.loss_chance,
            exact=cost.exact,
            buckets=len(listed),
            worst_case=max((len(words) for words in listed if words != [word]), default=0),
            is_candidate=[word] in listed,
            chance=outlook.chance(word),
            expected_left=expected_left,
            most_left=max(map(len, left), default=0),
            reason=_reason(word, outlook, left, expected_left),
        )


def require_top(top: int) -> None:
    if not 1 <= top <= MOST_TOP:
        raise InputError(f"top must be from 1 to {MOST_TOP:,}, not {top}")


def _reason(word: str, outlook: Outlook, left: Sequence[Sequence[str]], mean: float) -> str:
    """`left` holds the possible words that each pattern of tiles leaves, but for the win."""
    if not left:
        if outlook.unlisted:
            return "Wins now, if the answer is a listed word."
        return "Wins now: no other legal word fits."
    noun = "listed word" if outlook.unlisted else "word"
    most = max(map(len, left))
    if most == 1 and len(left) <= WORDS_NAMED and not outlook.unlisted:
        leaves = "leaves " + " or ".join(capitals(words[0]) for words in left)
    elif most == 1:
        leaves = f"leaves one {noun}"
    else:
        leaves = f"leaves {mean:,.{int(mean < 10)}f} {noun}s on average, {most:,} at most"
    if chance := outlook.chance(word):
        return f"{percent(chance)} to win now; if not, {leaves}."
    return f"{'Not listed' if word in outlook.unlisted else 'Cannot win now'}; {leaves}."
