"""Evolve neural networks that play Wordle.

What `__all__` names here, and in `environment`, `genome`, `rules`, `solvers`, `stages` and
`training`, is public. This package's list is in `_public.py`.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

# The names load on first use. A command imports this package too, and needs only a part of it.
if TYPE_CHECKING:
    from neurowordle._public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name.isidentifier() and not name.startswith("__") and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        public = import_module(f"{__name__}._public")
        if name != "__all__" and name not in public.__all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals().setdefault(name, getattr(public, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__getattr__("__all__")})
