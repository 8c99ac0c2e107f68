"""Everything that decides the result of an evolution."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from neurowordle.evolution.defaults import job_defaults
from neurowordle.evolution.fitness import NO_SPLITS
from neurowordle.network.population import Crossover
from neurowordle.runs.settings import RunSettings

Algorithm = Literal["ga", "es"]
SelectionName = Literal["truncation", "tournament", "grid"]
CrossoverName = Literal[Crossover, "none"]
Utility = Literal["differences", "ranks"]

# Settings that mean something only when another has a certain value.
_ONLY_WITH = {
    ("algorithm", "ga"): "selection parent_share tournament_size grid_radius crossover elites "
    "parents_per_child islands migrants migrate_every openers race_until race_for tail_share",
    ("algorithm", "es"): "utility step betas",
    ("selection", "truncation"): "parent_share",
    ("selection", "tournament"): "tournament_size",
    ("selection", "grid"): "grid_radius",
}


@dataclass(frozen=True, kw_only=True)
class Settings(RunSettings):
    """Settings of `evolve`. Most that are left as None follow the algorithm and the job's size."""

    algorithm: Algorithm = "ga"
    curriculum: int | None = None
    """Start with only so many answers and actions. They grow to all by `curriculum_until`."""
    curriculum_until: float = 0.5

    population: int | None = None
    batch: int | None = None
    """Answers that each genome plays in one generation."""
    hard_answer_boost: float = 4.0
    """Answers that take six guesses or more are drawn up to this many times as often."""
    shaping_start: float | None = None
    shaping_end: float = 0.3
    opener_weight: float = 2.0
    """Within the shaping, of how well the opener splits the answers."""
    split_weights: tuple[float, ...] | None = None
    """And of how well each of guesses 2 to 5 splits the batch."""

    sigma_start: float | None = None
    """Mutation strength, in units of each layer's starting scale."""
    sigma_end: float | None = None
    layer_sigmas: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0, 1.0)
    """A factor on sigma for each layer."""
    decay: float | None = None
    """The share of each weight lost in a generation, at first. It fades with sigma or the step."""
    tail_sigma: float = 0.0
    """The tail's mutation strength at first; it fades with sigma. 0 freezes and shares the tail."""
    tail_share: float = 1.0
    """The chance that a word's row of the tail mutates."""

    selection: SelectionName = "truncation"
    parent_share: float = 0.25
    """Under truncation, the best so many of an island breed."""
    tournament_size: int = 6
    grid_radius: int = 1
    crossover: CrossoverName = "blend"
    parents_per_child: int = 4
    elites: int = 0
    """The best so many of each island play again unchanged."""
    islands: int | None = None
    """Equal parts of the population that breed apart. By default 1, or one for each opener."""
    migrants: int = 0
    """The best so many of each island join the next, every `migrate_every` generations."""
    migrate_every: int = 50
    openers: tuple[str, ...] = ()
    """A forced opener for each island."""
    race_until: float | None = None
    """At this share of the budget, the best island takes over the others."""
    race_for: int | None = None
    """Or it does so after this many generations."""

    utility: Utility = "differences"
    """What weighs a pair in the gradient: its difference in fitness, or in rank."""
    step: float | None = None
    """AdamW's step at first, in the units of sigma."""
    betas: tuple[float, ...] = (0.5, 0.99)

    def with_defaults(self, device_kind: str, answer_count: int) -> Self:
        filled = super().with_defaults(device_kind, answer_count)
        return replace(filled, batch=min(filled.batch or answer_count, answer_count))

    def _defaults(self, device_kind: str, answer_count: int) -> dict[str, Any]:
        defaults = job_defaults(self.algorithm, device_kind, answer_count)
        if self.algorithm == "ga":
            islands = defaults["islands"] = self._island_count()
            defaults["population"] += -defaults["population"] % (2 * islands)
        if self.start_from is not None:  # a trained network goes on gently, as a run ends
            sigma = self.sigma_start or self.sigma_end or defaults["sigma_end"]
            share = 0.25 if self.algorithm == "es" else min(sigma / defaults["sigma_start"], 1)
            defaults |= {
                name: share * defaults[name] for name in defaults.keys() & {"decay", "step"}
            }
            defaults |= {"sigma_start": sigma, "shaping_start": self.shaping_end}
        defaults["sigma_end"] = min(defaults["sigma_end"], self.sigma_start or math.inf)
        return defaults

    @classmethod
    def _formerly(cls) -> dict[str, Any]:
        return {"split_weights": NO_SPLITS}

    def _method(self) -> tuple[str, str]:
        return f"evolved ({self.algorithm})", self.algorithm

    def _forced_openers(self) -> tuple[str, ...]:
        return self.openers or super()._forced_openers()

    def _has_curriculum(self) -> bool:
        return self.curriculum is not None

    def _island_count(self) -> int:
        return self.islands or len(self.openers) or 1

    def _disagreement(self) -> str | None:
        return self._stray() or super()._disagreement() or self._conflict() or self._misfit()

    def _stray(self) -> str | None:
        for (choice, needed), names in _ONLY_WITH.items():
            chosen = getattr(self, choice)
            for name in names.split():
                if chosen != needed and getattr(self, name) != getattr(Settings, name):
                    return f"{name} is a setting of {needed}, not of {chosen}"
        return None

    def _conflict(self) -> str | None:
        islands = self._island_count()
        if self.opener and self.openers:
            return "give one opener, or openers for the islands, not both"
        if self.openers and len(self.openers) != islands:
            return f"there are {len(self.openers)} openers for {islands} islands"
        races = [name for name in ("race_until", "race_for") if getattr(self, name) is not None]
        if len(races) > 1:
            return "give race_until or race_for, not both"
        if (self.race_for or 0) > (self.generations or math.inf):
            return f"race_for is {self.race_for}, but the run has {self.generations} generations"
        if islands == 1 and (self.migrants or races):
            return f"{'migrants need' if self.migrants else f'{races[0]} needs'} several islands"
        if self.tail_share < 1 and self.tail_sigma == 0:
            return "tail_share needs a tail_sigma above 0"
        return None

    def _misfit(self) -> str | None:
        population, islands = self.population, self._island_count()
        if population is None:
            return None
        if (self.algorithm == "es" or islands > 1) and population % (2 * islands):
            return (
                f"the population must be a multiple of {2 * islands}, not {population}: "
                f"genomes come in pairs{f', on {islands} equal islands' * (islands > 1)}"
            )
        if self.elites + self.migrants >= population // islands:
            return f"elites and migrants leave no room for a child among {population // islands}"
        return None
