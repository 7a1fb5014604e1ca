"""Finding the few cells of a large change that physics has to visit. The rest are written as arrays."""

import numpy as np

from mcmason.volume import Box, Cells, Mask, Position

INNER = (slice(1, -1),) * 3
"""A box within the array of that box grown by one."""


def touching(mask: Mask) -> Mask:
    """The inner cells that are in `mask` or share a face with one that is."""
    near: Mask = mask[INNER] | mask[:-2, 1:-1, 1:-1] | mask[2:, 1:-1, 1:-1]
    near |= mask[1:-1, :-2, 1:-1] | mask[1:-1, 2:, 1:-1] | mask[1:-1, 1:-1, :-2] | mask[1:-1, 1:-1, 2:]
    return near


def in_order(box: Box, mask: Mask, order: tuple[int, int, int]) -> list[Position]:
    """The cells of `mask`, as the game walks them."""
    found = np.nonzero(mask.transpose(order))
    ys, zs, xs = (found[order.index(axis)].tolist() for axis in range(3))
    x0, y0, z0 = box.low
    return [(x0 + x, y0 + y, z0 + z) for x, y, z in zip(xs, ys, zs, strict=True)]


def value_at(array: Cells | Mask, box: Box, at: Position) -> int:
    x0, y0, z0 = box.low
    return int(array.item(at[1] - y0, at[2] - z0, at[0] - x0))
