"""Blocks whose state or kind follows from what is beside them."""

from mcmason.sandbox.physics.block import Block, Rule, text_of
from mcmason.sandbox.physics.level import Level
from mcmason.sandbox.world.directions import ALL, DOWN, NAMES, UP, beside
from mcmason.sandbox.world.states import WATER
from mcmason.volume import Position

_FARTHEST_LEAF = 7
_CORAL_TICKS = 60
_TRUNKS = ("_log", "_wood", "_hyphae", "crimson_stem", "warped_stem")


class Snowy(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if toward != UP:
            return block
        return block.having(snowy=text_of(other.name in ("snow", "snow_block", "powder_snow")))


class Campfire(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        return block.having(signal_fire=text_of(other.name == "hay_block")) if toward == DOWN else block


class HugeMushroom(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        return block.having(**{NAMES[toward]: "false"}) if other.name == block.name else block


class AttachedStem(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        fruit = block.name.split("_")[1]
        if toward != block.facing or other.name == fruit:
            return block
        return level.blocks.named(f"{fruit}_stem", age="7")


class Stalk(Rule):
    """Of kelp and the long vines, only the last block is the tip."""

    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        tip = block.name.removesuffix("_plant")
        if toward != (UP if tip in ("kelp", "twisting_vines") else DOWN):
            return block
        name = f"{tip}_plant" if other.name.removesuffix("_plant") == tip else tip
        return block if name == block.name else level.blocks.named(name, berries=block["berries"])


class Trodden(Rule):
    """Farmland and paths turn to dirt under a solid block."""

    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if toward == UP and _smothers(other):
            level.schedule(at, block.name, 1)
        return block

    def tick(self, level: Level, at: Position, block: Block) -> None:
        if block.name != "farmland" or _smothers(level[beside(at, UP)]):
            level.set(at, level.blocks.named("dirt"), notify=True)


def _smothers(block: Block) -> bool:
    return block.is_solid and not block.name.endswith(("_fence_gate", "moving_piston"))


class Leaves(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if _distance(other) or block["distance"] != "1":
            level.schedule(at, block.name, 1)
        return block

    def tick(self, level: Level, at: Position, block: Block) -> None:
        nearest = min(_distance(level[beside(at, side)]) for side in ALL)
        level.set(at, block.having(distance=str(min(nearest + 1, _FARTHEST_LEAF))), notify=True)


def _distance(block: Block) -> int:
    if block.name.endswith("_leaves"):
        return int(block["distance"])
    return 0 if block.name.endswith(_TRUNKS) else _FARTHEST_LEAF


class Coral(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if _is_dry(level, at, block):
            level.schedule(at, block.name, _CORAL_TICKS)
        return block

    def tick(self, level: Level, at: Position, block: Block) -> None:
        if _is_dry(level, at, block):
            level.set(at, level.blocks.named(f"dead_{block.name}", **block.properties))


def _is_dry(level: Level, at: Position, block: Block) -> bool:
    return block.fluid != WATER and all(level[beside(at, side)].fluid != WATER for side in ALL)
