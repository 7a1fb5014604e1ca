"""The shape of redstone wire. Its power is left as it was given."""

from mcmason.sandbox.physics.block import Block, Rule
from mcmason.sandbox.physics.level import Level
from mcmason.sandbox.physics.shapes import CUBE
from mcmason.sandbox.world.directions import AXES, CLOCKWISE, DOWN, HORIZONTAL, NAMES, UP, beside
from mcmason.volume import Position

_WIRE = "redstone_wire"
_SIGNAL_SOURCES = (
    *("redstone_torch", "redstone_wall_torch", "redstone_block", "lever", "_button", "_pressure_plate"),
    *("comparator", "detector_rail", "daylight_detector", "tripwire_hook", "trapped_chest", "target"),
    *("lectern", "lightning_rod", "sculk_sensor", "jukebox", _WIRE),
)
_INSULATORS = (
    *("glass", "_leaves", "glowstone", "beacon", "redstone_block", "observer", "piston", "tnt"),
    *("sea_lantern", "_grate", "_bulb"),
)


class Wire(Rule):
    def placed(self, level: Level, at: Position, block: Block, old: Block) -> None:
        if old.name != _WIRE:  # this reaches the wire itself, so it never floats
            level.notify_around(beside(at, UP))
            level.notify_around(beside(at, DOWN))

    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if toward == DOWN:
            return block
        sides = {side: _connection(level, at, side) for side in HORIZONTAL}
        had = {side: block[NAMES[side]] != "none" for side in HORIZONTAL}
        if toward != UP and had[toward] == (sides[toward] != "none") and not all(had.values()):
            return block.having(**{NAMES[toward]: sides[toward]})
        joined = {side for side, how in sides.items() if how != "none"}
        if joined or any(had.values()):  # a dot stays a dot, and a loose end runs straight on
            for side in set(HORIZONTAL) - joined:
                if not joined & {CLOCKWISE[side], CLOCKWISE[side] ^ 1}:
                    sides[side] = "side"
        return block.having(**{NAMES[side]: how for side, how in sides.items()})

    def reshape_diagonals(self, level: Level, at: Position, block: Block) -> None:
        for side in HORIZONTAL:
            if block[NAMES[side]] != "none" and level[beside(at, side)].name != _WIRE:
                for step in (DOWN, UP):
                    if level[diagonal := beside(beside(at, side), step)].name == _WIRE:
                        level.reshape(diagonal, side ^ 1, level[beside(at, step)])


def _conducts(block: Block) -> bool:
    if block.name in ("soul_sand", "mud"):
        return True
    return block.shape == CUBE and not block.name.endswith(_INSULATORS) and block.name != "ice"


def _connection(level: Level, at: Position, side: int) -> str:
    there = beside(at, side)
    other = level[there]
    climbable = other.sturdy[UP] or other.name.endswith(("hopper", "_trapdoor"))
    if climbable and level[beside(there, UP)].name == _WIRE and not _conducts(level[beside(at, UP)]):
        return "up" if other.sturdy[side ^ 1] else "side"
    if other.name == "repeater":
        direct = AXES[other.facing] == AXES[side]
    else:
        direct = other.facing == side if other.name == "observer" else other.name.endswith(_SIGNAL_SOURCES)
    return "side" if direct or (not _conducts(other) and level[beside(there, DOWN)].name == _WIRE) else "none"
