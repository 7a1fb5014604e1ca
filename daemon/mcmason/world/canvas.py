"""Decoded chunks put together into the volume of one box."""

from typing import NamedTuple

import numpy as np
from nbtlib import Compound

from mcmason.blocks import AIR, block_entity_type, modernize
from mcmason.errors import InputError
from mcmason.nbt import NbtError
from mcmason.nbt.block_tags import take_block_entity_id
from mcmason.volume import MOST_STATES, UNSET, BlockEntity, Box, Cells, Chunk, Position, Volume

MOST_CELLS = 1_000_000_000
_PLACEHOLDER = "DUMMY"
_SMALLER_BOX = "Read a smaller box."


class DecodedChunk(NamedTuple):
    data_version: int
    sections: dict[int, Cells | int]
    """By height in sections: the canvas's indices as [y, z, x], or one index for the whole section."""
    block_entity_tags: list[Compound]


class Canvas:
    def __init__(self, box: Box) -> None:
        if box.cell_count > MOST_CELLS:
            raise InputError(f"The box {box} has more than {MOST_CELLS:,} cells.", _SMALLER_BOX)
        self.box = box
        self.section_range = range(box.low[1] >> 4, (box.high[1] >> 4) + 1)
        self.newest_version: int | None = None
        self._cells = np.zeros(box.shape, np.uint16)
        self._block_entities: dict[Position, BlockEntity] = {}
        # One name can mean two blocks in chunks of different ages, so states are kept with their version.
        self._states = [(UNSET, 0)]
        self._indices: dict[int, dict[str, int]] = {}

    def indices(self, states: list[str], data_version: int) -> list[int]:
        known = self._indices.setdefault(data_version, {})
        return [known.get(state) or self._add(state, data_version) for state in states]

    def paint(self, chunk: Chunk, decoded: DecodedChunk) -> None:
        """Raises NbtError if the chunk is unsound; painting it again then leaves nothing of this try."""
        (x0, y0, z0), (x1, y1, z1) = self.box
        in_chunk_x, in_box_x = _shared(chunk[0], x0, x1)
        in_chunk_z, in_box_z = _shared(chunk[1], z0, z1)
        column = self._cells[:, in_box_z, in_box_x]
        (air,) = self.indices([AIR], decoded.data_version)
        column[...] = air
        for height, section in decoded.sections.items():
            in_section_y, in_box_y = _shared(height, y0, y1)
            if not isinstance(section, int):
                column[in_box_y] = section[in_section_y, in_chunk_z, in_chunk_x]
            elif section != air:
                column[in_box_y] = section
        self._block_entities |= self._block_entities_of(chunk, decoded)
        self.newest_version = max(decoded.data_version, self.newest_version or 0)

    def volume(self, data_version: int, *, keep_as_stored: bool) -> Volume:
        """With `keep_as_stored`, states that are at `data_version` already are not completed."""
        palette = {UNSET: 0}
        table = [0]
        for state, saved_at in self._states[1:]:
            kept = keep_as_stored and saved_at == data_version
            table.append(
                palette.setdefault(state if kept else modernize(state, saved_at, data_version), len(palette))
            )
        cells = self._cells if len(palette) == len(table) else np.array(table, np.uint16)[self._cells]
        return Volume(self.box.low, tuple(palette), cells, data_version, self._block_entities)

    def _add(self, state: str, data_version: int) -> int:
        if len(self._states) == MOST_STATES:
            raise InputError(f"The box {self.box} holds too many different block states.", _SMALLER_BOX)
        index = self._indices[data_version][state] = len(self._states)
        self._states.append((state, data_version))
        return index

    def _block_entities_of(self, chunk: Chunk, decoded: DecodedChunk) -> dict[Position, BlockEntity]:
        found = {}
        for tag in decoded.block_entity_tags:
            x, y, z, stored_id = (dict.get(tag, key) for key in ("x", "y", "z", "id"))
            if not (isinstance(x, int) and isinstance(y, int) and isinstance(z, int)):
                raise NbtError("one of its block entities has no position")
            # The game pulls a block entity with another chunk's coordinates into the chunk that stores it.
            position = (chunk[0] * 16 + x % 16, int(y), chunk[1] * 16 + z % 16)
            if self.box.holds(position) and not (isinstance(stored_id, str) and stored_id == _PLACEHOLDER):
                kind = take_block_entity_id(tag) or self._block_entity_type_at(position)
                if kind:
                    found[position] = BlockEntity(kind, tag, decoded.data_version)
        return found

    def _block_entity_type_at(self, position: Position) -> str | None:
        x, y, z = (at - low for at, low in zip(position, self.box.low, strict=True))
        return block_entity_type(*self._states[self._cells[y, z, x]])


def _shared(cube: int, low: int, high: int) -> tuple[slice, slice]:
    """On one axis, what the box shares with a 16-cell cube: as a slice of the cube, and of the box."""
    base = cube * 16
    start, stop = max(low, base), min(high + 1, base + 16)
    return slice(start - base, stop - base), slice(start - low, stop - low)
