"""What work costs the server's main thread."""

import math
from dataclasses import dataclass, fields

from mcmason.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Costs:
    """All in seconds."""

    tick: float = 0.0
    """The game's own work in each tick."""
    block: float = 0.0
    """For each cell that a fill, template or paste changes."""
    scan: float = 0.0
    """For each cell that is only looked at."""
    chunk_load: float = 0.0
    chunk_generate: float = 0.0
    """Instead of `chunk_load`, for new land."""
    save: float = 0.0
    """For each flush, however little it writes."""
    chunk_save: float = 0.0
    """For each changed chunk that a save writes."""

    def __post_init__(self) -> None:
        for each in fields(self):
            if not 0 <= (seconds := getattr(self, each.name)) < math.inf:
                raise InputError(f"The cost {each.name} cannot be {seconds}.", "Give 0 or more seconds.")


class Meter:
    """Adds up the cost of the work in hand."""

    def __init__(self, costs: Costs) -> None:
        self.costs = costs
        self.flushes = 0
        self.owed = 0.0

    def cells(self, visited: int, changed: int = 0) -> None:
        self.owed += changed * self.costs.block + (visited - changed) * self.costs.scan

    def chunk_loaded(self, generated: bool) -> None:
        self.owed += self.costs.chunk_generate if generated else self.costs.chunk_load

    def chunk_saved(self) -> None:
        self.owed += self.costs.chunk_save

    def flushed(self) -> None:
        self.flushes += 1
        self.owed += self.costs.save
