"""A user's own algorithm, which sees genomes as rows of numbers, as an algorithm of a run.

`make(start, scales, settings)` returns an optimiser, with the methods that docs/research.md lists.
Without `save` and `restore`, a checkpoint holds every generation's fitness, and a new optimiser is
told them all again.
"""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurowordle.evolution.algorithm import Fitness, Grades, Room, Slots, mean_of
from neurowordle.evolution.gene_subset import GeneSubset
from neurowordle.evolution.settings import ResolvedSettings
from neurowordle.genome import Halves
from neurowordle.network.population import Population
from neurowordle.system.errors import InputError
from neurowordle.system.formats import Tensors
from neurowordle.system.user_code import OwnCode

CENTRE = 0  # its slot; the children have the others
ROOM = Room(slots=1, saved=2)
OWN = "own."  # before the names of the optimiser's tensors


@dataclass(frozen=True)
class State:
    generation: int
    fittest: int = CENTRE
    """The slot of the latest generation's best."""


class OutsideAlgorithm:
    def __init__(self, population: Population, settings: ResolvedSettings) -> None:
        self.population, self.settings = population, settings
        self._code = OwnCode(settings.algorithm, "algorithm")
        self._children = np.arange(1, settings.population + 1)

    def start(self, parents: Halves) -> State:
        self._founder = mean_of(parents).astype(np.float16)
        self._subset = GeneSubset(self._founder, self.settings.genes)
        self.population.write([CENTRE], self._founder[None])
        with self._code.blamed():
            self._optimiser: Any = self._code.function(
                self._subset.start.copy(), self._subset.scales.copy(), self.settings
            )
            _require_methods(self._optimiser)
            self._saves_itself = hasattr(self._optimiser, "save")
            self._saved: dict[str, Any] = self._own_state() if self._saves_itself else {}
        self._history: list[Fitness] = []
        """For each generation, the progress and then the fitness."""
        self._checksum = 0
        """Of the last genome that the optimiser was told about."""
        return State(0)

    def ask(self, state: State, progress: float) -> Slots:
        with self._code.blamed():
            self._subset.write(self.population, self._children, self._optimiser.ask(progress))
        return self._children

    def tell(self, state: State, children: Slots, grades: Grades, progress: float) -> State:
        fitness, fittest = _finite(grades.fitness), int(children[grades.fitness.argmin()])
        with self._code.blamed():
            self._optimiser.tell(fitness.copy())
            if self._saves_itself:  # now, since the run may end between the next ask and tell
                self._saved = self._own_state()
        if not self._saves_itself:
            self._history.append(np.append(progress, fitness))
            self._checksum = self._last_child_checksum()
        if grades.fitness.min() == np.inf:
            return State(state.generation + 1)
        if not hasattr(self._optimiser, "centre"):
            self.population.breed([CENTRE], [[fittest]])
        return State(state.generation + 1, fittest)

    def leaders(self, state: State) -> Slots:
        if hasattr(self._optimiser, "centre"):
            with self._code.blamed():
                centre = np.asarray(self._optimiser.centre())
                self._subset.write(self.population, np.array([CENTRE]), centre[None])
        return np.array([[CENTRE, state.fittest]])

    def metrics(self, state: State, progress: float) -> dict[str, Any]:
        return {}

    def save(self, state: State) -> Tensors:
        tensors: Tensors = {"founder": self._founder, "centre": self.population.read([CENTRE])[0]}
        if not self._saves_itself:
            history = np.array(self._history).reshape(-1, 1 + len(self._children))
            return tensors | {"history": history, "checksum": np.array([self._checksum])}
        with self._code.blamed():
            return tensors | {
                OWN + name: _storable(name, self._saved[name]) for name in self._saved
            }

    def restore(self, tensors: Tensors, generation: int) -> State:
        self.start(tensors["founder"][None])
        with self._code.blamed():
            if ("history" in tensors) == self._saves_itself:
                raise InputError("it has gained or lost its `save` since the checkpoint")
            if self._saves_itself:
                own = (name for name in tensors if name.startswith(OWN))
                self._saved = {name.removeprefix(OWN): tensors[name][0] for name in own}
                self._optimiser.restore({name: np.array(a) for name, a in self._saved.items()})
            else:
                self._replay(tensors["history"], int(tensors["checksum"][0]))
        self.population.write([CENTRE], tensors["centre"][None])
        return State(generation)

    def _own_state(self) -> dict[str, Any]:
        """NumPy's arrays are copied, since `ask` may change them in place."""
        saved = self._optimiser.save()
        return {name: a.copy() if isinstance(a, np.ndarray) else a for name, a in saved.items()}

    def _replay(self, history: Fitness, checksum: int) -> None:
        for generation, row in enumerate(history, start=1):
            genomes = self._optimiser.ask(float(row[0]))
            if generation == len(history):
                self._subset.write(self.population, self._children, genomes)
                if self._last_child_checksum() != checksum:
                    raise InputError(
                        "it asks for other genomes than it did before, so the run can't go on; "
                        "take all its randomness from settings.seed"
                    )
            self._optimiser.tell(row[1:].copy())
        self._history, self._checksum = list(history), checksum

    def _last_child_checksum(self) -> int:
        return zlib.crc32(self.population.read(self._children[-1:]).data)


def _require_methods(optimiser: object) -> None:
    needed = ["ask", "tell"]
    if hasattr(optimiser, "save") or hasattr(optimiser, "restore"):
        needed += ["save", "restore"]
    if missing := [name for name in needed if not callable(getattr(optimiser, name, None))]:
        raise InputError(f"what it returns has no method {' and no '.join(missing)}")


def _finite(fitness: Fitness) -> Fitness:
    """A genome that is not finite gets a little worse than the worst of the others."""
    is_finite = fitness < np.inf
    return np.where(is_finite, fitness, fitness[is_finite].max() + 1 if is_finite.any() else 0)


def _storable(name: str, value: object) -> Any:
    """With a leading axis, since a checkpoint can't hold an array with none."""
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise InputError(f"`save` must return arrays of numbers, but {name!r} is {array.dtype}")
    return array[None]
