"""What `evolve` and `train` share: their options, and how a run is carried out and shown."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from neurowordle.cli import options
from neurowordle.cli.output import note, print_evaluation, print_json, stdout
from neurowordle.cli.progress import shown_run
from neurowordle.cli.setting_flags import given_by_flags
from neurowordle.evolution.default_algorithm import with_default_algorithm
from neurowordle.evolution.launch import read_config
from neurowordle.evolution.settings import Settings
from neurowordle.runs import launch
from neurowordle.runs.config import Given, Kind, overridden
from neurowordle.runs.folder import RunFolder
from neurowordle.runs.loop import Progress
from neurowordle.runs.methods import Machines, method_for
from neurowordle.runs.tensorboard import tensorboard_logger
from neurowordle.system.device import DeviceChoice
from neurowordle.system.errors import InputError
from neurowordle.system.user_code import running_own_code

INTERRUPTED = 130

OutOption = Annotated[Path, Option(metavar="DIR", help="The folder for the run.")]
ConfigOption = Annotated[
    Path | None, Option(metavar="FILE.toml", help="Any of the settings. Flags win.")
]
TensorboardOption = Annotated[bool, Option("--tensorboard", help="Also log to DIR/tensorboard.")]
ResumeOption = Annotated[bool, Option("--resume", help="Go on with the run in --out.")]
DeviceOption = Annotated[
    DeviceChoice | None, Option(help="auto, the default, takes the GPU if there is one.")
]
RayOption = Annotated[
    str | None,
    Option(metavar="local|ADDRESS", help="Share the work: on a private Ray, or on a cluster."),
]
WorkersOption = Annotated[
    int | None, Option(help="With --ray. By default one for each GPU, or else each machine.")
]


def carry_out(
    kind: Kind,
    out: Path,
    config: Path | None,
    flags: dict[str, Any],
    resuming: bool,
    tensorboard: bool,
    as_json: bool,
    ray: str | None = None,
    workers: int | None = None,
) -> None:
    """`flags` has the settings' flags, with `hard`, `device` and `threads`."""
    given, folder = _merged(kind, config, flags), RunFolder(out)
    device = options.announced_device(given.pop("device", "auto"), given.pop("threads", None))
    if resuming and folder.settings.exists():
        _require_kind(folder, kind)
    is_passed_over = False
    if kind is Settings and not (resuming and folder.holds_run()):
        given = with_default_algorithm(given, ray)
        is_passed_over = not given.keys() & {"algorithm", "recipe"}
    latest: Progress | None = None
    status = 0

    def observe(progress: Progress) -> None:
        nonlocal latest
        if resuming and not latest and not progress.generation and not folder.checkpoint.exists():
            note(f"{out} has no checkpoint, so the run starts afresh", "yellow")
        if is_passed_over and not latest:
            note("algorithm: ga, to suit the settings given; --algorithm move-es learns faster")
        latest = progress
        for observer in observers:
            observer(progress)

    try:
        with ExitStack() as stack:
            observers = [stack.enter_context(shown_run())]
            if tensorboard:
                observers.append(stack.enter_context(tensorboard_logger(out / "tensorboard")))
            stack.enter_context(running_own_code())
            run = launch.start_or_go_on if resuming else launch.start
            run(out, kind, given, Machines(device, ray, workers), observe)
    except KeyboardInterrupt:
        note("interrupted" + ("; --resume goes on from the last checkpoint" if latest else ""))
        status = INTERRUPTED
    if latest:
        note(f"the best network is in {folder.best}")
        _print_best(latest, as_json)
    raise Exit(status)


def _require_kind(folder: RunFolder, kind: Kind) -> None:
    method = method_for(folder.stored_settings().get("algorithm"))
    if method.settings is not kind:
        raise InputError(
            f"{folder.path} holds a run of `{method.command}`; resume it with that, "
            f"or start a new run --from {folder.best}"
        )


def _merged(kind: Kind, config: Path | None, flags: dict[str, Any]) -> Given:
    stored = read_config(config, kind, others=("hard", "device", "threads")) if config else {}
    if type(stored.get("threads", 1)) is not int:
        raise InputError(f"{config}: threads must be a whole number")
    return overridden(kind, stored, given_by_flags(kind, flags))


def _print_best(progress: Progress, as_json: bool) -> None:
    best, held_out = progress.best, progress.held_out
    if as_json:
        print_json(best.as_json() | ({"held_out": held_out.as_json()} if held_out else {}))
        return
    print_evaluation(best, as_json)
    if held_out:
        stdout.print(f"Held out: {held_out}", style="bold")
