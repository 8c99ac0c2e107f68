"""The exact total of each of many openers, on one machine or on a Ray cluster."""

import math
import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from neurowordle import _native
from neurowordle.solvers.puzzle import Puzzle, require_one_board, require_time_limit
from neurowordle.solvers.search import (
    DEFAULT_CACHE_MB,
    OpenerResult,
    SearchProgress,
    cache_bytes,
    read_openers,
)
from neurowordle.system.arguments import checked
from neurowordle.system.ray_address import check_ray_options


@checked
def opener_totals(
    puzzle: Puzzle,
    openers: str | Sequence[str] | int | None = None,
    *,
    seconds: float | None = None,
    cache_mb: int = DEFAULT_CACHE_MB,
    progress_file: str | os.PathLike[str] | None = None,
    ray: str | None = None,
    workers: int | None = None,
    on_progress: Callable[[SearchProgress], None] | None = None,
) -> tuple[OpenerResult, ...]:
    """The openers with their exact totals, best first. `openers` is as for `optimal`.

    The most promising are searched first, and after `seconds` only those that ended are returned.
    Each total goes to `progress_file` at once, and any that the file holds is not searched again.
    `ray` is `local` or a cluster's address; each of its `workers` has a cache of `cache_mb`.
    """
    require_time_limit(seconds)
    require_one_board(puzzle.game, "the exact search")
    check_ray_options(ray, workers)
    cache, started = cache_bytes(cache_mb), time.monotonic()
    words, count = read_openers(openers, puzzle.game)
    words = list(map(puzzle.game.legal_opener, words))
    with ExitStack() as stack:
        saved = None
        if progress_file is not None:
            from neurowordle.solvers.progress_file import opened  # most commands never need it

            saved = stack.enter_context(opened(Path(progress_file), puzzle.game))
        words = words or list(_native.promising_openers(puzzle.lexicon, puzzle.threads)[:count])
        wanted = set(words)
        known = {r.word: r for r in (saved.results if saved else ()) if r.word in wanted}
        best = sorted(known.values(), key=_standing)[:1]

        def record(rows: Sequence[tuple[str, float | None, bool]]) -> None:
            results = list(map(OpenerResult._make, rows))
            if saved:
                saved.add(results)
            known.update((result.word, result) for result in results)
            best[:] = sorted(best + results, key=_standing)[:1]
            if on_progress:
                word, total = best[0][:2] if best and best[0].total else (None, None)
                elapsed = time.monotonic() - started
                on_progress(SearchProgress(elapsed, len(known), len(words), word, total))

        left = [word for word in words if word not in known]
        if ray is None or not left:
            _native.OpenerTotals(puzzle.lexicon, cache, puzzle.threads).find(left, seconds, record)
        else:
            from neurowordle.solvers.ray_totals import find_on_ray  # Ray is optional, and slow

            find_on_ray(puzzle, left, cache, seconds, record, ray, workers)
    return tuple(sorted(known.values(), key=_standing))


def _standing(result: OpenerResult) -> tuple[float, str]:
    return result.total or math.inf, result.word
