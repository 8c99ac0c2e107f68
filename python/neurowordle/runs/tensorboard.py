"""A run's metrics, for TensorBoard."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from neurowordle.runs.loop import Observer, Progress
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError, missing_extra


@checked
@contextmanager
def tensorboard_logger(folder: str | os.PathLike[str]) -> Iterator[Observer]:
    """An `on_progress` that logs each check's numbers and opener by generation."""
    try:
        from tensorboardX import SummaryWriter
    except ImportError:
        raise InputError(missing_extra("logging for TensorBoard", "tensorboard")) from None

    writer: SummaryWriter | None = None

    def log(progress: Progress) -> None:
        nonlocal writer
        if writer is None:  # only now, so that a refused run leaves nothing behind
            # An absolute path, since the writer takes some prefixes for addresses in a cloud.
            # What an interrupted run logged after its checkpoint is purged.
            writer = SummaryWriter(
                str(Path(folder).absolute()), purge_step=progress.generation + 1, flush_secs=5
            )
        for name, value in (progress.metrics or {}).items():
            if isinstance(value, int | float) and name != "generation":
                writer.add_scalar(name, value, progress.generation)
            elif isinstance(value, str):
                writer.add_text(name, value, progress.generation)

    try:
        yield log
    finally:
        if writer is not None:
            writer.close()
