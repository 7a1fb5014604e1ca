"""Blocks held by more than one side: vines, lichen, bells and portals."""

from mcmason.sandbox.physics.block import Block, Rule
from mcmason.sandbox.physics.level import Level
from mcmason.sandbox.physics.shapes import CENTRE, FULL_FACE
from mcmason.sandbox.world.directions import AXES, DOWN, EAST, HORIZONTAL, NAMES, SOUTH, UP, beside
from mcmason.volume import Position

_LARGEST_PORTAL = 21


def _can_cling(other: Block, face: int) -> bool:
    return other.sturdy[face] or other.walls[face] == FULL_FACE


def _without(level: Level, block: Block, sides: list[int]) -> Block:
    block = block.having(**{NAMES[side]: "false" for side in sides})
    return block if any(block[name] == "true" for name in NAMES) else level.air


class Vine(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if toward == DOWN:
            return block
        above = level[beside(at, UP)]
        lost = [
            side
            for side in HORIZONTAL
            if block[NAMES[side]] == "true"
            and not _can_cling(level[beside(at, side)], side ^ 1)
            and not (above.name == "vine" and above[NAMES[side]] == "true")
        ]
        # The game tests the top face of the block above, not the face that the vine touches.
        return _without(level, block, lost if _can_cling(above, UP) else [*lost, UP])


class Lichen(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        return _without(level, block, [] if _can_cling(other, toward ^ 1) else [toward])


class Bell(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        attachment, sturdy = block["attachment"], other.sturdy[toward ^ 1]
        if attachment == "floor":
            return level.air if toward == DOWN and not sturdy else block
        if attachment == "ceiling":
            return level.air if toward == UP and other.faces[DOWN] & CENTRE != CENTRE else block
        if AXES[toward] != AXES[block.facing]:
            return block
        if attachment == "double_wall":
            return block if sturdy else block.having(attachment="single_wall", facing=NAMES[toward ^ 1])
        if toward == block.facing:
            return block if sturdy else level.air
        return block.having(attachment="double_wall") if sturdy else block


class Portal(Rule):
    """It breaks at a change in its plane, unless it fills a whole obsidian frame."""

    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        along = EAST if block["axis"] == "x" else SOUTH
        plane = (along, along ^ 1, UP, DOWN)
        if toward not in plane or other.name == block.name:
            return block
        inside, waiting = {at}, [at] if level[at].name == block.name else []
        while waiting and len(inside) <= _LARGEST_PORTAL**2:
            cell = waiting.pop()
            for neighbour in {beside(cell, side) for side in plane} - inside:
                if level[neighbour].name == block.name:
                    inside.add(neighbour)
                    waiting.append(neighbour)
                elif level[neighbour].name != "obsidian":
                    return level.air
        width, height = (len({cell[axis] for cell in inside}) for axis in (AXES[along], 1))
        fits = 2 <= width <= _LARGEST_PORTAL and 3 <= height <= _LARGEST_PORTAL
        return block if fits and len(inside) == width * height else level.air
