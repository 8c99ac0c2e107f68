"""Gathers what the templates show, and fills them in."""

from dataclasses import dataclass
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from neurowordle._native import feedback, parse_word
from neurowordle.game.conditions import Conditions
from neurowordle.game.spec import GameSpec
from neurowordle.players.evaluation import Evaluation
from neurowordle.reporting.charts import run_charts
from neurowordle.reporting.findings import findings
from neurowordle.reporting.introspection import EmbeddingMap, Thought, embedding_map, thoughts
from neurowordle.reporting.subjects import Subject
from neurowordle.reporting.svg import SERIES, dashes_of
from neurowordle.reporting.tree import SLIPS, Node, decision_tree, slip_rates
from neurowordle.solvers import optimal
from neurowordle.solvers.puzzle import Puzzle, puzzle_of
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError
from neurowordle.system.formatting import percent

MOST_DETAILED = 3  # players; each adds about a megabyte
MOST_GAMES = 12
SECONDS_FOR_OPTIMA = 3.0


@dataclass(frozen=True)
class NetworkDetails:
    """What the page shows of a network, beyond its games."""

    games: dict[str, list[Thought]]
    embedding: EmbeddingMap
    slips: dict[int, dict[str, float]]
    slips_of_optimum: dict[str, float] | None


@dataclass(frozen=True)
class Portrait:
    """All that the page says of one player."""

    subject: Subject
    optimum: Evaluation | None
    worst: list[str]
    tree: Node
    inside: NetworkDetails | None


def render(subjects: list[Subject], device: Device | DeviceChoice, game: str | None) -> str:
    game = None if game is None else parse_word(game)
    runs = {place: subject.run for place, subject in enumerate(subjects) if subject.run}
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["thousands"] = "{:,.0f}".format
    environment.filters["percent"] = percent
    environment.globals |= {"feedback": feedback, "dashes_of": dashes_of, "colours": len(SERIES)}
    return environment.get_template("page.html").render(
        subjects=subjects,
        portraits=_portraits(subjects, device, game),
        charts=run_charts(runs),
        findings={place: findings(subjects[place]) for place in runs},
        settings=_settings_by_name(subjects),
        slip_names=SLIPS,
        version=version("neurowordle"),
    )


def _portraits(
    subjects: list[Subject], device: Device | DeviceChoice, game: str | None
) -> dict[int, Portrait]:
    """The strongest few players, keyed by their places in the report."""
    means = {at: s.evaluation.mean_guesses for at, s in enumerate(subjects) if s.evaluation}
    strongest = sorted(sorted(means, key=means.__getitem__)[:MOST_DETAILED])
    specs = {at: _as_solvers_play(subjects[at]) for at in strongest}
    if game and not any(subjects[at].model for at in specs):
        raise InputError(
            f"a game is shown for networks, and none is among the {MOST_DETAILED} strongest players"
        )
    if game and any(subjects[at].model and game not in specs[at].answers for at in specs):
        raise InputError(f"{game!r} is not among the answers; --answers sets the list")
    distinct = set(specs.values())
    seconds = SECONDS_FOR_OPTIMA / max(len(distinct), 1)
    optima = {spec: _optimum(puzzle_of(spec, device), seconds) for spec in distinct}
    return {at: _portrait(subjects[at], optima[spec], game) for at, spec in specs.items()}


def _as_solvers_play(subject: Subject) -> GameSpec:
    """The subject's game. Solvers have no `consistent` mask, so hard mode stands in for it."""
    assert subject.game
    return subject.game.with_mask("hard" if subject.game.hard else "repeat")


def _optimum(puzzle: Puzzle, seconds: float) -> Evaluation | None:
    """The best strategy that a short search finds, or None if it finds none that always wins."""
    solution = optimal(puzzle, seconds=seconds)
    conditions = Conditions("optimal", puzzle.hard)
    return Evaluation(solution.games, conditions, solution) if solution.games else None


def _portrait(subject: Subject, best: Evaluation | None, game: str | None) -> Portrait:
    evaluation, model = subject.evaluation, subject.model
    assert evaluation
    games, tree = evaluation.strategy, decision_tree(evaluation.strategy)
    longest = sorted(games, key=lambda answer: (answer in games[answer], -len(games[answer])))
    inside = None
    if model:
        shown = [game] if game else [longest[len(longest) // 2], longest[0]]
        inside = NetworkDetails(
            {answer: list(thoughts(model, evaluation, answer)) for answer in shown},
            embedding_map(model, evaluation),
            slip_rates(tree),
            slip_rates(decision_tree(best.strategy)).get(0) if best else None,
        )
    return Portrait(subject, best, longest[:MOST_GAMES], tree, inside)


def _settings_by_name(subjects: list[Subject]) -> dict[str, list[str]]:
    """A value for each run. Settings in which the runs differ come first."""
    stored = [subject.run.settings for subject in subjects if subject.run]
    table = {
        name: ["" if settings.get(name) is None else str(settings[name]) for settings in stored]
        for settings in stored
        for name, value in settings.items()
        if value is not None and name not in ("format", "version")
    }
    return dict(sorted(table.items(), key=lambda item: len(set(item[1])) == 1))
