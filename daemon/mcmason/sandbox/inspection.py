"""The live world as a volume, read without loading or saving anything."""

from typing import Any

import numpy as np

from mcmason.sandbox.nbt.export import to_nbtlib
from mcmason.sandbox.world.dimension import Dimension
from mcmason.volume import UNSET, BlockEntity, Box, Volume


def read_volume(dimension: Dimension, box: Box) -> Volume:
    """Cells beyond the world's height are unset."""
    states, cells, entities = dimension.states, np.zeros(box.shape, np.uint16), {}
    exported: dict[int, tuple[object, Any]] = {}  # holds each source too, so that its id is not reused
    present = np.zeros(1 << 16, np.bool_)
    inside = box.overlap(dimension.bounds)
    for chunk, part in inside.columns(16) if inside else ():
        column = dimension.peek(chunk)
        cells[part.slices(box)] = shifted = column.view(part) + 1
        present[shifted] = True
        for position, data in column.entities.items():
            if part.holds(position):
                if id(data) not in exported:
                    exported[id(data)] = (data, to_nbtlib(data))
                kind = f"minecraft:{states.entity_kinds[column.state_at(position)]}"
                entities[position] = BlockEntity(kind, exported[id(data)][1], states.data_version)
    palette = (UNSET, *(states.texts[number - 1] for number in np.flatnonzero(present).tolist()))
    return Volume(box.low, palette, np.cumsum(present, dtype=np.uint16)[cells], states.data_version, entities)
