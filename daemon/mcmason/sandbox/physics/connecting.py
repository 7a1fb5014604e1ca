"""Blocks that join up with their neighbours: fences, panes, walls, gates, stairs and tripwire."""

from mcmason.sandbox.physics.block import Block, Rule, text_of
from mcmason.sandbox.physics.level import Level
from mcmason.sandbox.physics.shapes import CENTRE, arm, faces
from mcmason.sandbox.world.directions import AXES, CLOCKWISE, DOWN, HORIZONTAL, NAMES, UP, beside
from mcmason.volume import Position

_NEVER_JOINED = ("_leaves", "barrier", "pumpkin", "jack_o_lantern", "melon", "shulker_box")
_THIN = ("_pane", "_bars", "_wall")
_RAISES_A_POST = ("_sign", "_banner", "_pressure_plate", "tripwire", "cactus_flower")
_OVER_ARM = {side: faces(arm(side, 2))[DOWN] for side in HORIZONTAL}


def _offers_a_face(other: Block, toward: int) -> bool:
    return other.sturdy[toward ^ 1] and not other.name.endswith(_NEVER_JOINED)


def _is_gate_in_line(other: Block, toward: int) -> bool:
    return other.name.endswith("_fence_gate") and AXES[other.facing] != AXES[toward]


class _Sides(Rule):
    def joins(self, block: Block, toward: int, other: Block) -> bool:
        raise NotImplementedError

    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if toward in (UP, DOWN):
            return block
        return block.having(**{NAMES[toward]: text_of(self.joins(block, toward, other))})


class Fence(_Sides):
    def joins(self, block: Block, toward: int, other: Block) -> bool:
        alike = (block.name == "nether_brick_fence") == (other.name == "nether_brick_fence")
        return (
            (alike and other.name.endswith("_fence"))
            or _offers_a_face(other, toward)
            or _is_gate_in_line(other, toward)
        )


class Pane(_Sides):
    def joins(self, block: Block, toward: int, other: Block) -> bool:
        return other.name.endswith(_THIN) or _offers_a_face(other, toward)


class Tripwire(_Sides):
    def joins(self, block: Block, toward: int, other: Block) -> bool:
        return other.name == "tripwire" or (other.name == "tripwire_hook" and other.facing == toward ^ 1)


class Wall(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if toward == DOWN:
            return block
        joined = {side: block[NAMES[side]] != "none" for side in HORIZONTAL}
        if toward != UP:
            joined[toward] = (
                other.name.endswith(_THIN) or _offers_a_face(other, toward) or _is_gate_in_line(other, toward)
            )
        above = other if toward == UP else level[beside(at, UP)]
        north, east, south, west = (
            "none" if not joined[side] else "tall" if above.walls[DOWN] & mask == mask else "low"
            for side, mask in _OVER_ARM.items()
        )
        straight = any(joined.values()) and all(joined[side] == joined[side ^ 1] for side in HORIZONTAL)
        if not straight or (above.name.endswith("_wall") and above["up"] == "true"):
            post = True
        elif north == south == "tall" or east == west == "tall":
            post = False
        else:
            standing_torch = above.name.endswith("torch") and not above["facing"]
            post = (
                standing_torch or above.name.endswith(_RAISES_A_POST) or above.walls[DOWN] & CENTRE == CENTRE
            )
        return block.having(north=north, east=east, south=south, west=west, up=text_of(post))


class Gate(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if AXES[toward] != AXES[CLOCKWISE[block.facing]]:
            return block
        ends = (other, level[beside(at, toward ^ 1)])
        return block.having(in_wall=text_of(any(each.name.endswith("_wall") for each in ends)))


class Stairs(Rule):
    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if toward in (UP, DOWN):
            return block
        facing = block.facing

        def facing_of_stairs(side: int) -> int | None:
            found = level[beside(at, side)]
            return found.facing if found.name.endswith("_stairs") and found["half"] == block["half"] else None

        for bend, side in (("outer", facing), ("inner", facing ^ 1)):
            turn = facing_of_stairs(side)
            if turn is None or AXES[turn] == AXES[facing]:
                continue
            if facing_of_stairs(turn ^ (bend == "outer")) != facing:  # a straight run wins over a corner
                return block.having(shape=f"{bend}_{'right' if turn == CLOCKWISE[facing] else 'left'}")
        return block.having(shape="straight")
