"""Printing advice and reviews. Every mark is a character too, so colour is never needed."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from neurowordle.assistant import wording
from neurowordle.assistant.advice import Advice
from neurowordle.assistant.boards import BoardsAdvice
from neurowordle.assistant.grading import LIKELIEST_KEPT, Review, ReviewedTurn
from neurowordle.assistant.prior import Likely
from neurowordle.cli.output import (
    print_conditions,
    print_json,
    printable,
    stdout,
    tile_row,
    tile_rows,
)
from neurowordle.game.spelling import capitals
from neurowordle.system.formatting import counted, percent

WORDS_SHOWN, UNLISTED_SHOWN, MOST_FIT_FOR_NAMING = 18, 6, 30
WORDS_SHOWN_OF_EACH = 5  # of several boards
LINE_WIDTH = 80


def print_advice(advice: Advice, as_json: bool) -> None:
    if as_json:
        print_json(advice.as_json())
        return
    for row in advice.board:
        stdout.print(tile_row(*row))
    if advice.won:
        stdout.print(f"Won in {len(advice.board)}.", style="bold")
        return
    for sentence in wording.widening(advice):
        stdout.print(sentence)
    words = counted(len(advice.likely), "listed word" if advice.unlisted else "word")
    stdout.print(f"{words} and {counted(advice.turns_left, 'turn')} left", style="bold")
    if advice.board or len(advice.likely) <= MOST_FIT_FOR_NAMING:
        print_likely(advice, stdout, WORDS_SHOWN)
    for sentence in wording.likely_slip(advice):
        stdout.print(sentence, style="yellow")
    if advice.suggestions:
        _print_suggestions(advice)
    if advice.stopped:
        stdout.print(printable(f"No advice: {advice.stopped}."))
    print_conditions(advice.conditions)


def print_boards_advice(advice: BoardsAdvice, as_json: bool) -> None:
    if as_json:
        print_json(advice.as_json())
        return
    for row in advice.rows:
        stdout.print(tile_rows(*row))
    if advice.won:
        stdout.print(f"Won in {len(advice.rows)}.", style="bold")
        return
    stdout.print(f"{counted(advice.turns_left, 'turn')} left", style="bold")
    for number, board in enumerate(advice.per_board, start=1):
        words = counted(len(board.likely), "listed word" if board.unlisted else "word")
        shown = board.likely[:WORDS_SHOWN_OF_EACH] if advice.rows else ()
        named = ", ".join(_with_chances(shown, board.likely[0].chance == board.likely[-1].chance))
        more = ", ..." * (len(board.likely) > len(shown) > 0)
        left = f"{words}{': ' * bool(shown)}{named}{more}"
        stdout.print(f"Board {number}: {'solved' if board.won else left}")
    if advice.suggestions:
        width = max(len(advice.suggestions[0].word), len("guess"))
        stdout.print(f"\n{'guess':{width}}       score  why", style="dim")
        for guess in advice.suggestions:
            line = f"{capitals(guess.word):{width}}  {round(guess.score, 3):>10,}  {guess.reason}"
            stdout.print(line, style="bold" * (guess is advice.suggestions[0]))
        stdout.print()
    print_conditions(advice.conditions)


def print_boards_likely(advice: BoardsAdvice, console: Console) -> None:
    for number, board in enumerate(advice.per_board, start=1):
        words = _with_chances(board.likely, board.likely[0].chance == board.likely[-1].chance)
        console.print(f"Board {number}: {'solved' if board.won else ', '.join(words)}")


def print_likely(advice: Advice, console: Console, limit: int | None = None) -> None:
    shown, rest = advice.likely[:limit], advice.likely[len(advice.likely[:limit]) :]
    entries = _with_chances(shown, are_equal=advice.likely[0].chance == advice.likely[-1].chance)
    width = max(map(len, entries)) + 2
    in_line = max(LINE_WIDTH // width, 1)
    for start in range(0, len(entries), in_line):
        line = "".join(entry.ljust(width) for entry in entries[start : start + in_line])
        console.print("  " + line.rstrip())
    if rest:
        console.print(f"  and {len(rest):,} more, {percent(sum(c for _, c in rest))} together")
    if advice.unlisted and advice.board:
        named = advice.unlisted[: limit and UNLISTED_SHOWN]
        more = len(advice.unlisted) - len(named)
        others = capitals(" ".join(named)) + f" and {more:,} more" * (more > 0)
        console.print(printable(f"Legal words that fit but are not in {advice.answers}: {others}"))


def _with_chances(words: Sequence[Likely], are_equal: bool) -> list[str]:
    return [capitals(word) + f" {percent(chance)}" * (not are_equal) for word, chance in words]


def _print_suggestions(advice: Advice) -> None:
    first = advice.suggestions[0]
    width, scored = max(len(first.word), len("guess")), first.score is not None
    heading = f"{'guess':{width}}  expected       wins{'      score' * scored}  why"
    stdout.print("\n" + heading, style="dim")
    for guess in advice.suggestions:
        expected = f"{'' if guess.exact else '~'}{guess.expected_guesses:.3f}"
        score = "" if guess.score is None else f" {round(guess.score, 3):>10,}"
        wins = wording.win_chance(guess, advice)
        figures = f"{capitals(guess.word):{width}}  {expected:>8}  {wins:>9}{score}"
        stdout.print(printable(f"{figures}  {guess.reason}"), style="bold" * (guess is first))
    stdout.print("\n" + "\n".join(map(printable, wording.advice_notes(advice))), style="dim")


def print_review(review: Review) -> None:
    width, row = (
        max(len(review.answer), len("better")),
        tile_row(review.answer, review.turns[0].tiles),
    )
    heading = f"{'':{len(row)}}{'words that fit':>17}  {'better':{width}}   skill    luck  luckier"
    stdout.print(heading, style="dim")
    for turn in review.turns:
        mark = "" if turn.exact else "~"
        skill, luck = f"{mark}{turn.skill:.2f}", f"{mark}{turn.luck:+z.2f}"
        luckier = percent(turn.luckier_than, 0) if turn.fit_before > 1 else ""
        figures = (
            f"{turn.fit_before:>8,} -> {turn.fit_after:<5,}  "
            f"{capitals(turn.better or '-'):{width}}  {skill:>6}  {luck:>6}  {luckier:>7}"
        )
        stdout.print(Text.assemble(tile_row(turn.guess, turn.tiles), figures.rstrip()))
    stdout.print()
    for number, turn in enumerate(review.turns, start=1):
        stdout.print(printable(f"{number}. {turn.verdict}"))
        if turn.guess != review.answer and turn.fit_after <= MOST_FIT_FOR_NAMING:
            stdout.print(f"   Left: {_words_left(turn)}")
    stdout.print(f"\n{wording.outcome(review)}", style="bold")
    stdout.print(wording.skill_and_luck(review))
    stdout.print("\n".join(map(printable, wording.review_notes(review))), style="dim")


def _words_left(turn: ReviewedTurn) -> str:
    are_equal = turn.likeliest[0].chance == turn.likeliest[-1].chance
    more = turn.fit_after - len(turn.likeliest)
    # Fewer are kept than there is room for only if a fixed list rules out the others.
    rest = "not listed" if len(turn.likeliest) < LIKELIEST_KEPT else "more"
    return ", ".join(_with_chances(turn.likeliest, are_equal)) + f" and {more} {rest}" * (more > 0)
