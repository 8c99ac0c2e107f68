from collections.abc import Callable, Sequence
from typing import TypeAlias, final

import numpy as np
from numpy.typing import NDArray

_Board: TypeAlias = Sequence[tuple[str, str]]
_Games: TypeAlias = list[tuple[str, tuple[str, ...]]]
_Ranking: TypeAlias = list[tuple[str, float, bool]]
_Openers: TypeAlias = list[tuple[str, float | None, bool]]
_Halves: TypeAlias = NDArray[np.float16]
_Floats: TypeAlias = NDArray[np.float32]
_Integers: TypeAlias = NDArray[np.int64]

class InputError(ValueError): ...
class CudaError(RuntimeError): ...

MAX_WORDS: int
MAX_TURNS: int
LOST_GAME: int

def parse_word(text: str) -> str: ...
def parse_tiles(text: str) -> str: ...
def read_tiles(utf8: bytes, length: int) -> str: ...
def tiles_of_pattern(pattern: int) -> str: ...
def feedback(guess: str, answer: str) -> str: ...
def with_overflow(guess: str, tiles: str) -> str: ...
def consistent_words(board: _Board, words: Sequence[str]) -> list[str]: ...
def hard_mode_words(board: _Board, words: Sequence[str]) -> list[str]: ...

@final
class WordleGrid:
    def __init__(self, answer: str) -> None: ...
    @property
    def answer(self) -> str: ...
    @property
    def board(self) -> list[tuple[str, str]]: ...
    def play(self, guess: str) -> str: ...
    def is_virgin(self) -> bool: ...
    def is_won(self) -> bool: ...
    def is_over(self) -> bool: ...

NETWORK_SIZE: int
"""How many weights the five layers have together."""
TAIL_SIZE: int
"""How many learned values each action has."""
LAYERS: tuple[tuple[str, int, int, int], ...]

def turn_features(guess: str, tiles: str) -> _Floats: ...
def encode_turn(genome: _Halves, guess: str, tiles: str) -> _Floats: ...
def model_input(genome: _Halves, board: _Board) -> _Floats: ...
def dense_trunk(genome: _Halves, inputs: _Floats) -> _Floats: ...
def policy_vector(genome: _Halves, board: _Board) -> _Floats: ...
def output_embedding(genome: _Halves, actions: Sequence[str]) -> _Floats: ...
def allowed_actions(
    actions: Sequence[str], board: _Board, mask: str = "repeat"
) -> NDArray[np.bool_]: ...
def choose_word(
    genome: _Halves, actions: Sequence[str], board: _Board, mask: str = "repeat"
) -> str | None: ...

NO_ACTION: int

@final
class Population:
    def __init__(
        self,
        answers: Sequence[str],
        actions: Sequence[str],
        size: int,
        shared_tail: _Halves | None,
        cuda: bool,
        threads: int,
        simd: str,
    ) -> None: ...
    def write(self, slots: _Integers, genomes: _Halves) -> None: ...
    def write_from_gpu(self, slots: _Integers, address: int, is_fp32: bool) -> None: ...
    def read(self, slots: _Integers) -> _Halves: ...
    def finite(self, slots: _Integers) -> NDArray[np.bool_]: ...
    def breed(
        self,
        children: _Integers,
        parents: _Integers,
        weights: _Floats,
        noise_streams: _Integers,
        noise_scales: _Floats,
        sigma: _Floats,
        decay: _Floats,
        seed: int,
        generation: int,
        crossover: str,
        tail_share: float,
        weight_share: float,
        grading: tuple[float, float, Sequence[float], int] | None = None,
        step: tuple[float, float, _Floats, _Floats] | None = None,
    ) -> None: ...
    def combine(self, slots: _Integers, weights: _Floats) -> _Floats: ...
    def write_moments(self, moments: _Floats) -> None: ...
    def read_moments(self) -> _Floats: ...
    def descend(
        self,
        centre: int,
        slots: _Integers,
        weights: _Floats,
        step: tuple[float, float, _Floats, _Floats],
    ) -> None: ...
    def evaluate(
        self,
        genomes: _Integers,
        answers: _Integers,
        openers: tuple[Sequence[str | None], int],
        action_count: int,
        mask: str,
        shaping: bool,
        keep_games: bool,
        starts: _Integers | None,
        other_words: Sequence[str],
        depth: int,
        own_turns: int,
        by_turn: bool,
        stretches: tuple[_Integers, int] | None,
        meanwhile: Callable[[], object] | None,
    ) -> tuple[NDArray[np.void], NDArray[np.void], NDArray[np.void] | None]: ...
    def start(
        self,
        genomes: _Integers,
        answers: _Integers,
        openers: tuple[Sequence[str | None], int],
        action_count: int,
        mask: str,
        stretches: tuple[_Integers, int] | None,
    ) -> None: ...
    def is_ahead(self) -> bool: ...
    def finish(self) -> NDArray[np.void]: ...
    def ranking(self) -> NDArray[np.int32]: ...

@final
class CudaStatus:
    @property
    def name(self) -> str: ...
    @property
    def problem(self) -> str: ...

def cuda_status() -> CudaStatus: ...
def cuda_free_bytes() -> int: ...
def cuda_workspace_bytes(genomes: int, games: int, action_count: int, shares_tail: bool) -> int: ...
def cpu_workspace_bytes(action_count: int, games: int) -> int: ...
def simd_levels() -> list[str]: ...

MOST_LETTERS: int
MOST_TURNS: int

@final
class Lexicon:
    def __init__(
        self,
        answers: Sequence[str],
        guesses: Sequence[str],
        mask: str,
        turns: int,
        weights: Sequence[float],
        simd: str,
    ) -> None: ...

MAX_LOSS_PRICE: int

@final
class Adviser:
    def __init__(self, lexicon: Lexicon, board: _Board, loss_price: int, threads: int) -> None: ...
    def find_best(self, budget: int) -> bool: ...
    def appraise(self, words: Sequence[str], budget: int) -> None: ...
    def extend_to(self, count: int) -> None: ...
    def ranking(self) -> list[tuple[str, float, float, bool]]: ...

@final
class Heuristic:
    def __init__(
        self, name: str, prefer_candidates: bool, grey: int, yellow: int, green: int
    ) -> None: ...
    def rank(self, lexicon: Lexicon, board: _Board, top: int, threads: int) -> _Ranking: ...
    def choose(self, lexicon: Lexicon, board: _Board, threads: int) -> str: ...
    def play(self, lexicon: Lexicon, board: _Board, opener: str | None, threads: int) -> _Games: ...
    def rank_boards(
        self, lexicon: Lexicon, unsolved: Sequence[_Board], top: int, threads: int
    ) -> _Ranking: ...
    def play_boards(
        self, lexicon: Lexicon, games: Sequence[Sequence[str]], openers: Sequence[str], threads: int
    ) -> list[tuple[str, ...]]: ...

@final
class OpenerTotals:
    def __init__(self, lexicon: Lexicon, cache_bytes: int, threads: int) -> None: ...
    def find(
        self, openers: Sequence[str], seconds: float | None, on_results: Callable[[_Openers], None]
    ) -> None: ...
    def total_of(self, opener: str) -> float | None: ...

def optimal(
    lexicon: Lexicon,
    board: _Board,
    openers: Sequence[str],
    most_promising: int,
    prove_each: bool,
    seconds: float | None,
    cache_bytes: int,
    threads: int,
    on_progress: Callable[[int, int, str | None, float | None], None],
) -> tuple[_Games, _Openers, bool, bool, float | None]: ...
def promising_openers(lexicon: Lexicon, threads: int) -> tuple[str, ...]: ...
def shortest_absurdle_win(
    lexicon: Lexicon, board: _Board, seconds: float | None, threads: int
) -> tuple[tuple[str, ...], bool]: ...
def adversary_reply(guess: str, remaining: Sequence[str]) -> str: ...
def pattern_table(
    guesses: Sequence[str], answers: Sequence[str], threads: int, simd: str
) -> NDArray[np.uint8]: ...

MUTANT_GROUP: int
MOST_MUTANTS: int
MOST_BOARDS: int

@final
class MoveSearch:
    def __init__(
        self,
        answers: Sequence[str],
        actions: Sequence[str],
        other_words: Sequence[str],
        tail: NDArray[np.float16],
        mask: str,
        boards: int,
        mutants: int,
        cuda: bool,
        threads: int,
        simd: str,
    ) -> None: ...
    def write(self, centre: NDArray[np.float32], momentum: NDArray[np.float32]) -> None: ...
    def read(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...
    def costs(self) -> NDArray[np.float32]: ...
    def advance(
        self,
        games: NDArray[np.int32],
        seed: int,
        generation: int,
        sigmas: NDArray[np.float32],
        sigma_exponent: float,
        leap_share: float,
        leap_size: float,
        split_weights: NDArray[np.float32],
        rank_weight: float,
        crowded_rank_weight: float,
        temperature: float,
        inertia: float,
        sizes: NDArray[np.float32],
        radii: NDArray[np.float32],
    ) -> NDArray[np.int32]: ...

@final
class Arena:
    def __init__(
        self,
        answers: Sequence[str],
        words: Sequence[str],
        action_count: int,
        mask: str,
        threads: int,
        simd: str,
    ) -> None: ...
    def feedback(
        self, words: NDArray[np.int32], answers: NDArray[np.int32]
    ) -> NDArray[np.uint8]: ...
    def allows(
        self, guesses: NDArray[np.int32], patterns: NDArray[np.uint8], actions: NDArray[np.int32]
    ) -> NDArray[np.bool_]: ...
    def allowed(
        self, guesses: NDArray[np.int32], patterns: NDArray[np.uint8]
    ) -> NDArray[np.bool_]: ...
    def costs(
        self, guesses: NDArray[np.int32], patterns: NDArray[np.uint8], values: _Floats
    ) -> tuple[_Floats, NDArray[np.int32]]: ...
    def costs_on_gpu(
        self, guesses: NDArray[np.int32], patterns: NDArray[np.uint8], values: _Floats, address: int
    ) -> NDArray[np.int32]: ...
