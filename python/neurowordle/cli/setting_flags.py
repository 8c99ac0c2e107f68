"""A flag for every setting, made from its declaration."""

import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

from typer import Option

from neurowordle.runs.config import Given, Kind
from neurowordle.runs.declaration import Declaration, declarations
from neurowordle.runs.values import Switch

Command = TypeVar("Command", bound=Callable[..., None])


def with_setting_flags(
    *kinds: Kind, leave_out: tuple[str, ...] = ()
) -> Callable[[Command], Command]:
    """Turns a command's `**flags` into a flag for each setting of these kinds."""

    def decorate(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        names = dict.fromkeys(name for kind in kinds for name in declarations(kind))
        flags = [_parameter(name, kinds) for name in names if name not in leave_out]
        command.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
        return command

    return decorate


def given_by_flags(kind: Kind, flags: Mapping[str, Any]) -> Given:
    """The flags that were given. Those that are settings of this kind are read from their text."""
    declared = declarations(kind)
    return {
        name: declared[name].values.from_flag(value) if name in declared else value
        for name, value in flags.items()
        if value is not None and value is not False
    }


def _parameter(name: str, kinds: tuple[Kind, ...]) -> inspect.Parameter:
    each = {
        kind.algorithm: declarations(kind)[name] for kind in kinds if name in declarations(kind)
    }
    helps = {method: _help(declared) for method, declared in each.items()}
    if len(each) == len(kinds) and len(set(helps.values())) == 1:
        text = next(iter(helps.values()))
    else:
        text = " ".join(f"For {method}: {text}" for method, text in helps.items())
    declared = next(iter(each.values()))
    is_switch = isinstance(declared.values, Switch)
    metavar = None if is_switch else declared.values.metavar
    option = Option(declared.flag_for(name), metavar=metavar, help=text)
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if is_switch else None,
        annotation=Annotated[bool if is_switch else str | None, option],
    )


def _help(declared: Declaration) -> str:
    scope = f"With {declared.scope}: " if declared.scope else ""
    default = f" [default: {declared.shown_default}]" if declared.shown_default else ""
    return scope + declared.help + default
