"""Sets of cells that can be stored, combined and used to scope a volume."""

from mcmason.inspect.selections.selecting import Flood, select_blocks, select_connected, select_seen
from mcmason.inspect.selections.selection import Selection

__all__ = ["Flood", "Selection", "select_blocks", "select_connected", "select_seen"]
