"""What a network has learned and what it hasn't, in sentences for a newcomer."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from neurowordle.network.population import Population
from neurowordle.players.evaluation import Evaluation
from neurowordle.reporting.run import Run, Score
from neurowordle.reporting.subjects import Performance
from neurowordle.reporting.tree import Node
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.formatting import percent

MOSTLY = 0.9  # a skill counts as learned if it works this often
SOME_CLUES = 0.25  # of its later guesses could be the answer, and three times as many as by chance
NEAR_OPTIMUM = 1.05  # times the optimum's guesses
MOST_TRIALS = 500  # games from random openers


class Habit(NamedTuple):
    title: str
    evidence: str
    is_learned: bool
    pass_mark: str = percent(MOSTLY, 0)


def habits(
    performance: Performance,
    tree: Node,
    optimum: Evaluation | None,
    run: Run | None,
    device: Device | DeviceChoice,
) -> Iterator[Habit]:
    result = performance.evaluation
    run = run if performance.has_own_rules else None
    own = Score(result.wins, result.games, None)
    answers = "the answers that it trained on" if performance.is_training_score else "the answers"
    yield _by_wins("Winning its games", own, f"Of {answers}")
    later = [node for node in tree.walk() if node.board and node.guess]
    # What a mask enforces is no skill of the network's.
    if performance.game.mask == "repeat":
        yield from _following_clues(later, result.games)
    if performance.game.mask != "consistent":
        yield from _finishing(later)
    if optimum:
        yield Habit(
            "Wasting no guesses",
            f"It takes {result.mean_guesses:.2f} guesses a game, where a search that knows the "
            f"answer list takes {optimum.mean_guesses:.2f}.",
            result.total_guesses <= NEAR_OPTIMUM * optimum.total_guesses,
            f"{NEAR_OPTIMUM * optimum.mean_guesses:.2f} or fewer",
        )
    if run and (held_out := run.score("held_out_")):
        yield _by_wins(
            "Finding words that it never trained on", held_out, "Of the held-out answers"
        )
    if forced := (run and run.score("forced_")) or _from_random_openers(performance, device):
        yield _by_wins("Taking over a game", forced, "When its first guess is drawn at random")


def _by_wins(title: str, score: Score, start: str) -> Habit:
    evidence = f"{start}, it wins {score.wins:,.0f} of {score.games:,.0f} ({percent(score.share)})."
    return Habit(title, evidence, score.share >= MOSTLY)


def _following_clues(later: list[Node], games: int) -> Iterator[Habit]:
    if guesses := sum(len(node.answers) for node in later):
        fitting = sum(len(node.answers) for node in later if node.guess in node.answers) / guesses
        by_chance = sum(len(node.answers) ** 2 for node in later) / games / guesses
        needed = min(max(SOME_CLUES, 3 * by_chance), MOSTLY)
        yield Habit(
            "Using the colours",
            f"After the opener, {percent(fitting, 0)} of its guesses are answers that fit every "
            f"clue. Picking answers blindly would make that {percent(by_chance, 0)}.",
            fitting >= needed,
            percent(needed, 0),
        )


def _finishing(later: list[Node]) -> Iterator[Habit]:
    if certain := [node for node in later if len(node.answers) == 1]:
        found = sum(node.guess in node.answers for node in certain)
        yield Habit(
            "Finishing",
            f"When only one answer still fits, it plays that word {found:,} times in "
            f"{len(certain):,} ({percent(found / len(certain))}).",
            found >= MOSTLY * len(certain),
        )


def _from_random_openers(performance: Performance, device: Device | DeviceChoice) -> Score | None:
    """One game for each of a sample of the answers. Each opens with another of them."""
    model, game = performance.model, performance.game
    words = random.Random(0).sample(game.answers, min(len(game.answers), MOST_TRIALS))
    if not model or len(words) < 2:
        return None
    population = Population(1, words, model.actions, shared_tail=model.tail, device=device)
    population.write([0], [model.network])
    starts = [[word] for word in (*words[1:], words[0])]
    return Score(int(population.evaluate(mask=game.mask, starts=starts).wins[0]), len(words), None)
