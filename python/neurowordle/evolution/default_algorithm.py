"""Which algorithm `evolve` uses when none is named."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from neurowordle.evolution.settings import asks_for_move_es, has_all
from neurowordle.network.model import BUNDLED_MODELS
from neurowordle.runs.config import Given
from neurowordle.runs.declaration import declarations
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.settings import RunSettings

# Settings that mean the same to every algorithm, but for the budgets that count its own work.
NEUTRAL = {*declarations(RunSettings), "hard", "hard_answer_boost", "forced_openers", "forced_rows"}
NEUTRAL -= {"generations", "games"}


def with_default_algorithm(given: Mapping[str, Any], ray: str | None) -> Given:
    """Move ES learns fastest, so it is the default unless something given is meant for the GA.

    That is a count of generations or games, a number such as a population or a sigma, Ray, or a
    run of another algorithm to go on from. A recipe's stages name their own.
    """
    chosen = {name for name, value in given.items() if value is not None}
    if chosen & {"algorithm", "recipe"}:
        return dict(given)
    earlier = _algorithm_of_run(given.get("start_from"))
    is_free = chosen <= NEUTRAL and earlier is None
    goes_on = earlier == "move-es" and has_all("move-es", chosen)
    if asks_for_move_es(chosen) or (ray is None and (is_free or goes_on)):
        return {**given, "algorithm": "move-es"}
    return dict(given)


def _algorithm_of_run(source: object) -> object:
    """None unless the source is a run's folder."""
    if source in BUNDLED_MODELS or not isinstance(source, str | Path) or not Path(source).is_dir():
        return None
    folder = RunFolder(source).latest_stage()
    return folder.stored_settings().get("algorithm", "ga") if folder.settings.exists() else "ga"
