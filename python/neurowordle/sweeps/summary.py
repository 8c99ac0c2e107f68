"""What the runs of a sweep came to: a line of `summary.csv` for each, and a row for each case."""

import csv
import io
import json
import statistics
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from neurowordle.runs.folder import RunFolder
from neurowordle.sweeps.plan import Case, Plan

# Keys of a run's last line of metrics.
FIGURES = (
    *("wins", "mean_guesses", "best_fitness"),
    *("held_out_games", "held_out_wins", "held_out_mean_guesses"),
    *("forced_games", "forced_wins", "forced_mean_guesses"),
    *("generation", "games", "seconds"),
)


class Outcome(NamedTuple):
    """Of one run."""

    case: Case
    seed: int
    figures: dict[str, Any]
    error: str | None

    @classmethod
    def of(cls, case: Case, seed: int, path: Path, error: str | None) -> "Outcome":
        if error:
            return cls(case, seed, {}, error)
        folder = RunFolder(path)
        last = json.loads(folder.metrics.read_text().splitlines()[-1])
        figures = {name: last[name] for name in FIGURES if name in last}
        return cls(case, seed, {"answers": len(folder.answers.read_text().split())} | figures, None)


@dataclass(frozen=True)
class Spread:
    """A figure's mean and standard deviation over the seeds of a sweep's case."""

    mean: float
    sd: float
    """The sample standard deviation over the seeds; 0 for a single seed."""


@dataclass(frozen=True)
class SweepRow:
    """One case of a sweep, over the seeds that finished. A figure that no run has is None."""

    name: str
    settings: dict[str, Any]
    """Those that set it apart from the other cases."""
    runs: int
    folders: tuple[str, ...]
    errors: dict[int, str]
    """Why a run failed, by its seed."""
    answers: int | None
    wins: Spread | None
    """On the answers that it trained on."""
    mean_guesses: Spread | None
    held_out_win_share: Spread | None
    forced_win_share: Spread | None
    best_fitness: Spread | None

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def rows_of(plan: Plan, outcomes: list[Outcome]) -> list[SweepRow]:
    return [_row(case, [each for each in outcomes if each.case is case]) for case in plan.cases]


def as_csv(outcomes: list[Outcome]) -> str:
    varied = list(dict.fromkeys(name for each in outcomes for name in each.case.varied))
    figures = [n for n in ("answers", *FIGURES) if any(n in each.figures for each in outcomes)]
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    # A setting may be called like a figure, as `answers` is.
    settings = [f"setting_{name}" if name in ("answers", *FIGURES) else name for name in varied]
    table.writerow(["case", *settings, "seed", *figures, "folder", "error"])
    for case, seed, values, error in outcomes:
        cells = [case.name, *(case.varied.get(name) for name in varied), seed]
        cells += [*(values.get(name) for name in figures), case.folder_of(seed), error]
        table.writerow(map(_as_text, cells))
    return text.getvalue()


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell


def _row(case: Case, outcomes: list[Outcome]) -> SweepRow:
    finished = [each.figures for each in outcomes if not each.error]

    def spread(name: str, per: str | None = None) -> Spread | None:
        values = [run[name] / (run[per] if per else 1) for run in finished if name in run]
        if not values:
            return None
        return Spread(statistics.fmean(values), statistics.stdev(values) if values[1:] else 0.0)

    return SweepRow(
        name=case.name,
        settings=case.varied,
        runs=len(finished),
        folders=tuple(case.folder_of(each.seed) for each in outcomes),
        errors={each.seed: each.error for each in outcomes if each.error},
        answers=finished[0]["answers"] if finished else None,
        wins=spread("wins"),
        mean_guesses=spread("mean_guesses"),
        held_out_win_share=spread("held_out_wins", per="held_out_games"),
        forced_win_share=spread("forced_wins", per="forced_games"),
        best_fitness=spread("best_fitness"),
    )
