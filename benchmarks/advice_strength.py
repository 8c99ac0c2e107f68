"""How well a player does who always takes the first suggestion.

    python benchmarks/advice_strength.py [--hard] [--every-word] [--seconds 0.2]

It walks the tree of advice, and so asks once for each board that some game meets.

To estimate the results on answers that no list foresaw, a second walk leaves seeded samples of the
original answers out of the lists that the prior is made from. It keeps the real prior's opener.
"""

import argparse
import random
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean, stdev

from neurowordle import load_answers
from neurowordle.assistant.advice import advise
from neurowordle.assistant.prior import Prior, load_prior
from neurowordle.game.board import Board, buckets_of
from neurowordle.game.prior import today_weights, weights_from_lists

LOST = 7


def games_after(
    guess: str, board: Board, answers: Sequence[str], prior: Prior, seconds: float | None
) -> Iterator[tuple[str, int]]:
    """Each answer with the guesses of its game, if this guess is played on this board."""
    for tiles, bucket in buckets_of(guess, answers).items():
        after = (*board, (guess, tiles))
        if bucket == [guess] or prior.game.is_over(after):
            yield from ((answer, len(after) if answer == guess else LOST) for answer in bucket)
        else:
            first = advise(after, prior, top=1, seconds=seconds).suggestions[0]
            yield from games_after(first.word, after, bucket, prior, seconds)


def print_row(name: str, answers: Sequence[str], lengths: Mapping[str, int]) -> None:
    games = [lengths[answer] for answer in answers]
    likeliest_first = sorted(answers, key=today_weights().__getitem__, reverse=True)
    lost = [answer.upper() for answer in likeliest_first if lengths[answer] == LOST]
    error = stdev(games) / len(games) ** 0.5
    figures = f"{len(games):,} | {len(games) - len(lost):,} | {fmean(games):.4f} | {error:.3f}"
    print(f"| {name} | {figures} | {' '.join(lost[:8])} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hard", action="store_true")
    parser.add_argument("--seconds", type=float, help="The search's work on each board.")
    parser.add_argument("--every-word", action="store_true", help="Play all legal words too.")
    parser.add_argument("--left-out", type=int, default=200, help="Words in each sample, or 0.")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    prior = load_prior(hard=options.hard)
    original, wordlebot = load_answers("original"), load_answers("wordlebot")
    later = sorted(set(wordlebot) - set(original))
    opener = advise((), prior, top=1).suggestions[0].word
    print(
        f"Opener {opener.upper()}, {'hard' if options.hard else 'normal'} mode. A loss counts 7.\n"
    )
    print(
        "| Answers | Games | Won | Mean guesses | Standard error | Likeliest lost |\n"
        + "|---" * 6
        + "|"
    )

    answers = prior.game.answers if options.every_word else (*original, *later)
    lengths = dict(games_after(opener, (), answers, prior, options.seconds))
    print_row("`original`", original, lengths)
    print_row("`wordlebot`", wordlebot, lengths)
    print_row("`wordlebot` but not `original`", later, lengths)
    print_row("Of those, not ending in ED", [w for w in later if w[-2:] != "ed"], lengths)
    if options.every_word:
        print_row("Every legal word", answers, lengths)

    if options.left_out:
        sample = random.Random(options.seed).sample(original, 2 * options.left_out)
        from_one, from_both = sample[: options.left_out], sample[options.left_out :]
        weights = weights_from_lists({*original} - {*sample}, {*wordlebot} - {*from_both})
        blind = replace(
            prior, game=prior.game.with_answers(tuple(weights), tuple(weights.values()))
        )
        unforeseen = dict(games_after(opener, (), sample, blind, options.seconds))
        print_row("Left out of `original`", from_one, unforeseen)
        print_row("Left out of both lists", from_both, unforeseen)

    if options.every_word:
        shares = [prior.weights[answer] for answer in answers]
        mean = fmean([lengths[answer] for answer in answers], shares)
        lost = fmean([lengths[answer] == LOST for answer in answers], shares)
        print(f"\nUnder the prior: {mean:.4f} expected guesses, and {lost:.4%} of games lost.")
    print(f"\n{time.process_time():.0f} s of CPU time.")


if __name__ == "__main__":
    main()
