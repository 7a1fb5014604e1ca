"""Rails: a new one picks its shape from those around it, whatever shape it was given, and bends them too."""

from mcmason.sandbox.physics.block import Block, Rule
from mcmason.sandbox.physics.level import Level
from mcmason.sandbox.physics.support import has_rim
from mcmason.sandbox.world.directions import BY_NAME, DOWN, EAST, NAMES, NORTH, SOUTH, UP, WEST, beside
from mcmason.volume import Position

_SIDES = (NORTH, SOUTH, WEST, EAST)
_CURVES = ((SOUTH, EAST), (SOUTH, WEST), (NORTH, EAST), (NORTH, WEST))
"""In the order that an unpowered junction prefers them."""


class Rail(Rule):
    def placed(self, level: Level, at: Position, block: Block, old: Block) -> None:
        if old.name != block.name:
            _Track(level, at).lay()
            if block.name != "rail" and level[at].name == block.name:
                self.notified(level, at, level[at])

    def notified(self, level: Level, at: Position, block: Block) -> None:
        slope, _, side = block["shape"].partition("_")
        supports = [DOWN, BY_NAME[side]] if slope == "ascending" else [DOWN]
        if not all(has_rim(level[beside(at, each)]) for each in supports):
            level.destroy(at)


def _is_rail(block: Block) -> bool:
    return block.name.endswith("rail")


def _track_near(level: Level, at: Position) -> "_Track | None":
    cells = (at, beside(at, UP), beside(at, DOWN))
    return next((_Track(level, each) for each in cells if _is_rail(level[each])), None)


class _Track:
    def __init__(self, level: Level, at: Position) -> None:
        self.level, self.at, self.block = level, at, level[at]
        self.ends = self._ends_of(self.block["shape"])

    def lay(self) -> None:
        sides = {side for side in _SIDES if self._free_track(beside(self.at, side))}
        shape = self._curve(sides) or self._straight(sides)
        if sides & {NORTH, SOUTH} and sides & {WEST, EAST} and self.block.name != "rail":
            shape = self.block["shape"]
        self._take(self._sloped(shape) if shape else self.block["shape"])
        for end in self.ends:
            if other := self._free_track(end):
                other._join(self)

    def _join(self, new: "_Track") -> None:
        self.ends.append(new.at)
        sides = {side for side in _SIDES if self._leads_to(beside(self.at, side))}
        curve = self._curve(sides) if len(sides) == 2 else ""
        self._take(curve or self._sloped(self._straight(sides) or "north_south"))

    def _free_track(self, at: Position) -> "_Track | None":
        """The track there, if it leads here or has an end that no other track answers."""
        other = _track_near(self.level, at)
        if other is None:
            return None
        answers = (_track_near(self.level, end) for end in other.ends)
        other.ends = [each.at for each in answers if each and each._leads_to(other.at)]
        return other if other._leads_to(self.at) or len(other.ends) != 2 else None

    def _leads_to(self, at: Position) -> bool:
        return any((x, z) == (at[0], at[2]) for x, _, z in self.ends)

    def _curve(self, sides: set[int]) -> str:
        curves = _CURVES if self.block.name == "rail" else ()
        return next((f"{NAMES[a]}_{NAMES[b]}" for a, b in curves if {a, b} <= sides), "")

    @staticmethod
    def _straight(sides: set[int]) -> str:
        return "east_west" if sides & {WEST, EAST} else "north_south" if sides else ""

    def _sloped(self, shape: str) -> str:
        for side in {"north_south": (SOUTH, NORTH), "east_west": (WEST, EAST)}.get(shape, ()):
            if _is_rail(self.level[beside(beside(self.at, side), UP)]):
                return f"ascending_{NAMES[side]}"
        return shape

    def _take(self, shape: str) -> None:
        self.ends = self._ends_of(shape)
        self.level.set(self.at, self.block.having(shape=shape), notify=True)

    def _ends_of(self, shape: str) -> list[Position]:
        first, second = shape.split("_")
        if first == "ascending":
            return [beside(self.at, BY_NAME[second] ^ 1), beside(beside(self.at, BY_NAME[second]), UP)]
        return [beside(self.at, BY_NAME[first]), beside(self.at, BY_NAME[second])]
