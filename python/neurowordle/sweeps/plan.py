"""From a sweep's file to the settings of each of its runs."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from neurowordle.runs.config import (
    Given,
    Kind,
    overridden,
    settings_in,
    toml_table,
    with_hard_as_mask,
)
from neurowordle.runs.declaration import declarations, shown
from neurowordle.runs.methods import method_for
from neurowordle.runs.recipes import planned_stages
from neurowordle.runs.settings import BUDGETS, DEFAULT_SECONDS, SEED, as_plain, checked_setting
from neurowordle.system.errors import InputError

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
                "given": case.settings,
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
        shared, apart = (settings_in(part, kind, folder, ["hard"]) for part in (common, varied))
        if fixed := [name for name in COMMON_ONLY if name in apart]:
            raise InputError(f"{fixed[0]} is the same for all the cases, so it can't be varied")
        given = overridden(kind, overridden(kind, shared, apart), overrides)
        given = {"task_seed": 0} | with_hard_as_mask(given)
        if not given.keys() & BUDGETS:
            given["seconds"] = DEFAULT_SECONDS
        given = {name: checked_setting(kind, name, value) for name, value in given.items()}
        if "recipe" in given:
            planned_stages(kind, given)
        else:
            given = _without_others_settings(kind, given, shared.keys() - apart.keys())
            kind(**given)
    except InputError as error:
        raise InputError(f"{label}: {error}" if label else str(error)) from None
    safe = re.sub(r"[^\w=.]+", "-", label, flags=re.ASCII)[:LONGEST_FOLDER_NAME].strip("-")
    return Case(label or "as given", f"{number}-{safe or 'as-given'}", varied, given)


def _without_others_settings(kind: Kind, given: Given, shared: set[str]) -> Given:
    """A setting at the top of the file, such as `elites`, reaches only the cases that have it."""
    choices = kind(**{name: given[name] for name in ("algorithm",) if name in given})
    if choices._choice("algorithm") == "ga" and "selection" in given:
        choices = kind(selection=given["selection"])  # type: ignore[call-arg]
    return {
        name: given[name] for name in given if name not in shared or not choices._wrong_choice(name)
    }


def _require_every_setting_used(common: Given, cases: list[Case]) -> None:
    used = {name for case in cases for name in case.settings}
    for name in (key.replace("-", "_") for key in common):
        if (
            name not in used
            and (declared := declarations(cases[0].kind).get(name))
            and declared.only_for
        ):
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
