"""Gathers what the templates show, and fills them in."""

from dataclasses import dataclass
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from neurowordle._native import feedback, parse_word
from neurowordle.players.evaluation import Evaluation
from neurowordle.reporting.charts import run_charts
from neurowordle.reporting.findings import findings
from neurowordle.reporting.introspection import EmbeddingMap, Thought, embedding_map, thoughts
from neurowordle.reporting.optimum import GameKind, optimum
from neurowordle.reporting.subjects import Subject, Trial
from neurowordle.reporting.svg import SERIES, dashes_of
from neurowordle.reporting.tree import SLIPS, Node, decision_tree, slip_rates
from neurowordle.system.errors import InputError

MOST_DETAILED = 3  # players; each adds about a megabyte
MOST_GAMES = 12
SECONDS_FOR_OPTIMA = 3.0


@dataclass(frozen=True)
class Inside:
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
    inside: Inside | None


def render(subjects: list[Subject], trial: Trial, game: str | None) -> str:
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
    environment.filters["percent"] = _percent
    environment.globals |= {"feedback": feedback, "dashes_of": dashes_of, "colours": len(SERIES)}
    return environment.get_template("page.html").render(
        subjects=subjects,
        portraits=_portraits(subjects, trial, game),
        charts=run_charts(runs),
        findings={place: findings(subjects[place]) for place in runs},
        settings=_settings_by_name(subjects),
        slip_names=SLIPS,
        version=version("neurowordle"),
    )


def _percent(share: float) -> str:
    """Short of the whole, it is never rounded up to 100%."""
    return f"{share if share >= 1 else min(share, 0.999):.1%}"


def _portraits(subjects: list[Subject], trial: Trial, game: str | None) -> dict[int, Portrait]:
    """Of the strongest few, by their places in the report."""
    played = {at: subject.evaluation for at, subject in enumerate(subjects) if subject.evaluation}
    kinds = {
        at: GameKind(tuple(played[at].strategy), subjects[at].guesses, played[at].conditions.hard)
        for at in sorted(sorted(played, key=lambda at: played[at].mean_guesses)[:MOST_DETAILED])
    }
    if game and not any(subjects[at].model for at in kinds):
        raise InputError(
            f"a game is shown for networks, and none is among the {MOST_DETAILED} strongest players"
        )
    if game and any(subjects[at].model and game not in kinds[at].answers for at in kinds):
        raise InputError(f"{game!r} is not among the answers; --answers sets the list")
    distinct = set(kinds.values())
    optima = {
        kind: optimum(kind, SECONDS_FOR_OPTIMA / len(distinct), trial.device) for kind in distinct
    }
    return {at: _portrait(subjects[at], optima[kind], game) for at, kind in kinds.items()}


def _portrait(subject: Subject, best: Evaluation | None, game: str | None) -> Portrait:
    evaluation, model = subject.evaluation, subject.model
    assert evaluation
    games, tree = evaluation.strategy, decision_tree(evaluation.strategy)
    longest = sorted(games, key=lambda answer: (answer in games[answer], -len(games[answer])))
    inside = None
    if model:
        shown = [game] if game else [longest[len(longest) // 2], longest[0]]
        inside = Inside(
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
