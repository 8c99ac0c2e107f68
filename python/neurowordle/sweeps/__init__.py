"""Sweeps: several settings times several seeds, at one budget and on one game."""

from neurowordle.sweeps.running import sweep
from neurowordle.sweeps.summary import Spread, SweepRow

__all__ = ["Spread", "SweepRow", "sweep"]
