"""Where frames and paintings are: their cell, their wall and the space they take."""

import math
from collections.abc import Iterator
from itertools import product

from mcmason.sandbox.nbt.tags import Array, Compound, child
from mcmason.sandbox.world.directions import AXES, CLOCKWISE, EAST, NORTH, SOUTH, STEPS, WEST, beside
from mcmason.volume import Position

Bounds = tuple[float, ...]
"""The lowest x, y and z, then the highest."""

PAINTING = "minecraft:painting"
HANGING = ("minecraft:item_frame", "minecraft:glow_item_frame", PAINTING)
CHECK_TICKS = 100
TILE_KEYS = ("TileX", "TileY", "TileZ")

_PAINTING_FACINGS = (SOUTH, WEST, NORTH, EAST)
_THICKNESS, _FRAME_SIDE = 1 / 16, 0.75
_PAINTINGS_BY_SIZE = {
    (1, 1): "kebab aztec alban aztec2 bomb plant wasteland meditative",
    (2, 1): "pool courbet sea sunset creebet",
    (1, 2): "wanderer graham prairie_ride",
    (2, 2): "match bust stage void skull_and_roses wither earth wind water fire baroque humble",
    (4, 2): "fighters changing finding lowmist passage",
    (3, 3): "bouquet cavebird cotan endboss fern owlemons sunflowers tides dennis",
    (4, 3): "skeleton donkey_kong",
    (3, 4): "backyard pond",
    (4, 4): "pointer pigscene burning_skull unpacked orb",
}
PAINTING_SIZES = {
    f"minecraft:{name}": size for size, names in _PAINTINGS_BY_SIZE.items() for name in names.split()
}


def anchor_of(data: Compound) -> Position | None:
    """The cell that it hangs in, if the data says."""
    listed = data.get("block_pos")
    given = listed.tags() if isinstance(listed, Array) else [data.get(key) for key in TILE_KEYS]
    values = [each for each in given if isinstance(each, int)]
    return (values[0], values[1], values[2]) if len(values) == 3 else None


def facing_of(data: Compound) -> int:
    number: int = abs(child(data, "facing", int) or child(data, "Facing", int))
    return _PAINTING_FACINGS[number % 4] if data["id"] == PAINTING else number % 6


def hanging_bounds(data: Compound) -> Bounds:
    """A painting of even width or height reaches further to its viewer's right, and upwards."""
    facing, anchor = facing_of(data), anchor_of(data) or (0, 0, 0)
    centre = [at + 0.5 - step * (1 - _THICKNESS) / 2 for at, step in zip(anchor, STEPS[facing], strict=True)]
    size = [_FRAME_SIDE] * 3
    if data["id"] == PAINTING:
        width, height = PAINTING_SIZES[data.get("variant") or data["Motive"]]
        right = CLOCKWISE[facing] ^ 1
        size = [width, height, width]
        centre[AXES[right]] += STEPS[right][AXES[right]] * (1 - width % 2) / 2
        centre[1] += (1 - height % 2) / 2
    size[AXES[facing]] = _THICKNESS
    return tuple(at + sign * extent / 2 for sign in (-1, 1) for at, extent in zip(centre, size, strict=True))


def cells_of(bounds: Bounds) -> Iterator[Position]:
    xs, ys, zs = (range(math.floor(bounds[axis]), math.ceil(bounds[axis + 3])) for axis in range(3))
    return product(xs, ys, zs)


def wall_of(data: Compound) -> list[Position]:
    return [beside(at, facing_of(data) ^ 1) for at in cells_of(hanging_bounds(data))]


def overlaps(a: Bounds, b: Bounds) -> bool:
    return all(a[axis] < b[axis + 3] and b[axis] < a[axis + 3] for axis in range(3))
