"""The formats of stored files. Each has a version of its own, and reads all its earlier ones."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from neurowordle.system.errors import InputError

Tensors = dict[str, NDArray[Any]]
Migration = Callable[[dict[str, Any], Tensors], None]
"""Changes a file's metadata and tensors in place, from one version to the next."""


@dataclass(frozen=True)
class Format:
    kind: str
    migrations: tuple[Migration, ...] = ()
    """The first turns version 1 into 2, and so on. Adding one raises the version."""

    @property
    def tag(self) -> dict[str, str]:
        """What a file of the current version has in its metadata."""
        return {"format": f"neurowordle-{self.kind}", "version": str(len(self.migrations) + 1)}

    def version_of(self, path: Path, metadata: dict[str, Any]) -> int:
        """Takes the tag out of the metadata, and refuses a file that this release can't read."""
        name, version = metadata.pop("format", None), metadata.pop("version", None)
        if name != self.tag["format"]:
            raise InputError(f"{path} is not a neurowordle {self.kind}: its format is {name!r}")
        known = [str(number + 1) for number in range(len(self.migrations) + 1)]
        if version not in known:
            raise InputError(
                f"{path} has format version {version!r}; "
                f"this release reads version {' or '.join(known)}"
            )
        return int(version)

    def migrate(self, version: int, metadata: dict[str, Any], tensors: Tensors) -> None:
        for migration in self.migrations[version - 1 :]:
            migration(metadata, tensors)


MODEL = Format("model")
CHECKPOINT = Format("checkpoint")
RUN = Format("run")
PARENTS = Format("parents")
RECIPE = Format("recipe")
SWEEP = Format("sweep")
