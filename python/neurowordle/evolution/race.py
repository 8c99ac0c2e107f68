"""The openers that are forced on islands, and the race after which one island takes over."""

from neurowordle.evolution.settings import ResolvedSettings


class Race:
    def __init__(self, settings: ResolvedSettings) -> None:
        self.until, self.generations = settings.race_until, settings.race_for
        self.openers = [*(settings.openers or [settings.opener] * settings._island_count())]
        """What is forced on each island that is still there, or None."""

    @property
    def is_undecided(self) -> bool:
        return len(self.openers) > 1 and (self.until, self.generations) != (None, None)

    def is_due(self, generation: int, progress: float) -> bool:
        if not self.is_undecided:
            return False
        return progress >= (self.until or 0) and generation >= (self.generations or 0)

    def decide(self, winner: int) -> None:
        self.openers = [self.openers[winner]]

    def forced_on(self, genomes: int) -> list[str | None] | None:
        """The opener of each of so many genomes, which are in the order of their islands."""
        each = genomes // len(self.openers)
        return [word for word in self.openers for _ in range(each)] if self.openers[0] else None
