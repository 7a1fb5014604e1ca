"""Blocks of two cells: doors, tall plants, beds and double chests."""

from mcmason.sandbox.physics.block import Block, Rule
from mcmason.sandbox.physics.level import Level
from mcmason.sandbox.world.directions import CLOCKWISE, DOWN, UP
from mcmason.volume import Position

_DOORS_COPY_THEIR_BLOCK = 3698


class TwoHigh(Rule):
    """A half breaks without the other, and a door's half takes on the other's state."""

    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        half, is_door = block["half"], bool(block["hinge"])
        if toward != (UP if half == "lower" else DOWN):
            return block
        any_door = is_door and other["hinge"] and level.data_version >= _DOORS_COPY_THEIR_BLOCK
        if (other.name != block.name and not any_door) or other["half"] == half:
            return level.air
        return other.having(half=half) if is_door else block


class Bed(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if toward != block.facing ^ (block["part"] == "head"):
            return block
        if other.name != block.name or other["part"] == block["part"]:
            return level.air
        return block.having(occupied=other["occupied"])


class Chest(Rule):
    """A half without a partner turns single, and a single chest joins a half that points at it."""

    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        both_copper = block.name.endswith("copper_chest") and other.name.endswith("copper_chest")
        if (other.name != block.name and not both_copper) or toward in (UP, DOWN):
            return block.having(type="single") if _partner(block) == toward else block
        lone, offered = block["type"] == "single", other["type"] != "single"
        if lone and offered and other.facing == block.facing and _partner(other) == toward ^ 1:
            return block.having(type="left" if other["type"] == "right" else "right")
        return block


def _partner(chest: Block) -> int:
    return CLOCKWISE[chest.facing] ^ (chest["type"] != "left")
