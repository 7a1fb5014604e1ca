"""The one session that the console and every RCON connection share. A restart loses it."""

from collections import deque
from dataclasses import dataclass, field

from mcmason.sandbox.plugin.edits import Edit
from mcmason.sandbox.plugin.masks import BlockMask
from mcmason.sandbox.plugin.messages import RefusalError
from mcmason.sandbox.plugin.schematic import Clipboard
from mcmason.sandbox.world.dimension import Dimension
from mcmason.volume import Box, Position

_EDITS_KEPT = 15
_NO_SELECTION = "Make a region selection first."


@dataclass
class Selection:
    world: Dimension | None = None
    corners: dict[int, Position] = field(default_factory=dict)

    def corner(self, number: int) -> Position:
        if number not in self.corners:
            raise RefusalError(_NO_SELECTION)
        return self.corners[number]

    def box(self) -> Box:
        return Box.between(self.corner(1), self.corner(2))


@dataclass
class Session:
    effects: dict[str, str]
    """`On`, `Off` or `Delayed`, by side effect."""
    world: Dimension | None = None
    selection: Selection = field(default_factory=Selection)
    clipboard: Clipboard | None = None
    mask: BlockMask | None = None
    source_mask: BlockMask | None = None
    limit: int = -1
    fast: bool = False
    history: deque[Edit] = field(default_factory=lambda: deque(maxlen=_EDITS_KEPT))
    """For each edit, the one that takes it back."""

    def need_world(self) -> Dimension:
        if self.world is None:
            raise RefusalError("You need to provide a world (Try //world)")
        return self.world

    def need_clipboard(self) -> Clipboard:
        if self.clipboard is None:
            raise RefusalError("Your clipboard is empty. Use //copy first.")
        return self.clipboard

    def selection_here(self) -> Selection:
        """A change of world clears the selection only now. A paste does not ask, and uses the old pos1."""
        if self.selection.world is not self.need_world():
            self.selection = Selection(self.world)
        return self.selection

    def applies(self, effect: str) -> bool:
        return not self.fast and self.effects[effect] != "Off"
