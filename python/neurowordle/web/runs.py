"""What the Runs screens show: the list of runs, and the page of one run or of several."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from neurowordle.reporting.page import training_of
from neurowordle.reporting.run import Run, is_in_use
from neurowordle.reporting.subjects import Subject
from neurowordle.system.errors import InputError
from neurowordle.web.catalogue import Catalogue
from neurowordle.web.watched import DAMAGE, Watched

MOST_COMPARED = 12
SWEEP_STATES = ("running", "failed", "crashed", "damaged")  # the first that any run has


class Row(NamedTuple):
    name: str
    state: str
    started: int = 0
    changed: int = 0
    """In nanoseconds, as is `started`."""
    run: Run | None = None
    note: str = ""
    """What a sweep holds, or why a run can't be read."""


def listing(catalogue: Catalogue) -> dict[str, Any]:
    """The runs that are going come first, and then the newest."""
    rows = [_row(catalogue, each) for each in catalogue.all().values() if not each.in_sweep]
    rows.sort(key=lambda row: (row.state != "running", -row.started, row.name))
    return {"rows": rows, "roots": catalogue.roots, "links": catalogue.skipped_links}


def versions(catalogue: Catalogue, names: Sequence[str]) -> list[object]:
    """They change whenever `training` would."""
    found: list[object] = []
    for name in names[:MOST_COMPARED]:
        for watched in _with_members(catalogue, name):
            try:
                found.append((watched.name, watched.version()))
            except DAMAGE as error:
                found.append(str(error))
    return found


def training(catalogue: Catalogue, names: Sequence[str]) -> dict[str, Any]:
    """A run that can't be read is named among the problems, and the others are shown."""
    if not 1 <= len(names) <= MOST_COMPARED:
        raise InputError(f"choose from 1 to {MOST_COMPARED} runs in the list, and then Compare")
    subjects: list[Subject] = []
    members: list[Watched] = []
    problems: list[str] = []

    def whole_runs(group: Sequence[Watched]) -> Iterator[Run]:
        for watched in group:
            members.append(watched)
            try:
                yield watched.run()
            except DAMAGE as error:
                problems.append(f"the run {watched.name} can't be read: {error}")
            if line := watched.reader.damaged_line:
                problems.append(
                    f"in {watched.name}, line {line:,} of its metrics is damaged, and is left out"
                )

    for name in names:
        try:
            watched = catalogue.find(name)
            if not watched.is_sweep:
                subjects += [Subject(name, runs=(run,)) for run in whole_runs([watched])]
                continue
            prefix = f"{name}: " if names[1:] else ""
            for case, seeds, group in _cases(catalogue, watched):
                subjects.append(Subject(prefix + case, runs=(*whole_runs(group),), seeds=seeds))
        except DAMAGE as error:
            problems.append(str(error))
    is_one_run = len(names) == len(subjects) == 1 and subjects[0].run is not None
    links = [watched.name for watched in members if [watched.name] != list(names)]
    return training_of(subjects) | {"problems": problems, "links": links, "is_one_run": is_one_run}


def _cases(catalogue: Catalogue, sweep: Watched) -> Iterator[tuple[str, int, list[Watched]]]:
    """Each case's name, its number of seeds, and those of its runs that have started."""
    by_path = {watched.path: watched for watched in catalogue.all().values()}
    for name, folders in sweep.cases():
        yield name, len(folders), [by_path[folder] for folder in folders if folder in by_path]


def _with_members(catalogue: Catalogue, name: str) -> list[Watched]:
    try:
        watched = catalogue.find(name)
        cases = list(_cases(catalogue, watched)) if watched.is_sweep else []
    except DAMAGE:
        return []
    return [watched, *(member for _, _, group in cases for member in group)]


def _row(catalogue: Catalogue, watched: Watched) -> Row:
    try:
        times = [changed for changed, _ in watched.stamps().values()] or [0]
        if not watched.is_sweep:
            run = watched.glance()
            return Row(watched.name, run.state, min(times), max(times), run)
        cases = list(_cases(catalogue, watched))
    except DAMAGE as error:
        return Row(watched.name, "damaged", note=str(error))
    states = [_row(catalogue, member).state for _, _, group in cases for member in group]
    finished, planned = states.count("finished"), sum(seeds for _, seeds, _ in cases)
    otherwise = "finished" if finished == planned else "stopped"
    states += ["running"] * is_in_use(watched.path)  # it may be between two runs
    state = next((state for state in SWEEP_STATES if state in states), otherwise)
    note = (
        f"A sweep of {len(cases):,} settings: {finished:,} of its {planned:,} runs have finished."
    )
    return Row(watched.name, state, min(times), note=note)
