from typing import Annotated, Literal

from typer import Argument, Option

from neurowordle.cli import options, runs
from neurowordle.runs.launch import KINDS


def train_command(
    method: Annotated[
        Literal["imitate", "reinforce"],
        Argument(help="Learn a teacher's moves, or learn from the network's own games."),
    ],
    out: runs.OutOption,
    config: runs.ConfigOption = None,
    start_from: runs.FromOption = None,
    seconds: runs.SecondsOption = None,
    generations: runs.GenerationsOption = None,
    seed: runs.SeedOption = None,
    mask: runs.MaskOption = None,
    hard: options.HardOption = False,
    opener: options.OpenerOption = None,
    answers: runs.AnswersOption = None,
    guesses: runs.GuessesOption = None,
    actions: runs.ActionsOption = None,
    sample: runs.SampleOption = None,
    held_out: runs.HeldOutOption = None,
    tail: runs.TailOption = None,
    batch: Annotated[
        int | None, Option(help="In a step: boards for imitate, and games for reinforce.")
    ] = None,
    learning_rate: Annotated[float | None, Option(help="At its peak.")] = None,
    teacher: Annotated[
        str | None, Option(metavar="PLAYER", help="For imitate. optimal by default.")
    ] = None,
    pupil_boards: Annotated[
        bool,
        Option("--pupil-boards", help="For imitate: also learn the boards that the pupil reaches."),
    ] = False,
    forced_openers: Annotated[
        float | None, Option(help="For reinforce: the share of games with a random opener.")
    ] = None,
    forced_guesses: Annotated[
        float | None, Option(help="For reinforce: the share with a random second guess.")
    ] = None,
    checkpoint_every: runs.CheckpointOption = None,
    tensorboard: runs.TensorboardOption = False,
    resuming: runs.ResumeOption = False,
    device: runs.DeviceOption = None,
    threads: options.ThreadsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Train the network with gradients. A generation is one step. It needs the extra `train`."""
    flags = dict(locals())
    runs.carry_out(KINDS[flags.pop("method")], **flags)
