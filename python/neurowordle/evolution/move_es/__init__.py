"""Move ES: an evolution strategy in which each mutant plays one move. See docs/evolution.md."""

from neurowordle.evolution.move_es.strategy import MoveStrategy

__all__ = ["MoveStrategy"]
