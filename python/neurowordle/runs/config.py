"""Settings from a TOML file, and settings that override others."""

import tomllib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from neurowordle.game.spec import Mask, raised_mask
from neurowordle.runs.declaration import declarations
from neurowordle.runs.settings import RunSettings, checked_setting
from neurowordle.runs.values import Code, Several, Values
from neurowordle.system.errors import InputError
from neurowordle.system.user_code import OwnCode

Kind = type[RunSettings[Any]]
Given = dict[str, Any]
"""Settings by name, as a user gave them."""


@contextmanager
def toml_table(path: Path) -> Iterator[dict[str, Any]]:
    """A fault that the block finds in the table is reported with the file's name."""
    try:
        yield tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text, as TOML must be") from None
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None


def settings_in(
    table: Mapping[str, Any], kind: Kind, folder: Path, others: Collection[str] = ()
) -> Given:
    """A key may be spelt as its flag is, and paths start at `folder`. `others` are passed on."""
    declared = declarations(kind)
    by_flag = {declared[name].flag_for(name)[2:]: name for name in declared}
    given = {by_flag.get(key, key.replace("-", "_")): value for key, value in table.items()}
    if len(given) < len(table):
        raise InputError("a setting is given twice, in two spellings")
    require_known(given, kind, others)
    return {
        name: declared[name].values.from_file(value, folder) if name in declared else value
        for name, value in given.items()
    }


def require_known(names: Iterable[str], kind: Kind, others: Collection[str] = ()) -> None:
    known = (*declarations(kind), *others)
    for name in names:
        if name not in known:
            likes = get_close_matches(str(name), known, 1)
            hints = "".join(f"; did you mean {like}?" for like in likes)
            method = f" of {kind.algorithm}" if kind.algorithm != "ga" else ""
            raise InputError(f"{name!r} is not a setting{method}{hints}")


def overridden(kind: Kind, base: Mapping[str, Any], overrides: Mapping[str, Any]) -> Given:
    """An override also displaces its rivals, as `generations` does `seconds`."""
    groups = {name: declared.rivals for name, declared in declarations(kind).items()}
    taken = {groups.get(name) for name in overrides} - {None}
    kept = {name: value for name, value in base.items() if groups.get(name) not in taken}
    return kept | dict(overrides)


def with_hard_as_mask(given: Mapping[str, Any], otherwise: Mask = "repeat") -> Given:
    """`hard` is no setting of its own: it raises the mask, which is `otherwise` unless given."""
    settings = dict(given)
    hard = settings.pop("hard", False)
    if type(hard) is not bool:
        raise InputError(f"hard must be true or false, not {hard!r}")
    if hard:
        settings["mask"] = raised_mask(settings.get("mask", otherwise), hard)
    return settings


def checked_each(kind: Kind, given: Mapping[str, Any]) -> Given:
    """Each setting by itself. `hard` is kept, since the mask that it raises may come later."""
    require_known(given, kind, ["hard"])
    with_hard_as_mask(given)
    return {
        name: value if name == "hard" else checked_setting(kind, name, value)
        for name, value in given.items()
    }


def without_strays(kind: Kind, given: Mapping[str, Any], shared: Collection[str]) -> Given:
    """A `shared` setting, such as `elites`, reaches only the algorithms that have it."""
    chosen = kind(**{name: given[name] for name in given if name == "algorithm"})
    if "selection" in given and not chosen._wrong_choice("selection"):
        chosen = kind(**{name: given[name] for name in given if name in ("algorithm", "selection")})
    strays = {name for name in shared if name in declarations(kind) and chosen._wrong_choice(name)}
    return {name: value for name, value in given.items() if name not in strays}


def require_used(kind: Kind, shared: Collection[str], each: list[Given], what: str) -> None:
    """Refuses a shared setting that `without_strays` has taken from all of `each`."""
    for name, declared in declarations(kind).items():
        is_stray = name in shared and declared.only_for and not declared.rivals
        if is_stray and not any(name in given for given in each):
            raise InputError(f"{name} is a setting of none of the {what}")


def with_code_loaded(kind: Kind, given: Mapping[str, Any]) -> tuple[Given, list[OwnCode]]:
    """The settings with a user's code imported, and that code."""
    loaded: list[OwnCode] = []

    def load(name: str, values: Values, value: Any) -> Any:
        if isinstance(values, Several) and value is not None:
            return tuple(load(name, values.item, item) for item in value)
        if not isinstance(values, Code) or value in (None, *values.names):
            return value
        loaded.append(OwnCode(value, name))
        return loaded[-1]

    declared = declarations(kind)
    changes = {n: load(n, declared[n].values, given[n]) for n in given if n in declared}
    return {**given, **changes}, loaded
