"""A recipe: the settings of several stages, each of which goes on from the one before."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from neurowordle.game.words import DATA
from neurowordle.runs.config import (
    Given,
    Kind,
    checked_each,
    overridden,
    require_used,
    settings_in,
    toml_table,
    with_hard_as_mask,
    without_strays,
)
from neurowordle.runs.settings import BUDGETS, BUNDLED_RECIPES, DEFAULT_SECONDS
from neurowordle.system.errors import InputError

MOST_STAGES = 1000
OF_THE_FIRST_STAGE = ("start_from", "tail", "unrelated")
SEED_STRIDE = 2**32  # between stages, so that no stage repeats the noise of another seed's


def planned_stages(kind: Kind, given: Mapping[str, Any]) -> list[Given]:
    """The settings of each stage of `given["recipe"]`. The other given settings override them."""
    overrides = checked_each(kind, given)
    source = overrides.pop("recipe")
    path = DATA / "recipes" / f"{source}.toml" if source in BUNDLED_RECIPES else Path(source)
    if not path.is_file():
        raise InputError(
            f"the recipe {source} is not a file, or one of {', '.join(BUNDLED_RECIPES)}"
        )
    with toml_table(path) as table:
        tables = table.pop("stage", None)
        if not isinstance(tables, list) or not all(isinstance(stage, dict) for stage in tables):
            raise InputError("a recipe needs a table [[stage]] for each stage")
        if not 1 <= len(tables) <= MOST_STAGES:
            raise InputError(f"a recipe has 1 to {MOST_STAGES:,} stages, not {len(tables):,}")
        common, *own = (_settings_in(each, kind, path.parent) for each in (table, *tables))
        budgets = _budgets(own, overridden(kind, common, overrides))
        stages = []
        for index, settings in enumerate(own):
            try:
                stage = _stage(kind, index, common, settings, overrides)
                stages.append(overridden(kind, stage, budgets[index]))
                earlier: Given = {"start_from": "the stage before"} if index else {}
                kind(**with_hard_as_mask(stages[-1]), **earlier)
            except InputError as error:
                raise InputError(f"stage {index + 1}: {error}") from None
        require_used(kind, common, stages, "stages")
    return stages


def shares_of(stages: list[Given]) -> list[float]:
    """Each stage's share of the whole: by its budget if all have the same kind, or else equal."""
    for unit in BUDGETS:
        if all(stage.get(unit) for stage in stages):
            return [stage[unit] / sum(stage[unit] for stage in stages) for stage in stages]
    return [1 / len(stages)] * len(stages)


def _settings_in(table: Mapping[str, Any], kind: Kind, folder: Path) -> Given:
    given = checked_each(kind, settings_in(table, kind, folder, others=["hard"]))
    if "recipe" in given:
        raise InputError("a recipe can't name another recipe")
    return given


def _stage(kind: Kind, index: int, common: Given, own: Given, overrides: Given) -> Given:
    if index and (wrong := own.keys() & OF_THE_FIRST_STAGE):
        raise InputError(f"it goes on from the stage before, so it can't have a {wrong.pop()}")
    stage = overridden(kind, overridden(kind, common, own), overrides)
    stage = without_strays(kind, stage, {*common, *overrides} - {*own})
    if "seed" in overrides or "seed" not in own:
        stage["seed"] = (stage.get("seed", 0) + index * SEED_STRIDE) % 2**64
    return {name: stage[name] for name in stage if not (index and name in OF_THE_FIRST_STAGE)}


def _budgets(stages: list[Given], whole: Given) -> list[Given]:
    """A budget for the whole run is split among the stages, in proportion to their own."""
    own = [{unit: stage[unit] for unit in BUDGETS if unit in stage} for stage in stages]
    total = {unit: whole[unit] for unit in BUDGETS if whole.get(unit)}
    if not total and all(own):
        return own
    if any(own) and not all(own):
        raise InputError("give every stage a budget, or none")
    if len({unit for budget in own for unit in budget}) > 1:
        raise InputError("its stages have different kinds of budget, so a total can't be split")
    return [
        {
            unit: max(share * amount, 0.001) if unit == "seconds" else max(round(share * amount), 1)
            for unit, amount in (total or {"seconds": DEFAULT_SECONDS}).items()
        }
        for share in shares_of(own)
    ]
