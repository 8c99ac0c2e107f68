from typing import Any

from neurowordle.cli import options, runs
from neurowordle.cli.serve import WatchOption, watched
from neurowordle.cli.setting_flags import with_setting_flags
from neurowordle.evolution.settings import Settings


@with_setting_flags(Settings)
def evolve_command(
    out: runs.OutOption,
    config: runs.ConfigOption = None,
    resuming: runs.ResumeOption = False,
    hard: options.HardOption = False,
    tensorboard: runs.TensorboardOption = False,
    watch: WatchOption = False,
    device: runs.DeviceOption = None,
    threads: options.ThreadsOption = None,
    ray: runs.RayOption = None,
    workers: runs.WorkersOption = None,
    as_json: options.JsonOption = False,
    **flags: Any,
) -> None:
    """Evolve a network, from random weights or a model. Ctrl-C keeps the best so far."""
    flags |= {"hard": hard, "device": device, "threads": threads}
    with watched(out, watch):
        runs.carry_out(Settings, out, config, flags, resuming, tensorboard, as_json, ray, workers)
