"""What a run's curves say, in words: whether it stalled, and the signs of why."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from neurowordle.game.board import buckets_of
from neurowordle.reporting.history import Column, History
from neurowordle.reporting.run import Run
from neurowordle.reporting.subjects import Subject
from neurowordle.solvers import Heuristic, Puzzle, RankedGuess
from neurowordle.system.formatting import percent

FEWEST_LINES = 8  # metrics lines needed to judge a trend
STALLED_SHARE = 0.02  # a run has stalled if its last quarter brings less of its whole gain
LITTLE_LEARNED = 0.2  # of the games won
COLLAPSED = 0.02  # of diversity's highest level
ALIKE = 0.001  # interquartile range / median of fitness; runs that learn show about 0.01
FALLEN_BACK = 0.1  # guesses a game
MEMORISED = 0.2  # training share won, minus that of held-out answers or from random openers
WEAK_OPENER = 0.85  # of the best opener's buckets
SLOWED = 0.6  # of the earlier speed
HEALTHY_POPULATION, HEALTHY_BATCH = 32, 32


class Finding(NamedTuple):
    title: str
    text: str
    is_trouble: bool = True


def findings(subject: Subject) -> list[Finding]:
    assert subject.run
    run, history = subject.run, subject.run.history
    facts = [
        *_held_out(run),
        *_forced_openers(run),
        *_forced_by_settings(run),
        *_overflow(history),
        *_risky_settings(run),
        *_unplayable(subject),
    ]
    if len(history) < FEWEST_LINES:
        title = "Too early to tell a trend" if run.state == "running" else "Too short for a trend"
        text = f"That takes {FEWEST_LINES} lines of metrics, and it has {len(history)}."
        return [*facts, Finding(title, text, False)]
    troubles = [*_collapse(run), *_lost_gains(run), *_opener(run), *_slowdown(history)]
    return [*_progress(run), *facts, *troubles]


def _progress(run: Run) -> Iterator[Finding]:
    history = run.history
    known = np.isfinite(history["mean_guesses"])
    if stage := history.last("stage"):  # an earlier stage may have played another game
        known &= history["stage"] == stage
    if known.sum() < FEWEST_LINES:
        return
    # A loop of the user's own may log its latest figure, and not its best so far.
    means = np.minimum.accumulate(history["mean_guesses"][known])
    generations, score = history["generation"][known], run.score()
    wins = score.share if score else None
    gain, late_gain = means[0] - means[-1], means[len(means) * 3 // 4] - means[-1]
    figures = (
        f"{f'In stage {stage:.0f}, the' if stage else 'The'} best mean fell from {means[0]:.3f} to "
        f"{means[-1]:.3f} guesses, by {late_gain:.3f} in the last quarter. It last improved at "
        f"generation {generations[means.argmin()]:,.0f} of {generations[-1]:,.0f}."
    )
    if late_gain > STALLED_SHARE * gain:
        advice = " A larger budget should gain more." if run.fraction == 1 else ""
        yield Finding("Still improving", figures + advice, False)
    elif wins is not None and wins < LITTLE_LEARNED:
        yield Finding("Never took off", f"It wins {percent(wins)} of its games. {figures}")
    else:
        yield Finding("Levelled off" if wins == 1 else "Stalled", figures, wins != 1)


def _overflow(history: History) -> Iterator[Finding]:
    if history.overflows:
        yield Finding(
            "Genomes overflow",
            f"In {history.overflows:,} of {len(history):,} lines of metrics, a quarter or more "
            "of the genomes were not finite. Lower sigma, or raise the decay.",
        )


def _collapse(run: Run) -> Iterator[Finding]:
    history = run.history
    if run.settings.get("algorithm") == "move-es":  # its mutants play alike on a mastered board
        return
    sigma = history.last("sigma")
    advice = "" if sigma is None else f" Sigma is down to {sigma:.3g}; try a higher one."
    spread = _last_quarter_median(history["upper_quartile"] - history["lower_quartile"])
    median = _last_quarter_median(history["median"])
    if spread is not None and median and spread <= ALIKE * abs(median):
        yield Finding(
            "Fitness has no spread",
            f"The middle half of the children lie within {percent(spread / abs(median), 3)} of "
            f"each other. They play alike, so selection has little to go on.{advice}",
        )
    diversity = history.curve("diversity")
    late = _last_quarter_median(diversity)
    if late is not None and late <= COLLAPSED * (peak := np.nanmax(diversity)):
        yield Finding(
            "Diversity collapsed",
            f"It is {late:.3g}, from a peak of {peak:.3g}: the population is all but one genome."
            + advice,
        )


def _lost_gains(run: Run) -> Iterator[Finding]:
    behind = _last_quarter_median(run.history["current_mean_guesses"] - run.history["mean_guesses"])
    if behind is None or behind <= FALLEN_BACK:
        return
    lag = f"has played {behind:.2f} guesses a game worse than the best so far"
    if run.is_by_gradients:
        text = f"Of late the network {lag}. Lower the learning rate, or raise the batch."
    elif run.settings.get("algorithm") == "move-es":
        text = f"Of late the centre {lag}. Lower the step, or raise the boards."
    else:
        text = (
            f"Of late the centre, which is the average of the parents, {lag}. Mutation and the "
            "luck of the batch undo what selection finds. Lower sigma, or raise the "
            "population or the batch."
        )
    yield Finding("Gains don't hold", text)


def _risky_settings(run: Run) -> Iterator[Finding]:
    if run.settings.get("crossover") == "none":
        yield Finding("No crossover", "Without mixing parents, harmful mutations don't cancel.")
    luck = "a step's direction" if run.is_by_gradients else "a genome's rank"
    for name, healthy, effect in (
        ("population", HEALTHY_POPULATION, "few parents are blended, so little noise cancels"),
        ("batch", min(HEALTHY_BATCH, len(run.answers)), f"{luck} is mostly luck"),
    ):
        if isinstance(size := run.settings.get(name), int) and size < healthy:
            yield Finding(f"A small {name}", f"With a {name} of {size}, {effect}.")


def _held_out(run: Run) -> Iterator[Finding]:
    if (held_out := run.score("held_out_")) and (trained := run.score()):
        memorises = trained.share - held_out.share > MEMORISED
        yield Finding(
            "It learns its answers by heart" if memorises else "Held-out answers",
            f"It wins {held_out.wins:,.0f} of the {held_out.games:,.0f} that it never trained on "
            f"({percent(held_out.share)}), against {percent(trained.share)} of the rest.",
            memorises,
        )


def _forced_openers(run: Run) -> Iterator[Finding]:
    if (forced := run.score("forced_")) and (trained := run.score()):
        depends = trained.share - forced.share > MEMORISED
        yield Finding(
            "It depends on its own opener" if depends else "Other openers",
            f"From random first guesses it wins {percent(forced.share)} of its games, against "
            f"{percent(trained.share)} from its usual one.",
            depends,
        )


def _forced_by_settings(run: Run) -> Iterator[Finding]:
    if opener := run.forced_opener:
        yield Finding("A forced opener", f"The run's settings forced {opener.upper()}.", False)


def _opener(run: Run) -> Iterator[Finding]:
    history = run.history
    if run.forced_opener or not (opener := str(history.openers[-1])):
        return
    own, best = len(buckets_of(opener, run.answers)), _best_opener(run.answers)
    since = int(np.flatnonzero(history.openers != opener).max(initial=-1)) + 1
    is_weak, is_locked = own < WEAK_OPENER * best.score, since < len(history) / 2
    text = (
        f"{opener.upper()} has been its first guess since generation "
        f"{history['generation'][since]:,.0f}. Its colours split the answers into {own} groups."
    )
    if own < best.score:
        text += f" Of the answers, {best.word.upper()} makes the most: {best.score}."
    if is_weak and is_locked:
        advice = f" Later turns are built on the opener, so try --opener {best.word}."
        yield Finding("Held to a weak opener", text + advice)
    else:
        yield Finding("The opener has settled" if is_locked else "A recent opener", text, False)


@lru_cache(maxsize=16)
def _best_opener(answers: tuple[str, ...]) -> RankedGuess:
    return Heuristic("buckets", Puzzle(answers, answers)).rank(top=1)[0]


def _unplayable(subject: Subject) -> Iterator[Finding]:
    assert subject.run
    model = subject.performance.model if subject.performance else None
    if model and (missing := set(subject.run.answers).difference(model.actions)):
        yield Finding(
            "Answers out of reach", f"{len(missing):,} answers are not among the network's actions."
        )


def _slowdown(history: History) -> Iterator[Finding]:
    speed = history.speed()
    early, late = _last_quarter_median(speed[: len(speed) // 2]), _last_quarter_median(speed)
    if early and late and late < SLOWED * early:
        yield Finding("Slowed down", f"From {early:,.0f} games a second to {late:,.0f}.")


def _last_quarter_median(values: Column) -> float | None:
    last = values[len(values) * 3 // 4 :]
    return float(np.nanmedian(last)) if np.isfinite(last).any() else None
