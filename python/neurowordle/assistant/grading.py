"""A game in review: how much of its length was skill, and how much was luck.

A move is graded on the board before it, by the search that `suggest` runs. The answer plays no part
in that, so there is no hindsight.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from neurowordle._native import feedback
from neurowordle.assistant import wording
from neurowordle.assistant.appraisal import Appraiser, Suggestion
from neurowordle.assistant.prior import Likely, Outlook, Prior, load_prior
from neurowordle.game.board import Board, buckets_of, is_all_green, is_won
from neurowordle.game.notation import TypedRow, read_board, read_tiles, require_guess, split_rows
from neurowordle.game.prior import TODAY
from neurowordle.game.share import share_text
from neurowordle.game.spec import GameSpec, Mask
from neurowordle.game.spelling import capitals
from neurowordle.game.words import WordSource
from neurowordle.notebook import draw
from neurowordle.solvers.puzzle import puzzle_of
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError, warn
from neurowordle.system.formatting import percent

LIKELIEST_KEPT = 8
NEGLIGIBLE_GUESSES = 0.01
NEGLIGIBLE_RISK = 0.001
NOTABLE_CHANCE = 0.05


@dataclass(frozen=True)
class ReviewedTurn:
    """One move of a `Review`, with its grade."""

    guess: str
    tiles: str
    before: int
    """How many candidates `suggest` had."""
    after: int
    remaining: tuple[str, ...]
    """The candidates after it."""
    played: Suggestion
    best: Suggestion
    """The guess itself, if none is better."""
    skill: float
    """Expected guesses given away: 0 is perfect."""
    luck: float
    """Expected guesses that the tiles saved. Below 0, they were unkind."""
    luckier_than: float
    """The chance that the tiles would have left more to find, with half of that of a tie."""
    exact: bool
    """If not, the best guess, the skill or the luck rests on an estimate."""
    fit_before: int = 0
    """How many legal words fitted the board."""
    fit_after: int = 0
    chance: float = 0.0
    """That the real answer had before this move."""
    likeliest: tuple[Likely, ...] = ()
    """The first few of `suggest`'s likely words after it."""
    verdict: str = ""
    """The grade in a sentence."""

    @property
    def better(self) -> str | None:
        """The better guess, if there was one."""
        return None if self.best.word == self.guess else self.best.word


@dataclass(frozen=True)
class Review:
    """A finished game's guesses, with one more for a loss, are `par + skill - luck`."""

    answer: str
    hard: bool
    turns: tuple[ReviewedTurn, ...]
    answers: str = TODAY
    """The name of the list or prior that the moves were graded on."""
    turns_allowed: int = 6

    @property
    def won(self) -> bool:
        return self.turns[-1].guess == self.answer

    @property
    def par(self) -> float:
        """The expected guesses of the best play."""
        return self.turns[0].played.expected_guesses - self.turns[0].skill

    @property
    def skill(self) -> float:
        return sum(turn.skill for turn in self.turns)

    @property
    def luck(self) -> float:
        return sum(turn.luck for turn in self.turns)

    def share(self, high_contrast: bool = False) -> str:
        """The game as squares, without its words."""
        board = [(turn.guess, turn.tiles) for turn in self.turns]
        return share_text(board, self.hard, self.turns_allowed, high_contrast)

    def as_json(self) -> dict[str, Any]:
        names = ("answer", "answers", "hard", "won", "par", "skill", "luck")
        turns = [
            asdict(turn)
            | {"better": turn.better, "likeliest": [word._asdict() for word in turn.likeliest]}
            for turn in self.turns
        ]
        return {name: getattr(self, name) for name in names} | {
            "turns": turns,
            "share": self.share(),
        }

    def _repr_html_(self) -> str:
        summary = wording.outcome(self), wording.skill_and_luck(self)
        return draw("review", self, *summary, wording.review_notes(self))


@checked
def review(
    answer: str,
    moves: Iterable[str | tuple[str, str]] | str,
    *,
    seconds: float | None = None,
    answers: WordSource = "today",
    guesses: WordSource = "nyt",
    hard: bool = False,
    mask: Mask | None = None,
    turns: int | None = None,
    device: Device | DeviceChoice = "cpu",
) -> Review:
    """Grades each of the `moves`: guesses, or rows as `suggest` takes them.

    `seconds` is for each turn, as in `suggest`.
    """
    prior = load_prior(answers, guesses, hard=hard, turns=turns).with_mask(mask)
    return review_game(answer, moves, prior, seconds, device)


def review_game(
    answer: str,
    moves: Iterable[str | tuple[str, str]] | str,
    prior: Prior,
    seconds: float | None = None,
    device: Device | DeviceChoice = "cpu",
) -> Review:
    """`review`, with a prior that is already loaded."""
    typed = split_rows(moves, prior.game, needs_tiles=False)
    prior, answer = prior.with_mask(None, typed.hard), prior.game.word(answer)
    if answer not in prior.game.legal:
        raise InputError(f"the answer {answer!r} is not a legal word (--guesses sets the list)")
    board = _replay(typed.rows, answer, prior.game)
    if answer not in prior.weights:
        warn(f"{answer!r} is not among the listed answers, on which the moves are graded")
    turns = _graded(board, answer, prior, seconds, puzzle_of(prior.game, device).threads)
    return Review(answer, prior.game.hard, tuple(turns)[::-1], prior.name, prior.game.turns)


def answer_and_moves(texts: Sequence[str], game: GameSpec) -> tuple[str, Sequence[str]]:
    """The first text is the answer, unless the texts are all whole rows. Then it is their win."""
    first, second = (split_rows(texts[at : at + 1], game, needs_tiles=False).rows for at in (0, 1))
    is_lone_word = len(first) == 1 and not first[0].tiles
    if is_lone_word and len(second) > 1 and not any(row.guess for row in second):
        return texts[0], texts[1:]  # share text follows, whose guesses come after it
    rows = split_rows(texts, game, needs_tiles=False).rows
    are_whole = bool(rows) and all(row.guess and row.tiles for row in rows)
    starts_with_tiles = any(row.tiles for row in first)
    if not (are_whole or starts_with_tiles):
        return texts[0], texts[1:]
    if not all(row.tiles for row in rows) or not is_won(board := read_board(rows, game)):
        raise InputError("the rows show no win, so give the answer first and then the rows")
    return board[-1][0], texts


def _replay(rows: Sequence[TypedRow], answer: str, game: GameSpec) -> Board:
    board: Board = ()
    for number, row in enumerate(rows, start=1):
        try:
            is_win = not row.guess and is_all_green(read_tiles(row.tiles, game.length))
            guess = game.next_guess(answer if is_win else require_guess(row), board)
            tiles = feedback(guess, answer)
            if row.tiles and read_tiles(row.tiles, len(guess)) != tiles:
                raise InputError(f"with the answer {capitals(answer)}, its tiles are {tiles}")
        except InputError as error:
            raise row.refusal(number, error) from None
        board = (*board, (guess, tiles))
    if not board:
        raise InputError("there is no guess to review; give the answer and then the guesses")
    return board


def _graded(
    board: Board, answer: str, prior: Prior, seconds: float | None, threads: int
) -> Iterator[ReviewedTurn]:
    """Last turn first, since a turn's luck depends on the worth of the board that it leaves."""
    after = prior.on(board)
    still_needed, exact_after = float(not is_won(board)), True
    if not prior.game.is_over(board):
        appraiser = Appraiser(after, seconds, threads)
        still_needed, exact_after = appraiser.best(1)[0].expected_guesses, appraiser.proven

    for turn in reversed(range(len(board))):
        (guess, tiles), before = board[turn], prior.on(board[:turn])
        appraiser = Appraiser(before, seconds, threads)
        (best,) = appraiser.best(1)
        played = best if guess == best.word else appraiser.appraise([guess])[0]
        if appraiser.priced(guess) <= appraiser.priced(best.word):
            best = played
        # A guess that risks the game can be quicker than the best one, and then gives none away.
        least = min(best.expected_guesses, played.expected_guesses)
        graded = ReviewedTurn(
            guess,
            tiles,
            before=len(before.candidates),
            after=len(after.candidates),
            remaining=after.candidates,
            played=played,
            best=best,
            skill=played.expected_guesses - least,
            luck=played.expected_guesses - 1 - still_needed,
            luckier_than=_luckier_than(guess, tiles, before),
            exact=appraiser.proven and played.exact and exact_after,
            fit_before=before.words_that_fit,
            fit_after=after.words_that_fit,
            chance=before.chance(answer),
            likeliest=after.likely()[:LIKELIEST_KEPT],
        )
        yield replace(graded, verdict=_verdict(graded, appraiser.proven))
        after, still_needed, exact_after = before, least, appraiser.proven


def _luckier_than(guess: str, tiles: str, before: Outlook) -> float:
    """Tiles leave the weight of the words that still fit, and a win leaves nothing."""
    buckets = buckets_of(guess, before.weights)
    weights = {key: sum(map(before.weights.__getitem__, words)) for key, words in buckets.items()}
    left = {key: weight * (buckets[key] != [guess]) for key, weight in weights.items()}
    actual = left.get(tiles, math.inf)  # nothing is worse than tiles that no listed word gives
    worse = sum(weight for key, weight in weights.items() if left[key] > actual)
    alike = sum(weight for key, weight in weights.items() if left[key] == actual)
    return (worse + alike / 2) / before.total_weight


def _verdict(turn: ReviewedTurn, is_best_proven: bool) -> str:
    played, best, name, better = (
        turn.played,
        turn.best,
        capitals(turn.guess),
        capitals(turn.best.word),
    )
    if not turn.better:
        return f"{name} was {'a best guess' if is_best_proven else 'as good as any guess found'}."
    if turn.fit_before == 1:
        return f"Only {better} was left, and {name} missed it."
    added_risk = best.win_chance - played.win_chance
    if added_risk >= NEGLIGIBLE_RISK or (added_risk > 0 and not turn.skill):
        about = "" if played.exact and best.exact else "about "
        safer = f"{percent(1 - best.win_chance)} of them" if best.win_chance < 1 else "none"
        return (
            f"{name} loses {about}{percent(1 - played.win_chance)} of the games from here; "
            f"{better} loses {safer}."
        )
    if turn.skill < NEGLIGIBLE_GUESSES:
        return f"{name} was all but as good as {better}."
    figures = f"{played.expected_guesses:.2f} guesses, and {better} {best.expected_guesses:.2f}"
    if best.chance > played.chance + NOTABLE_CHANCE and best.chance < 1:
        return f"{name} expects {figures}, with a {percent(best.chance)} chance to win at once."
    if best.expected_left < played.expected_left:
        left = f"{best.expected_left:,.1f} words on average, not {played.expected_left:,.1f}"
        return f"{name} expects {figures}, as it leaves {left}."
    return f"{name} expects {figures}."
