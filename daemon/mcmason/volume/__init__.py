"""Boxes and volumes."""

from mcmason.volume.box import Box, Chunk, Position, format_position, relative, shifted
from mcmason.volume.volume import MOST_STATES, UNSET, BlockEntity, Cells, Entity, Mask, Volume

__all__ = [
    "MOST_STATES",
    "UNSET",
    "BlockEntity",
    "Box",
    "Cells",
    "Chunk",
    "Entity",
    "Mask",
    "Position",
    "Volume",
    "format_position",
    "relative",
    "shifted",
]
