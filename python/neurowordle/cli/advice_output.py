"""Printing advice and reviews. Every mark is a character too, so colour is never needed."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from neurowordle._native import MAX_TURNS
from neurowordle.assistant.advice import Advice
from neurowordle.assistant.appraisal import Suggestion
from neurowordle.assistant.grading import Review, ReviewedTurn
from neurowordle.cli.output import print_conditions, print_json, printable, stdout, tile_row
from neurowordle.system.formatting import percent

WORDS_SHOWN, WORDS_SHOWN_IN_REVIEW = 30, 8
WORDS_IN_LINE = 10
NEGLIGIBLE = 0.01  # guesses


def print_advice(advice: Advice, as_json: bool) -> None:
    if as_json:
        print_json(advice.as_json())
        return
    for row in advice.board:
        stdout.print(tile_row(*row))
    if advice.won:
        stdout.print(f"Won in {len(advice.board)}.", style="bold")
        return
    if advice.widened:
        stdout.print("No listed answer fits, so the search is widened to all legal words.")
    left = f"{_count(len(advice.candidates), 'word')} and {_count(advice.turns_left, 'turn')} left"
    stdout.print(left, style="bold")
    if advice.board:
        print_words(advice.candidates, stdout, WORDS_SHOWN)
    if advice.suggestions:
        _print_suggestions(advice)
    if advice.stopped:
        stdout.print(printable(f"No advice: {advice.stopped}."))
    print_conditions(advice.conditions)


def print_words(words: Sequence[str], console: Console, limit: int | None = None) -> None:
    shown = words[:limit]
    for start in range(0, len(shown), WORDS_IN_LINE):
        console.print("  " + " ".join(shown[start : start + WORDS_IN_LINE]).upper())
    if len(words) > len(shown):
        console.print(f"  and {len(words) - len(shown):,} more")


def _print_suggestions(advice: Advice) -> None:
    scored = advice.suggestions[0].score is not None
    heading = "guess  expected    wins  buckets  worst case  may be it"
    stdout.print("\n" + heading + "      score" * scored, style="dim")
    for guess in advice.suggestions:
        mark = "" if guess.exact else "~"
        expected = f"{mark}{guess.expected_guesses:.3f}"
        wins = mark * (guess.win_chance < 1) + _chance(guess)  # no play beats winning every game
        line = (
            f"{guess.word.upper()}  {expected:>8} {wins:>7}  {guess.buckets:>7}  "
            f"{guess.worst_case:>10,}  {'yes' if guess.is_candidate else 'no':>9}"
        )
        score = "" if guess.score is None else f" {round(guess.score, 3):>10,}"
        stdout.print(line + score, style="bold" if guess is advice.suggestions[0] else "")
    stdout.print("\nExpected: guesses from here on, this one included.", style="dim")
    if not all(guess.exact for guess in advice.suggestions):
        stdout.print("~ is an estimate: the best play may do a little better.", style="dim")
    if advice.proven:
        stdout.print(f"Proven: no guess beats {advice.suggestions[0].word.upper()}.", style="dim")
    elif advice.conditions.player == "optimal":
        stdout.print("Not proven: these are the best of the most promising.", style="dim")


def print_review(review: Review) -> None:
    heading = f"{'':29}{'words left':>16}  best    skill    luck  luckier"
    stdout.print(heading, style="dim")
    for turn in review.turns:
        mark = "" if turn.exact else "~"
        skill, luck = f"{mark}{turn.skill:.2f}", f"{mark}{turn.luck:+z.2f}"
        figures = (
            f"{turn.before:>7,} -> {turn.after:<5,}  {turn.best.word.upper()}  {skill:>6}  "
            f"{luck:>6}  {percent(turn.luckier_than, 0) if turn.before > 1 else '':>7}"
        )
        stdout.print(Text.assemble(tile_row(turn.guess, turn.tiles), figures.rstrip()))
    stdout.print()
    for number, turn in enumerate(review.turns, start=1):
        stdout.print(f"{number}. {_verdict(turn)}")
        if turn.after <= WORDS_SHOWN_IN_REVIEW and turn.remaining != (turn.guess,):
            stdout.print(f"   Left: {' '.join(turn.remaining).upper()}")
    stdout.print(f"\n{_outcome(review)}", style="bold")
    stdout.print(
        f"The best play expects {review.par:.2f} guesses. You gave away {review.skill:.2f}, "
        f"and luck {'saved' if review.luck >= 0 else 'cost'} {abs(review.luck):.2f}."
    )
    estimates = "" if all(turn.exact for turn in review.turns) else " ~ is an estimate."
    stdout.print(
        "Skill: expected guesses given away. Luck: those that the tiles saved.\n"
        f"Luckier: the share of answers that would have left more words.{estimates}",
        style="dim",
    )


def _verdict(turn: ReviewedTurn) -> str:
    played, best, name = turn.played, turn.best, turn.guess.upper()
    if best == played:
        return f"{name} was {'a best guess' if turn.exact else 'as good as any guess found'}."
    better = best.word.upper()
    if turn.before == 1:
        return f"Only {better} was left, and {name} missed it."
    if played.win_chance < best.win_chance and best.exact:
        chance = f"{'' if played.exact else 'about '}{_chance(played)}"
        return f"{name} wins {chance} of these games in time; {better} wins {_chance(best)}."
    if turn.skill < NEGLIGIBLE:
        return f"{name} was all but as good as {better}."
    aim = "" if played.is_candidate or not best.is_candidate else ", and might have won"
    return (
        f"{name} expects {played.expected_guesses:.2f} guesses "
        f"({_count(played.buckets, 'bucket')}, {played.worst_case:,} left at worst); "
        f"{better} {best.expected_guesses:.2f} ({best.buckets}, {best.worst_case:,}){aim}."
    )


def _outcome(review: Review) -> str:
    if review.won:
        return f"Won in {len(review.turns)}."
    ending = "Lost" if len(review.turns) == MAX_TURNS else "Not finished"
    return f"{ending}. The answer was {review.answer.upper()}."


def _chance(guess: Suggestion) -> str:
    return "100%" if guess.win_chance == 1 else percent(guess.win_chance)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
