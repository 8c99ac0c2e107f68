from typing import Annotated, Any, Literal

from typer import Argument

from neurowordle.cli import options, runs
from neurowordle.cli.setting_flags import with_setting_flags
from neurowordle.runs.methods import method_for
from neurowordle.training.settings import Imitation, Reinforcement


@with_setting_flags(Imitation, Reinforcement, leave_out=("algorithm",))
def train_command(
    method: Annotated[
        Literal["imitate", "reinforce"],
        Argument(help="Learn a teacher's moves, or learn from the network's own games."),
    ],
    out: runs.OutOption,
    config: runs.ConfigOption = None,
    resuming: runs.ResumeOption = False,
    hard: options.HardOption = False,
    tensorboard: runs.TensorboardOption = False,
    device: runs.DeviceOption = None,
    threads: options.ThreadsOption = None,
    as_json: options.JsonOption = False,
    **flags: Any,
) -> None:
    """Train the network with gradients. A generation is one step. It needs the extra `train`."""
    flags |= {"hard": hard, "device": device, "threads": threads}
    runs.carry_out(method_for(method).settings, out, config, flags, resuming, tensorboard, as_json)
