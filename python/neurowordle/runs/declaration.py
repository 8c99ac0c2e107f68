"""How a setting is declared, once.

Its flag, its key in a config file, its checks and its row in the manual all follow from that.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, NamedTuple

from neurowordle.runs.values import Values

SMALL_GAME = 500  # answers


class Job(NamedTuple):
    """All that a default may follow. The clock, the threads and free memory are not in it."""

    algorithm: str
    device_kind: str
    answer_count: int


@dataclass(frozen=True)
class ByJob:
    """A default that depends on the job. The first of these that fits the job and is set wins."""

    otherwise: Any
    moves_gpu: Any = None
    moves: Any = None
    es_gpu: Any = None
    gpu: Any = None
    es: Any = None
    small_game: Any = None

    def for_job(self, job: Job) -> Any:
        on_gpu, is_es = job.device_kind == "cuda", job.algorithm == "es"
        is_moves = job.algorithm == "move-es"
        cases = [
            (is_moves and on_gpu, self.moves_gpu),
            (is_moves, self.moves),
            (is_es and on_gpu, self.es_gpu),
            (on_gpu, self.gpu),
            (is_es, self.es),
            (job.answer_count <= SMALL_GAME, self.small_game),
        ]
        return next((value for fits, value in cases if fits and value is not None), self.otherwise)

    def __str__(self) -> str:
        cases = {
            f"with at most {SMALL_GAME} answers": self.small_game,
            "for ES": self.es,
            "on a GPU": self.gpu,
            "for ES on a GPU": self.es_gpu,
            "for move ES": self.moves,
            "for move ES on a GPU": self.moves_gpu,
        }
        others = [f"{shown(value)} {case}" for case, value in cases.items() if value is not None]
        return "; ".join([shown(self.otherwise), *others])


class Need(NamedTuple):
    """What the other settings must provide, in words and as a test of them."""

    what: str
    is_met: Callable[[Any], object]


@dataclass(frozen=True)
class Declaration:
    default: Any
    values: Values
    help: str
    only_for: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Other settings, with the choices that this one belongs to. With any other, it is refused."""
    refused_without: Need | None = None
    """Without this, it is refused."""
    idle_without: Need | None = None
    """Without this it has no effect, and a new run warns of that."""
    rivals: str | None = None
    """The name of a group of settings of which only one may be given."""
    flag: str | None = None
    """If the flag is not spelt like the setting."""
    changes_no_result: bool = False
    """So a run may resume with another value."""
    formerly: Any = None
    """The value that runs had in effect before the setting existed, if not the default."""

    def flag_for(self, name: str) -> str:
        return f"--{self.flag or name.replace('_', '-')}"

    @property
    def scope(self) -> str:
        """`only_for` in words."""
        algorithms = ", ".join(self.only_for.get("algorithm", ()))
        selections = " or ".join(self.only_for.get("selection", ()))
        return algorithms.replace("ga", f"ga with {selections} selection" if selections else "ga")

    @property
    def shown_default(self) -> str:
        return shown(self.default)


def setting(default: Any, values: Values, help: str, **rules: Any) -> Any:
    """A field of a settings class. `rules` are the optional fields of `Declaration`."""
    declaration = Declaration(default, values, help, **rules)
    gap = isinstance(default, ByJob)
    return field(default=None if gap else default, metadata={"declaration": declaration})


@cache
def declarations(kind: Any) -> dict[str, Declaration]:
    """Of a settings class, by name and in order."""
    return {field.name: field.metadata["declaration"] for field in fields(kind)}


def shown(value: Any) -> str:
    """As a flag would spell it. Nothing, for a setting that is off."""
    if isinstance(value, tuple):
        return ",".join(map(shown, value))
    if value is None or value is False:
        return ""
    return f"{value:g}" if isinstance(value, float) else str(value)
