"""Everything that decides the result of an evolution."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, Never, Self, get_args

from neurowordle._native import MAX_TURNS, MOST_BOARDS, MOST_MUTANTS, MUTANT_GROUP
from neurowordle.evolution.behaviours import BEHAVIOURS
from neurowordle.evolution.fitness import NO_SPLITS, OTHER_FITNESSES, SPLIT_WEIGHTS
from neurowordle.evolution.gene_subset import GENES
from neurowordle.game.board import opener_words
from neurowordle.genome import LAYERS
from neurowordle.network.population import Crossover
from neurowordle.runs.declaration import ByJob, Job, Need, declarations, setting
from neurowordle.runs.settings import CHECK_EVERY_HELP, SHARE, Gap, RunSettings
from neurowordle.runs.values import Choice, Code, Number, Several, Switch, Word
from neurowordle.system.user_code import UserCode, is_reference

SelectionName = Literal["truncation", "tournament", "grid", "rank", "grid-rank"]
CrossoverName = Literal[Crossover, "none"]
Utility = Literal["differences", "ranks"]

ALGORITHMS = ("move-es", "ga", "es", "map-elites")
OWN_ALGORITHM = "your own algorithm"

MOVE_ES = {"algorithm": ("move-es",)}
GA = {"algorithm": ("ga",)}
ES = {"algorithm": ("es",)}
MAP_ELITES = {"algorithm": ("map-elites",)}
BREEDING = {"algorithm": ("ga", "map-elites")}
BUILT_IN = {"algorithm": ALGORITHMS}
STEPPING = {"algorithm": ("move-es", "es")}
WITH_TAILS = {"algorithm": ("ga", "es", "map-elites")}
WITH_GENOMES = {"algorithm": ("ga", "es", "map-elites", OWN_ALGORITHM)}

WEIGHT = Number(0.0, 1000.0)
SIGMA = Number(1e-6, 100.0)
ROWS = Number(1, MAX_TURNS)

SEVERAL_ISLANDS = Need("several islands", lambda s: s._island_count() > 1)
CROSSOVER = Need("a crossover", lambda s: s.crossover != "none")
FORCED_OPENERS = Need("forced_openers", lambda s: s.forced_openers)
OWN_FITNESS = Need("a fitness or behaviours of your own", lambda s: s._has_own_grading())
GRADED_FITNESS = Need("the graded fitness", lambda s: s.fitness is None)
SHAPING = Need("the graded fitness's shaping", lambda s: s._has_shaping())


class Unnamed(str):
    """The class's default algorithm, which even a copy can tell from one that the user named."""


@dataclass(frozen=True, kw_only=True)
class Settings(RunSettings[Gap]):
    """The settings of `evolve`. Most that are left as None follow the algorithm and the job."""

    algorithm: UserCode = setting(
        Unnamed("ga"),
        Code(ALGORITHMS),
        "How to search. If none is named, a timed run with no setting of the GA uses `move-es`.",
    )
    check_every: int | Gap = setting(
        ByJob(10, gpu=250, es_gpu=100, moves=25, moves_gpu=200), Number(1), CHECK_EVERY_HELP
    )
    population: int | Gap = setting(
        ByJob(64, es=128, gpu=512, es_gpu=2048),
        Number(1),
        "Genomes in a generation.",
        only_for=WITH_GENOMES,
    )

    # The games of a generation.
    batch: int | Gap = setting(
        # With many words a game costs more, and the same time is better spent on more genomes.
        ByJob(64, small_game=128, gpu=512, es_gpu=256),
        Number(1),
        "Answers that each genome plays in a generation. It is at most all the answers.",
        only_for=WITH_GENOMES,
    )
    hard_answer_boost: float = setting(
        4.0,
        Number(1.0, 1000.0),
        "Answers that lately took six guesses or more are drawn up to this many times as often.",
    )
    curriculum: int | None = setting(
        None,
        Number(1),
        "Start with only so many answers and actions, which grow geometrically.",
        only_for=WITH_GENOMES,
    )
    curriculum_until: float = setting(
        0.5,
        SHARE,
        "The share of the budget by which a curriculum has grown to all the words.",
        only_for=WITH_GENOMES,
        idle_without=Need("a curriculum", lambda s: s.curriculum),
    )
    forced_openers: float = setting(
        0.0,
        SHARE,
        "The share of the games that start from actions drawn at random.",
        rivals="start",
    )
    forced_rows: tuple[int, ...] = setting(
        (1,),
        Several(Number(1, MAX_TURNS - 1), "numbers"),
        "How many random rows a forced game starts with. Each game draws one of these numbers.",
        idle_without=FORCED_OPENERS,
        refused_without=Need(
            "the repeat mask, since random guesses would break hard mode",
            lambda s: s.mask == "repeat",
        ),
    )
    forced_variety: int = setting(
        1,
        Number(1, 4096),
        "How many different sequences of random actions the forced games share in a generation.",
        only_for=WITH_GENOMES,
        idle_without=FORCED_OPENERS,
    )
    starts: UserCode | None = setting(
        None,
        Code(),
        "Your own function that gives each game its start board.",
        only_for=WITH_GENOMES,
        rivals="start",
    )
    depth: int = setting(
        MAX_TURNS, ROWS, "Stop every game once it has so many rows.", only_for=WITH_GENOMES
    )
    own_turns: int = setting(
        MAX_TURNS,
        ROWS,
        "Stop every game once the network has chosen so many guesses.",
        only_for=WITH_GENOMES,
    )

    # How those games are graded.
    fitness: UserCode | None = setting(
        None,
        Code(("graded", *OTHER_FITNESSES), unset="graded"),
        "`graded` by default. Your own is a function from Results to a number for each genome.",
        only_for=WITH_GENOMES,
    )
    by_turn: bool = setting(
        False,
        Switch(),
        "Give your fitness the figures by turn.",
        only_for=WITH_GENOMES,
        changes_no_result=True,
        idle_without=OWN_FITNESS,
    )
    keep_games: bool = setting(
        False,
        Switch(),
        "Give your fitness every move.",
        only_for=WITH_GENOMES,
        changes_no_result=True,
        idle_without=OWN_FITNESS,
    )
    shaping_start: float | Gap = setting(
        ByJob(1.0),
        WEIGHT,
        "The weight of the shaping at first.",
        only_for=WITH_GENOMES,
        idle_without=GRADED_FITNESS,
    )
    shaping_end: float = setting(
        0.3,
        WEIGHT,
        "The weight of the shaping in the end. It changes linearly.",
        only_for=WITH_GENOMES,
        idle_without=GRADED_FITNESS,
    )
    opener_weight: float = setting(
        2.0,
        WEIGHT,
        "In the shaping, the weight of how well the opener splits the answers.",
        only_for=WITH_GENOMES,
        idle_without=Need(
            "the graded fitness's shaping, and an opener that the network chooses",
            lambda s: s._has_shaping() and not s.opener and s.forced_openers < 1,
        ),
    )
    split_weights: tuple[float, ...] | Gap = setting(
        ByJob(NO_SPLITS, gpu=(70.0, 5.0, 10.0, 10.0), es_gpu=NO_SPLITS, moves=(1.0, 1.0, 2.0, 4.0)),
        SPLIT_WEIGHTS,
        "The weights of how well guesses 2 to 5 tell the games apart.",
        idle_without=Need(SHAPING.what, lambda s: s._has_shaping() or not any(s.split_weights)),
        formerly=NO_SPLITS,
    )

    # Mutation.
    sigma_start: float | Gap = setting(
        ByJob(0.4, es=0.15, gpu=0.3, es_gpu=0.2, moves=0.15),
        SIGMA,
        "The mutation strength at first, in units of each layer's starting scale.",
    )
    sigma_end: float | Gap = setting(
        ByJob(0.04, es=0.08, gpu=0.05, es_gpu=0.08, moves=0.05),
        SIGMA,
        "The mutation strength in the end. It changes geometrically.",
    )
    layer_sigmas: tuple[float, ...] = setting(
        (1.0,) * len(LAYERS),
        Several(Number(0.0, 100.0), "numbers", len(LAYERS)),
        "A factor on sigma for each layer, and in move ES on its step too. 0 freezes it.",
        only_for=BUILT_IN,
    )
    decay: float | Gap = setting(
        ByJob(5e-5, es=1e-4, gpu=5e-5, es_gpu=2e-4),
        SHARE,
        "The share of each weight lost in a generation, at first. It keeps activations in range.",
        only_for=WITH_TAILS,
    )
    tail_sigma: float = setting(
        0.0,
        Number(0.0, 100.0),
        "The tail's mutation strength at first. It fades with sigma. 0 freezes the tail.",
        only_for=WITH_TAILS,
    )
    tail_share: float = setting(
        1.0,
        SHARE,
        "The chance that a word's row of the tail mutates.",
        only_for=BREEDING,
        refused_without=Need("a tail_sigma above 0", lambda s: s.tail_sigma),
    )
    weight_share: float = setting(
        1.0, Number(1e-6, 1.0), "The chance that a single weight mutates.", only_for=BREEDING
    )

    # Move ES.
    boards: int | Gap = setting(
        ByJob(288, gpu=2048),
        Number(2, MOST_BOARDS),
        "Boards in a generation: one from each of so many games in progress.",
        only_for=MOVE_ES,
    )
    mutants: int | Gap = setting(
        ByJob(32, gpu=128),
        Number(MUTANT_GROUP, MOST_MUTANTS),
        f"Mutants that each choose a move on a board. A multiple of {MUTANT_GROUP}.",
        only_for=MOVE_ES,
    )
    sigma_exponent: float = setting(
        0.1,
        Number(0.0, 1.0),
        "On a board that n games reach, sigma is multiplied by n to this power.",
        only_for=MOVE_ES,
    )
    leap_share: float = setting(
        0.5,
        SHARE,
        "The share of the trials on boards of three games or more that are leaps.",
        only_for=MOVE_ES,
    )
    leap_size: float = setting(
        25.0,
        Number(1.0, 1000.0),
        "A leap multiplies sigma by a random factor, from this number's square root to itself.",
        only_for=MOVE_ES,
        idle_without=Need("a leap_share above 0", lambda s: s.leap_share),
    )
    rank_weight: float = setting(
        0.5, WEIGHT, "In a move's cost, the weight of the answer's rank.", only_for=MOVE_ES
    )
    crowded_rank_until: float = setting(
        0.3,
        Number(0.0, 1000.0),
        "On boards of three games or more, rank_weight fades to 0 by this share of the budget.",
        only_for=MOVE_ES,
    )
    temperature: float = setting(
        0.5,
        Number(0.001, 1000.0),
        "A mutant counts e times less for each so much of cost above the board's best.",
        only_for=MOVE_ES,
    )
    inertia: float = setting(
        0.9,
        Number(0.0, 0.999),
        "The share of the momentum that a generation keeps.",
        only_for=MOVE_ES,
    )

    # The genetic algorithm.
    selection: SelectionName = setting(
        "truncation", Choice(get_args(SelectionName)), "Who breeds.", only_for=GA
    )
    parent_share: float = setting(
        0.25,
        SHARE,
        "The share of an island that breeds.",
        only_for=GA | {"selection": ("truncation",)},
    )
    tournament_size: int = setting(
        6,
        Number(1, 1024),
        "Each parent is the best of so many, drawn at random.",
        only_for=BREEDING | {"selection": ("tournament",)},
    )
    grid_radius: int = setting(
        1,
        Number(0, 16),
        "A pair's parents come from within so many cells.",
        only_for=GA | {"selection": ("grid", "grid-rank")},
    )
    rank_exponent: float = setting(
        1.0,
        Number(0.0, 16.0),
        "A genome's chance to breed is its rank to this power, where the worst has rank 1.",
        only_for=GA | {"selection": ("rank", "grid-rank")},
    )
    unrelated: bool = setting(
        False,
        Switch(),
        "Start with unrelated random genomes, and not with one ancestor.",
        only_for=GA,
        refused_without=Need("a start from random weights", lambda s: s.start_from is None),
    )
    crossover: CrossoverName = setting(
        "blend", Choice(get_args(CrossoverName)), "How parents mix.", only_for=BREEDING
    )
    parents_per_child: int = setting(
        4, Number(1, 1024), "How many parents mix.", only_for=BREEDING, idle_without=CROSSOVER
    )
    elites: int = setting(
        0, Number(0), "The best so many of each island play again unchanged.", only_for=GA
    )
    islands: int | Gap = setting(
        None,
        Number(1, 1024),
        "Equal parts of the population that breed apart. By default 1, or one for each opener.",
        only_for=GA,
    )
    migrants: int = setting(
        0,
        Number(0),
        "The best so many of each island take the place of as many children on the next.",
        only_for=GA,
        refused_without=SEVERAL_ISLANDS,
    )
    migrate_every: int = setting(
        50,
        Number(1),
        "Generations between migrations.",
        only_for=GA,
        idle_without=Need("migrants", lambda s: s.migrants),
    )
    openers: tuple[str, ...] = setting(
        (),
        Several(Word(), "words"),
        "A forced opener for each island.",
        only_for=GA,
        rivals="opener",
    )
    race_until: float | None = setting(
        None,
        Number(0.0, 0.99),
        "At this share of the budget, the island with the fittest centre takes over the others.",
        only_for=GA,
        refused_without=SEVERAL_ISLANDS,
        rivals="race",
    )
    race_for: int | None = setting(
        None,
        Number(1),
        "After so many generations, the island with the fittest centre takes over the others.",
        only_for=GA,
        refused_without=SEVERAL_ISLANDS,
        rivals="race",
    )

    # Evolution strategies.
    utility: Utility = setting(
        "differences",
        Choice(get_args(Utility)),
        "What weighs a pair in the gradient: its difference in fitness, or in rank.",
        only_for=ES,
    )
    step: float | Gap = setting(
        ByJob(0.04, gpu=0.07, moves=0.02),
        Number(0.0, 100.0),
        "The centre's step at first, in the units of sigma. It falls as the run goes on.",
        only_for=STEPPING,
    )
    betas: tuple[float, ...] = setting(
        (0.5, 0.99),
        Several(Number(0.0, 0.99999), "numbers", 2),
        "How slowly AdamW forgets the gradient and its square.",
        only_for=ES,
    )

    # MAP-Elites, and a user's own algorithm.
    behaviours: tuple[UserCode, ...] = setting(
        tuple(BEHAVIOURS)[:2],
        Several(Code(BEHAVIOURS), "behaviours", 2),
        "The two axes of the map.",
        only_for=MAP_ELITES,
    )
    cells: tuple[int, ...] = setting(
        (20, 20),
        Several(Number(1, 256), "numbers", 2),
        "The cells along each axis.",
        only_for=MAP_ELITES,
    )
    from_elites: float = setting(
        0.25,
        SHARE,
        "The share of the children that is bred from the map. 1 is classic MAP-Elites.",
        only_for=MAP_ELITES,
    )
    genes: tuple[str, ...] = setting(
        ("network",),
        GENES,
        "The parts of the genome to search. The others stay as they start.",
        only_for={"algorithm": (OWN_ALGORITHM,)},
    )

    def __post_init__(self) -> None:
        if isinstance(self.algorithm, Unnamed) and asks_for_move_es(self._changed()):
            object.__setattr__(self, "algorithm", "move-es")
        super().__post_init__()

    def with_defaults(self, device_kind: str, answer_count: int) -> Self:
        filled = super().with_defaults(device_kind, answer_count)
        return replace(filled, batch=filled.batch and min(filled.batch, answer_count))

    def _defaults(self, job: Job) -> dict[str, Any]:
        defaults = super()._defaults(job)
        if job.algorithm == "ga":
            islands = defaults["islands"] = self._island_count()
            defaults["population"] += -defaults["population"] % (2 * islands)
        if self.start_from is not None:  # a trained network goes on gently, as a run ends
            sigma = self.sigma_start or self.sigma_end or defaults["sigma_end"]
            share = 0.25 if "step" in defaults else min(sigma / defaults["sigma_start"], 1)
            defaults |= {
                name: share * defaults[name] for name in defaults.keys() & {"decay", "step"}
            }
            defaults["sigma_start"] = sigma
            if "shaping_start" in defaults:
                defaults["shaping_start"] = self.shaping_end
        if self.sigma_start is not None:
            defaults["sigma_end"] = min(defaults["sigma_end"], self.sigma_start)
        return defaults

    def _given(self) -> dict[str, Any]:
        is_named = not isinstance(self.algorithm, Unnamed)
        return super()._given() | ({"algorithm": self.algorithm} if is_named else {})

    def _choice(self, name: str) -> str:
        if name == "algorithm" and self.algorithm not in ALGORITHMS:
            return OWN_ALGORITHM
        if name == "selection" and self.algorithm == "map-elites":
            return "tournament"
        return super()._choice(name)

    def _method(self) -> tuple[str, str]:
        plain = self.as_json()
        own = (name for name in ("fitness", "starts") if is_reference(plain[name]))
        own_code = "".join(f", {name} {plain[name]}" for name in own)
        return f"evolved ({plain['algorithm']}{own_code})", f"{plain['algorithm']}{own_code}"

    def _openers(self) -> tuple[str, ...]:
        return self.openers or super()._openers()

    def _has_curriculum(self) -> bool:
        return self.curriculum is not None

    def _has_shaping(self) -> bool:
        return self.fitness is None and bool(self.shaping_start or self.shaping_end)

    def _has_own_grading(self) -> bool:
        return self.fitness not in (None, *OTHER_FITNESSES) or any(
            b not in BEHAVIOURS for b in self.behaviours
        )

    def _plays_whole_games(self) -> bool:
        """From the empty board or the forced opener, to their end."""
        has_starts = self.forced_openers or self.starts is not None
        return not has_starts and self.depth == self.own_turns == MAX_TURNS

    def _island_count(self) -> int:
        return max(len(self.openers), 1) if self.islands is None else self.islands

    def _population_sizes(self, below: int) -> range:
        """The sizes that the other settings allow."""
        islands = self._island_count()
        step = 2 * islands if self.algorithm == "es" or islands > 1 else 1
        least = (self.elites + self.migrants + 1) * islands
        return range(least + -least % step, below, step)

    def _problems(self) -> Iterator[str]:
        yield from super()._problems()
        islands = self._island_count()
        if self.openers and len(self.openers) != islands:
            yield f"there are {len(self.openers)} openers for {islands} islands"
        if (self.race_for or 0) > (self.generations or math.inf):
            yield f"race_for is {self.race_for}, but the run has {self.generations} generations"
        if self.mutants is not None and self.mutants % MUTANT_GROUP:
            yield f"mutants must be a multiple of {MUTANT_GROUP}, not {self.mutants}"
        if not self.forced_rows:
            yield "forced_rows must hold at least one number"
        if self.forced_openers and max(self.forced_rows) >= self.depth:
            yield f"a depth of {self.depth} leaves the network no guess after the forced rows"
        if (population := self.population) is not None:
            sizes = self._population_sizes(population + 1)
            if population % sizes.step:
                yield (
                    f"the population must be a multiple of {sizes.step}, not {population}: "
                    f"genomes come in pairs{f', on {islands} equal islands' * (islands > 1)}"
                )
            if population not in sizes:
                yield f"elites and migrants leave no room for a child among {population // islands}"

    def _idle(self, given: Collection[str]) -> Iterator[str]:
        yield from super()._idle(given)
        for opener in self._openers():
            if len(opener_words(opener)) >= self.depth and self.starts is None:
                yield f"a depth of {self.depth} leaves the network no guess after {opener}"
        if not any(self.layer_sigmas) and not self.tail_sigma:
            yield "layer_sigmas and tail_sigma are all zero, so no weight will ever change"
        if self.step == 0:
            yield "step is 0, so the gradient will never move the centre"


ResolvedSettings = Settings[Never]


def has_all(algorithm: str, names: Collection[str]) -> bool:
    """Whether each of these settings is one that the algorithm has."""
    scopes = (d.only_for for name, d in declarations(Settings).items() if name in names)
    return all(algorithm in scope.get("algorithm", (algorithm,)) for scope in scopes)


def asks_for_move_es(names: Collection[str]) -> bool:
    return has_all("move-es", names) and not has_all("ga", names)
