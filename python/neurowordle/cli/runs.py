"""What `evolve` and `train` share: their options, and how a run is carried out and shown."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from neurowordle.cli import options
from neurowordle.cli.output import note, print_evaluation, print_json, stdout
from neurowordle.cli.progress import shown_run
from neurowordle.evolution.cluster import Cluster
from neurowordle.game.spec import raised_mask
from neurowordle.network.model import Mask
from neurowordle.runs.config import read_config, require_known
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.launch import KINDS, resume, start
from neurowordle.runs.loop import Progress
from neurowordle.runs.settings import RunSettings, Tail
from neurowordle.runs.tensorboard import tensorboard_logger
from neurowordle.system.device import DeviceChoice
from neurowordle.system.errors import InputError

INTERRUPTED = 130
RIVALS = (("seconds", "generations"), ("opener", "openers"))  # a flag for one overrides both

OutOption = Annotated[Path, Option(metavar="DIR", help="The folder for the run.")]
ConfigOption = Annotated[
    Path | None, Option(metavar="FILE.toml", help="Any of the settings. Flags win.")
]
FromOption = Annotated[
    str | None,
    Option("--from", metavar="MODEL", help="Start from a model, not from random weights."),
]
SecondsOption = Annotated[float | None, Option(help="The budget in time. 120 by default.")]
GenerationsOption = Annotated[
    int | None, Option(help="The budget in generations, which makes the run repeatable.")
]
SeedOption = Annotated[int | None, Option(help="0 by default.")]
MaskOption = Annotated[
    Mask | None, Option(help="Which actions the network may choose. repeat by default.")
]
AnswersOption = Annotated[str | None, options.ANSWERS]
GuessesOption = Annotated[str | None, options.GUESSES]
ActionsOption = Annotated[
    str | None, Option(metavar="answers|guesses|FILE", help="The words that it may play.")
]
SampleOption = Annotated[
    int | None, Option(help="A smaller game: this many of the answers, drawn by the seed.")
]
HeldOutOption = Annotated[
    float | None, Option(help="The share of the answers to set aside and report apart.")
]
TailOption = Annotated[Tail | None, Option(help="How the embedding's tail starts.")]
CheckpointOption = Annotated[
    int | None, Option(help="In generations. By default, every 45 seconds.")
]
TensorboardOption = Annotated[bool, Option("--tensorboard", help="Also log to DIR/tensorboard.")]
ResumeOption = Annotated[bool, Option("--resume", help="Go on with the run in --out.")]
DeviceOption = Annotated[
    DeviceChoice | None, Option(help="auto, the default, takes the GPU if there is one.")
]


def carry_out(
    kind: type[RunSettings],
    *,
    out: Path,
    config: Path | None,
    tensorboard: bool,
    resuming: bool,
    as_json: bool,
    ray: str | None = None,
    workers: int | None = None,
    **flags: Any,
) -> None:
    """The other flags are settings, `hard`, `device` and `threads`. None or False is not given."""
    flags = {name: flag for name, flag in flags.items() if flag is not None and flag is not False}
    given = _merged(kind, config, flags)
    choice = given.pop("device", "auto"), given.pop("threads", None)
    require_known(given, kind)
    folder, cluster = RunFolder(out), Cluster.of(ray, workers)
    settings = None if resuming and folder.settings.exists() else kind(**given)
    if settings is None:
        _require_kind(folder, kind)
    chosen = options.announced_device(*choice)
    latest: Progress | None = None
    status = 0

    def observe(progress: Progress) -> None:
        nonlocal latest
        if resuming and not latest and progress.generation == 0:
            note(f"{out} has no checkpoint, so the run starts afresh", "yellow")
        latest = progress
        for observer in observers:
            observer(progress)

    try:
        with ExitStack() as stack:
            observers = [stack.enter_context(shown_run())]
            if tensorboard:
                observers.append(stack.enter_context(tensorboard_logger(out / "tensorboard")))
            if settings is None:
                resume(out, given, device=chosen, ray=ray, workers=workers, on_progress=observe)
            else:
                start(out, settings, chosen, observe, cluster)
    except KeyboardInterrupt:
        note("interrupted" + ("; --resume goes on from the last checkpoint" if latest else ""))
        status = INTERRUPTED
    if latest:
        note(f"the best network is in {folder.best}")
        _print_best(latest, as_json)
    raise Exit(status)


def _require_kind(folder: RunFolder, kind: type[RunSettings]) -> None:
    stored = folder.load_settings(KINDS)
    if not isinstance(stored, kind):
        command = "evolve" if isinstance(stored, KINDS["ga"]) else f"train {stored.algorithm}"
        raise InputError(
            f"{folder.path} holds a run of `{command}`; resume it with that, "
            f"or start a new run --from {folder.best}"
        )


def _merged(kind: type[RunSettings], config: Path | None, flags: dict[str, Any]) -> dict[str, Any]:
    stored = read_config(config, kind, others=("hard", "device", "threads")) if config else {}
    for rivals in RIVALS:
        if flags.keys() & rivals:
            stored = {name: value for name, value in stored.items() if name not in rivals}
    given = stored | flags
    hard = given.pop("hard", False)
    if type(hard) is not bool or type(given.get("threads", 1)) is not int:
        raise InputError(f"{config}: hard must be true or false, and threads a whole number")
    if hard:
        given["mask"] = raised_mask(given.get("mask", "repeat"), hard)
    return given


def _print_best(progress: Progress, as_json: bool) -> None:
    best, held_out = progress.best, progress.held_out
    if as_json:
        print_json(best.as_json() | ({"held_out": held_out.as_json()} if held_out else {}))
        return
    print_evaluation(best, as_json)
    if held_out:
        stdout.print(f"Held out: {held_out}", style="bold")
