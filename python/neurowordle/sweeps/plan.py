"""From a sweep's file to the settings of each of its runs."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from neurowordle.evolution.settings import Settings
from neurowordle.runs.config import (
    Given,
    Kind,
    checked_each,
    overridden,
    settings_in,
    toml_table,
    with_hard_as_mask,
    without_strays,
)
from neurowordle.runs.declaration import declarations, shown
from neurowordle.runs.methods import method_for
from neurowordle.runs.recipes import planned_stages
from neurowordle.runs.settings import BUDGETS, DEFAULT_SECONDS, SEED, as_plain
from neurowordle.system.errors import InputError
from neurowordle.training.settings import Imitation, Reinforcement

DEFAULT_SEEDS = (0, 1, 2)
MOST_RUNS = 10_000
LONGEST_FOLDER_NAME = 80
# What makes the runs comparable, so that it can't differ between them.
COMMON_ONLY = (*BUDGETS, "seed", "task_seed")


class Case(NamedTuple):
    """One choice of settings, which is run once for each seed."""

    name: str
    folder: str
    varied: Given
    """What sets it apart from the others."""
    settings: Given

    @property
    def kind(self) -> Kind:
        return method_for(self.settings.get("algorithm")).settings

    def folder_of(self, seed: int) -> str:
        return f"{self.folder}/seed-{seed}"


@dataclass(frozen=True)
class Plan:
    cases: list[Case]
    seeds: list[int]

    @classmethod
    def read(cls, path: Path, overrides: Mapping[str, Any]) -> "Plan":
        """Every case is checked, so that a slip in the last is found before the first has run."""
        with toml_table(path) as table:
            seeds = _seeds(table.pop("seeds", DEFAULT_SEEDS))
            named, lists = (
                _table(table.pop("case", {}), "case"),
                _table(table.pop("vary", {}), "vary"),
            )
            if "seed" in table:
                raise InputError("a sweep has a list of seeds, as in seeds = [0, 1, 2]")
            for name, values in lists.items():
                if not isinstance(values, list) or not values:
                    raise InputError(f"in [vary], {name} must be a list of values, not {values!r}")
            count = len(seeds) * (len(named) or 1) * math.prod(map(len, lists.values()))
            if count > MOST_RUNS:
                raise InputError(f"it asks for {count:,} runs; the limit is {MOST_RUNS:,}")
            choices = [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]
            parts = [
                (name, _table(own, f"case.{name}"), choice)
                for name, own in (named or {"": {}}).items()
                for choice in choices
            ]
            cases = [
                _case(number, *part, table, overrides, path.parent)
                for number, part in enumerate(parts, start=1)
            ]
            _require_every_setting_used(table, cases)
        return cls(cases, seeds)

    def as_json(self) -> dict[str, Any]:
        cases = [
            {
                "name": case.name,
                "settings": case.varied,
                "folders": [case.folder_of(seed) for seed in self.seeds],
            }
            for case in self.cases
        ]
        plain: dict[str, Any] = as_plain({"seeds": self.seeds, "cases": cases})
        return plain


def _case(
    number: int,
    name: str,
    own: Given,
    choice: Given,
    common: Given,
    overrides: Mapping[str, Any],
    folder: Path,
) -> Case:
    label = " ".join([name] * bool(name) + [f"{key}={_text(choice[key])}" for key in choice])
    try:
        varied = own | choice
        kind = method_for((common | varied).get("algorithm")).settings
        # A setting at the top of the file reaches only the cases that have it.
        others = {key for key in common if _is_of_other_methods(key, kind)}
        top = {key: value for key, value in common.items() if key not in others}
        shared, apart = (settings_in(part, kind, folder, ["hard"]) for part in (top, varied))
        if fixed := [name for name in COMMON_ONLY if name in apart]:
            raise InputError(f"{fixed[0]} is the same for all the cases, so it can't be varied")
        given = checked_each(kind, overridden(kind, overridden(kind, shared, apart), overrides))
        given = _completed(kind, given, shared.keys() - apart.keys())
    except InputError as error:
        raise InputError(f"{label}: {error}" if label else str(error)) from None
    safe = re.sub(r"[^\w=.]+", "-", label, flags=re.ASCII)[:LONGEST_FOLDER_NAME].strip("-")
    return Case(label or "as given", f"{number}-{safe or 'as-given'}", varied, given)


def _completed(kind: Kind, given: Given, shared: set[str]) -> Given:
    """With a budget and a game, and without the shared settings that it has no use for."""
    if not given.keys() & BUDGETS:
        given["seconds"] = DEFAULT_SECONDS
    if not kind(start_from=given.get("start_from"))._earlier_run():  # which has its own game
        given.setdefault("task_seed", 0)
    if "recipe" in given:
        used = {"recipe"}.union(*planned_stages(kind, given))
        return {name: given[name] for name in given if name in used or name not in shared}
    given = without_strays(kind, given, shared)
    kind(**with_hard_as_mask(given))
    return given


def _is_of_other_methods(key: str, kind: Kind) -> bool:
    name, kinds = key.replace("-", "_"), (Settings, Imitation, Reinforcement)
    return name not in declarations(kind) and any(name in declarations(each) for each in kinds)


def _require_every_setting_used(common: Given, cases: list[Case]) -> None:
    used = {name for case in cases for name in case.settings}
    for name in (key.replace("-", "_") for key in common):
        declared = declarations(cases[0].kind).get(name)
        is_overridden = declared and declared.rivals
        if name not in (*used, "from") and not is_overridden:
            raise InputError(f"{name} is a setting of none of the cases")


def _seeds(seeds: Any) -> list[int]:
    if not isinstance(seeds, list | tuple) or not seeds:
        raise InputError(f"seeds must be a list of whole numbers, not {seeds!r}")
    numbers = [SEED.checked("a seed", seed) for seed in seeds]
    if len(set(numbers)) < len(numbers):
        raise InputError("a seed is listed twice")
    return numbers


def _table(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{name} must be a table, [{name}], not {value!r}")
    return value


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return shown(tuple(value) if isinstance(value, list) else value)
