"""Cutting a write into pieces that one command can take, and keeping water out of dry blocks."""

from collections.abc import Callable, Iterator

import numpy as np

from mcmason.blocks import short_name
from mcmason.plan.compare import touching
from mcmason.volume import Box, Mask, Volume, shifted

_ALWAYS_WET = ("bubble_column", "kelp", "kelp_plant", "seagrass", "tall_seagrass")


def pieces(write: Volume, size: Callable[[], int]) -> Iterator[Volume]:
    """Parts of `write`, each cropped to at most `size()` set cells, which is asked anew for each."""
    mask = write.is_set
    box = write.bounds(mask)
    if box is None:
        return
    count, most_cells = int(np.count_nonzero(mask)), size()
    write, mask = write.within(box), mask[box.slices(write.box)]
    if count <= most_cells:
        yield write
        return
    axis = int(np.argmax(mask.shape))
    totals = np.cumsum(mask.sum(axis=tuple(other for other in range(3) if other != axis)))
    parts = -(-count // most_cells)
    cut = int(np.clip(np.searchsorted(totals, count * (parts // 2) / parts, "right"), 1, len(totals) - 1))
    along = (1, 2, 0)[axis]
    x, y, z = (cut if index == along else 0 for index in range(3))
    upper = Box(shifted(box.low, (x, y, z)), box.high)
    x, y, z = (cut if index == along else box.size[index] for index in range(3))
    for part in (Box.sized(box.low, (x, y, z)), upper):
        yield from pieces(write.within(part), size)


def is_wet(state: str) -> bool:
    return "waterlogged=true" in state or short_name(state) in ("water", "lava", *_ALWAYS_WET)


def would_soak(write: Volume, current: Volume) -> Mask:
    """Dry cells of `write` that a template would waterlog: those in or beside water already there."""
    dry = write.where(lambda state: "waterlogged=false" in state)
    if not dry.any():
        return dry
    near_water = touching(current.where(is_wet))
    return dry & near_water[write.box.slices(current.box)]
