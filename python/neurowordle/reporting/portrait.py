"""All that a page says of one player."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from neurowordle.game.conditions import conditions_of
from neurowordle.game.spec import GameSpec
from neurowordle.players.evaluation import Evaluation
from neurowordle.reporting.habits import Habit, habits
from neurowordle.reporting.introspection import Thought, thoughts
from neurowordle.reporting.run import Run
from neurowordle.reporting.subjects import Performance
from neurowordle.reporting.tree import Node, SlipCounts, count_slips, decision_tree
from neurowordle.solvers import optimal
from neurowordle.solvers.puzzle import puzzle_of
from neurowordle.system.device import Device, DeviceChoice

MOST_GAMES, MOST_FAVOURITES = 8, 10
SECONDS_FOR_OPTIMA = 3.0


class Favourite(NamedTuple):
    word: str
    games: int
    """In which it is played after the opener."""
    probes: int
    """How many of those times it could not have been the answer."""


@dataclass(frozen=True)
class NetworkDetails:
    habits: list[Habit]
    games: dict[str, list[Thought]]
    favourites: list[Favourite]
    slips: dict[int, SlipCounts]
    slips_of_optimum: SlipCounts | None
    optimum_of_actions: Evaluation | None
    """The best play with only the network's actions, if those are not every legal guess."""


@dataclass(frozen=True)
class Portrait:
    performance: Performance
    was_searched: bool
    optimum: Evaluation | None
    worst: list[str]
    tree: Node
    network: NetworkDetails | None


def portrait_of(
    performance: Performance,
    run: Run | None,
    device: Device | DeviceChoice,
    seconds: float,
    answer: str | None = None,
) -> Portrait:
    """`seconds` is for finding the optimum, and may be 0. `answer` picks the game to explain."""
    game, model, games = performance.game, performance.model, performance.evaluation.strategy
    tree = decision_tree(games, game.turns)
    longest = sorted(games, key=lambda word: (word in games[word], -len(games[word])))
    plain = game.unweighted  # the page counts games, so the optimum must too
    if not model:
        optimum = _optimum(plain, device, seconds)
        return Portrait(performance, bool(seconds), optimum, longest[:MOST_GAMES], tree, None)

    narrow = GameSpec(game.answers, tuple(model.actions), plain.mask)
    is_narrower = len(model.actions) == len(narrow.guesses) < len(game.guesses)
    optimum = _optimum(plain, device, seconds * 2 / 3)
    shown = [answer] if answer else [longest[len(longest) // 2], longest[0]]
    opener = performance.forced_opener
    network = NetworkDetails(
        list(habits(performance, tree, optimum, run, device)),
        {word: list(thoughts(model, game, word, games[word], opener)) for word in shown},
        _favourites(list(tree.walk())),
        count_slips(tree),
        count_slips(decision_tree(optimum.strategy)).get(0) if optimum else None,
        _optimum(narrow, device, seconds / 3) if is_narrower else None,
    )
    return Portrait(performance, bool(seconds), optimum, longest[:MOST_GAMES], tree, network)


@lru_cache(maxsize=8)
def _optimum(game: GameSpec, device: Device | DeviceChoice, seconds: float) -> Evaluation | None:
    """The best strategy that a short search finds, or None if it finds none that always wins."""
    if not seconds:
        return None
    solution = optimal(puzzle_of(game, device), seconds=seconds)
    conditions = conditions_of("optimal", game)
    return Evaluation(solution.games, conditions, solution) if solution.games else None


def _favourites(nodes: Sequence[Node]) -> list[Favourite]:
    games: Counter[str] = Counter()
    probes: Counter[str] = Counter()
    for node in nodes:
        if node.board and node.guess:
            games[node.guess] += len(node.answers)
            probes[node.guess] += len(node.answers) * (node.guess not in node.answers)
    return [Favourite(word, n, probes[word]) for word, n in games.most_common(MOST_FAVOURITES)]
