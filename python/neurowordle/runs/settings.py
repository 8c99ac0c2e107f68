"""The settings that every kind of run has, and what follows from their declarations."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, Never, Self, TypeVar, get_args

from neurowordle.game.spec import MASKS, Mask
from neurowordle.game.words import BUNDLED_LISTS, WordSource, with_options
from neurowordle.network.model import BUNDLED_MODELS
from neurowordle.runs.declaration import ByJob, Job, Need, declarations, setting
from neurowordle.runs.values import Choice, Column, Number, Opening, Source, Switch, WordList
from neurowordle.system.errors import InputError
from neurowordle.system.user_code import reference_of

# A setting of type `int | Gap` may be left as None. `with_defaults` fills all such gaps, and the
# settings that it returns are typed with `Never` for `Gap`, so that their users need no fallback.
if TYPE_CHECKING:
    import typing_extensions

    Gap = typing_extensions.TypeVar("Gap", bound=None, covariant=True, default=None)
else:
    Gap = TypeVar("Gap", covariant=True)

Tail = Literal["positional", "random", "small"]

BUDGETS = ("seconds", "generations", "games")
DEFAULT_SECONDS = 120.0
BUNDLED_RECIPES = ("champion", "generalist", "evolved", "original")
SEED = Number(0, 2**64 - 1)
SHARE = Number(0.0, 1.0)
ACTIONS = WordList(("answers", "guesses"))
ACTIONS_HELP = "The words that the network may play."
CHECK_EVERY_HELP = "Generations between checks on every answer."


@dataclass(frozen=True, kw_only=True)
class RunSettings(ABC, Generic[Gap]):
    """Methods with an underscore are for the package alone, since its subclasses are public."""

    # Outside the instance's dict, which holds the settings and nothing else.
    __slots__ = ("__dict__", "__weakref__", "_passed")

    algorithm: Any = setting("", Choice(()), "Each subclass has its own.")
    seconds: float | None = setting(
        None,
        Number(0.001, 1e9),
        f"The budget in time, which the schedules follow. Without any budget, {DEFAULT_SECONDS:g}.",
        rivals="budget",
    )
    generations: int | None = setting(
        None, Number(1, 10**12), "The budget in generations. Such a run repeats.", rivals="budget"
    )
    games: int | None = setting(
        None, Number(1, 10**18), "The budget in games played. Such a run repeats.", rivals="budget"
    )
    seed: int = setting(0, SEED, "All that is random in the run follows from it.")
    start_from: str | os.PathLike[str] | None = setting(
        None,
        Source(BUNDLED_MODELS, shown="MODEL|DIR"),
        "Start from a model, or go on from a run's folder with its game and population.",
        flag="from",
    )
    only_best: bool = setting(
        False,
        Switch(),
        "Go on from a run's best network alone, without its population.",
        idle_without=Need("a run's folder to go on from", lambda settings: settings._earlier_run()),
    )
    recipe: str | os.PathLike[str] | None = setting(
        None,
        Source(BUNDLED_RECIPES),
        "Several stages as one run. Other settings override theirs; a budget is split among them.",
    )
    tail: Tail = setting(
        "positional",
        Choice(get_args(Tail)),
        "How the embedding's tail starts.",
        refused_without=Need(
            "random weights: a run that starts from a model takes that model's tail",
            lambda settings: settings.start_from is None,
        ),
    )

    answers: WordSource = setting(
        "original", WordList(BUNDLED_LISTS), "The words that may be the answer."
    )
    guesses: WordSource = setting(
        "original", WordList(BUNDLED_LISTS), "The words that the game accepts as a guess."
    )
    actions: WordSource = setting("answers", ACTIONS, ACTIONS_HELP)
    column: str | int | None = setting(
        None, Column(), "The column of a table that holds the words, or `all`."
    )
    length: int | None = setting(
        None, Number(5, 5), "Takes the words of five letters from a list of mixed lengths."
    )
    exclude: WordSource | None = setting(
        None, WordList(BUNDLED_LISTS), "Words to leave out of the answers."
    )
    sample: int | None = setting(
        None, Number(1), "A smaller game: this many of the answers, drawn at random."
    )
    held_out: float = setting(
        0.0, SHARE, "The share of the answers that is never trained on, and is reported apart."
    )
    task_seed: int | Gap = setting(
        None, SEED, "Draws the sample and the held-out answers. By default it is the seed."
    )
    mask: Mask = setting("repeat", Choice(MASKS), "Which actions the network may choose.")
    opener: str | None = setting(
        None, Opening(), "Force the first guess, or in evolution several.", rivals="opener"
    )

    check_every: int | Gap = setting(None, Number(1), "Each subclass has its own.")
    checkpoint_every: int | None = setting(
        None,
        Number(1),
        "Generations between checkpoints. By default there is one every 45 seconds.",
    )

    def __new__(cls, *_: Any, **passed: Any) -> Self:
        settings = super().__new__(cls)
        is_copy = len(passed) == len(declarations(cls))  # `replace` passes them all
        object.__setattr__(settings, "_passed", () if is_copy else tuple(passed))
        return settings

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            object.__setattr__(self, name, checked_setting(type(self), name, value))
        for problem in self._problems():
            raise InputError(problem)

    def with_defaults(self, device_kind: str, answer_count: int) -> Self:
        """Fills every gap. Nothing here follows the clock, the threads or free memory."""
        defaults = self._defaults(Job(self._choice("algorithm"), device_kind, answer_count))
        gaps = {name: value for name, value in defaults.items() if getattr(self, name) is None}
        return replace(self, **gaps)

    def as_json(self) -> dict[str, Any]:
        return {name: as_plain(value) for name, value in vars(self).items()}

    @abstractmethod
    def _method(self) -> tuple[str, str]:
        """What a model's `method` calls the run: from random weights, and after another."""

    def _defaults(self, job: Job) -> dict[str, Any]:
        defaults = {
            name: declared.default.for_job(job)
            for name, declared in declarations(type(self)).items()
            if isinstance(declared.default, ByJob) and not self._wrong_choice(name)
        }
        if all(getattr(self, name) is None for name in BUDGETS):
            defaults["seconds"] = DEFAULT_SECONDS
        return defaults | {"task_seed": self.seed}

    def _choice(self, name: str) -> str:
        """What a setting counts as in the `only_for` of others."""
        return str(getattr(self, name))

    def _openers(self) -> tuple[str, ...]:
        """Every opening that the settings force, each as `a` or `a,b`."""
        return (self.opener,) if self.opener else ()

    def _source(self, kind: Literal["answers", "guesses", "actions"]) -> WordSource:
        return with_options(getattr(self, kind), kind, self.column, self.length, None, self.exclude)

    def _earlier_run(self) -> Path | None:
        source = self.start_from
        is_run = source is not None and source not in BUNDLED_MODELS and Path(source).is_dir()
        return Path(source) if source and is_run else None

    def _has_curriculum(self) -> bool:
        return False

    def _changed(self) -> dict[str, Any]:
        """The settings that differ from their class's defaults."""
        kind = type(self)
        return {name: value for name, value in vars(self).items() if value != getattr(kind, name)}

    def _given(self) -> dict[str, Any]:
        """Those that the user chose, which may be a default that overrides a recipe or a run."""
        passed = object.__getattribute__(self, "_passed")
        return {name: getattr(self, name) for name in passed} | self._changed()

    def _problems(self) -> Iterator[str]:
        """Why the settings can't be used together."""
        declared, changed = declarations(type(self)), self._changed()
        yield from filter(None, map(self._wrong_choice, changed))
        first_of: dict[str, str] = {}
        for name in changed:
            if (group := declared[name].rivals) and first_of.setdefault(group, name) != name:
                yield f"give {first_of[group]} or {name}, not both"
        for name in changed:
            if (need := declared[name].refused_without) and not need.is_met(self):
                yield f"{name} {'need' if name.endswith('s') else 'needs'} {need.what}"

    def _wrong_choice(self, name: str) -> str | None:
        for other, choices in declarations(type(self))[name].only_for.items():
            if (chosen := self._choice(other)) not in choices:
                return f"{name} is a setting of {' and '.join(choices)}, not of {chosen}"
        return None

    def _idle(self, given: Collection[str]) -> Iterator[str]:
        """Of resolved settings: warnings about those that were given and will have no effect."""
        for name, declared in declarations(type(self)).items():
            is_on = name in given and getattr(self, name) not in (None, False)
            if is_on and declared.idle_without and not declared.idle_without.is_met(self):
                yield f"{name} has no effect without {declared.idle_without.what}"


Resolved = RunSettings[Never]


def resolved(settings: RunSettings[Any], device_kind: str, answer_count: int) -> Any:
    """`with_defaults`, for a variable whose type says that there are no gaps."""
    return settings.with_defaults(device_kind, answer_count)


def checked_setting(kind: type[RunSettings[Any]], name: str, value: Any) -> Any:
    """One value, checked by itself."""
    if value is None and getattr(kind, name) is None:
        return None
    return declarations(kind)[name].values.checked(name, value)


def as_plain(value: Any) -> Any:
    """A setting's value as JSON holds it."""

    def as_text(value: Any) -> str:
        return reference_of(value) if callable(value) else str(os.fspath(value))

    return json.loads(json.dumps(value, default=as_text))
