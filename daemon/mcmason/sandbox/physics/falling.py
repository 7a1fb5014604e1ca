"""Blocks that fall. They leave at a scheduled tick, as in the game, and land in that same tick."""

import re

from mcmason.sandbox.entities.dropping import drop_stacks
from mcmason.sandbox.physics.block import Block, Rule, text_of
from mcmason.sandbox.physics.level import Level
from mcmason.sandbox.physics.loot import loot_of
from mcmason.sandbox.world.directions import ALL, DOWN, HORIZONTAL, UP, beside
from mcmason.sandbox.world.states import WATER
from mcmason.volume import Position

_REPLACEABLE = re.compile(
    r"""(cave_|void_)?air|water|lava|(soul_)?fire|(short_|tall_)?(dry_|sea)?grass|(large_)?fern|(dead_)?bush|vine
    |glow_lichen|resin_clump|light|snow|structure_void|bubble_column|(crimson|warped|hanging)_roots
    |nether_sprouts|leaf_litter""",
    re.VERBOSE,
)
_POWDER = "_concrete_powder"
_UNSTABLE = 7


class Falling(Rule):
    def placed(self, level: Level, at: Position, block: Block, old: Block) -> None:
        level.schedule(at, block.name, 5 if block.name == "dragon_egg" else 2)

    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if block.name.endswith(_POWDER) and any(
            (near := level[beside(at, side)]).fluid == WATER and not near.sturdy[side ^ 1]
            for side in ALL
            if side != DOWN or level[at].fluid == WATER
        ):
            return _hardened(level, block)
        self.placed(level, at, block, block)
        return block

    def tick(self, level: Level, at: Position, block: Block) -> None:
        if _REPLACEABLE.fullmatch(level[beside(at, DOWN)].name):
            _fall(level, at, block)


class Scaffolding(Rule):
    def placed(self, level: Level, at: Position, block: Block, old: Block) -> None:
        level.schedule(at, block.name, 1)

    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        level.schedule(at, block.name, 1)
        return block

    def tick(self, level: Level, at: Position, block: Block) -> None:
        below = level[beside(at, DOWN)]
        stacked = below.name == block.name
        distance = int(below["distance"]) if stacked else 0 if below.sturdy[UP] else _UNSTABLE
        for other in (level[beside(at, side)] for side in HORIZONTAL):
            if other.name == block.name:
                distance = min(distance, int(other["distance"]) + 1)
        if distance < _UNSTABLE:
            bottom = text_of(distance > 0 and not stacked)
            level.set(at, block.having(distance=str(distance), bottom=bottom), notify=True)
        elif int(block["distance"]) == _UNSTABLE and not below.shape:
            _fall(level, at, block)
        else:
            level.destroy(at)


def _hardened(level: Level, powder: Block) -> Block:
    return level.blocks.named(powder.name.removesuffix("_powder"))


def _fall(level: Level, at: Position, block: Block) -> None:
    """It becomes an item if it lands inside a block that it cannot replace, such as a torch or slab."""
    level.destroy(at, drop=False)
    while not level[at].shape:
        below = level[beside(at, DOWN)]
        if block.name.endswith(_POWDER) and level[at].fluid == WATER:
            block = _hardened(level, block)
            break
        if below.walls[UP]:
            break
        at = beside(at, DOWN)
        if not level.dimension.bounds.holds(at):
            return
    if _REPLACEABLE.fullmatch(level[at].name) and not block.name.startswith("suspicious_"):
        level.set(at, block, notify=True)
    else:
        drop_stacks(level.dimension, at, loot_of(block, level.dimension.states))
