"""Sending a user's own code to workers, whose machines don't have its file."""

import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from types import ModuleType
from typing import Any

from ray import cloudpickle

from neurowordle.runs.config import Given, Kind, with_code_loaded


@contextmanager
def carrying_own_code(kind: Kind, given: Mapping[str, Any]) -> Iterator[Given]:
    """Settings that hold the code itself. Within the block, Ray packs its whole module."""
    carried, loaded = with_code_loaded(kind, given)
    modules = {sys.modules.get(code.name.partition(":")[0]) for code in loaded}
    with ExitStack() as stack:
        for module in filter(_is_users_own, modules):
            cloudpickle.register_pickle_by_value(module)  # type: ignore[no-untyped-call]
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield carried


def _is_users_own(module: ModuleType | None) -> bool:
    """As against an installed one, which every machine is expected to have."""
    if module is None or module.__name__.startswith("neurowordle."):
        return False
    installed = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))
    return not (getattr(module, "__file__", None) or installed[0]).startswith(installed)
