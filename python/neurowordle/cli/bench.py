from typing import Annotated

from typer import Argument, Option

from neurowordle.cli import options
from neurowordle.cli.output import print_conditions, print_json, short_count, stderr, stdout
from neurowordle.network.benchmark import bench
from neurowordle.network.model import Model


def bench_command(
    model: Annotated[str, Argument(metavar="MODEL", help="A model file, or a bundled one.")],
    population: Annotated[
        int | None, Option(help="Copies to play. By default, 512 on the GPU and 64 on the CPU.")
    ] = None,
    mask: options.MaskOption = None,
    hard: options.HardOption = False,
    answers: Annotated[str, options.ANSWERS] = "original",
    device: options.DeviceOption = "auto",
    threads: options.ThreadsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Time the evaluation of mutated copies of a model on every answer."""
    loaded, chosen = Model.load(model), options.announced_device(device, threads)
    with stderr.status("timing"):
        result = bench(
            loaded, population=population, answers=answers, mask=mask, hard=hard, device=chosen
        )
    if as_json:
        print_json(result.as_json())
        return
    speed = short_count(result.games_per_second)
    stdout.print(f"{speed} games a second on {result.hardware}", style="bold")
    stdout.print(
        f"{result.population:,} genomes of {result.games:,} games; on average "
        f"{result.wins:,.1f} wins and {result.boards:,.1f} distinct boards"
    )
    print_conditions(result.conditions)
