"""Training the network by gradients. Nothing outside this package imports PyTorch."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from neurowordle.system.errors import InputError, missing_extra

# PyTorch loads on first use, so that the settings need none.
if TYPE_CHECKING:
    from neurowordle.training.torch_network import Network
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        require_torch()
        from neurowordle.training.torch_network import Network

        return Network


__all__ = ["Network"]


def require_torch() -> None:
    if find_spec("torch") is None:
        raise InputError(missing_extra("training by gradients", "train"))
