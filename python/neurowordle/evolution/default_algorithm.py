"""Which algorithm `evolve` uses when none is named."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from neurowordle.evolution.settings import MOVE_ES, Settings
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
    of_move_es = {name for name, d in declarations(Settings).items() if d.only_for == MOVE_ES}
    is_free = chosen <= NEUTRAL and ray is None and _may_follow(given.get("start_from"))
    return {**given, "algorithm": "move-es"} if is_free or chosen & of_move_es else dict(given)


def _may_follow(source: object) -> bool:
    if source in BUNDLED_MODELS or not isinstance(source, str | Path) or not Path(source).is_dir():
        return True
    folder = RunFolder(source).latest_stage()
    return folder.settings.exists() and folder.stored_settings().get("algorithm") == "move-es"
