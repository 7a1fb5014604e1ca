"""Decoded chunks put together into the volume of one box."""

from typing import NamedTuple

import numpy as np
from nbtlib import Compound

from mcmason.blocks import AIR, block_entity_type, modernize
from mcmason.errors import InputError
from mcmason.nbt import NbtError
from mcmason.nbt.block_tags import take_block_entity_id
from mcmason.volume import MOST_STATES, UNSET, BlockEntity, Box, Cells, Chunk, Position, Volume, relative

MOST_CELLS = 1_000_000_000
_AIR_INDEX = 1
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
        # Most of a chunk is air, and one fill of the whole box is far quicker than one for each chunk.
        self._cells = np.full(box.shape, _AIR_INDEX, np.uint16)
        self._unpainted = set(box.chunks())
        self._block_entities: dict[Position, BlockEntity] = {}
        # One name can mean two blocks in chunks of different ages, so states are kept with their version.
        self._states = [(UNSET, 0), (AIR, 0)]
        self._indices: dict[int, dict[str, int]] = {}

    def indices(self, states: list[str], data_version: int) -> list[int]:
        known = self._indices.setdefault(data_version, {AIR: _AIR_INDEX})
        return [known.get(state) or self._add(state, data_version) for state in states]

    def paint(self, chunk: Chunk, decoded: DecodedChunk) -> None:
        """Once for each chunk. Raises NbtError, having changed nothing, if the chunk is unsound."""
        positions = [_position(tag, chunk) for tag in decoded.block_entity_tags]
        column, in_chunk_z, in_chunk_x = self._column(chunk)
        for height, section in decoded.sections.items():
            if not isinstance(section, int):
                in_section_y, in_box_y = self._layers(height)
                column[in_box_y] = section[in_section_y, in_chunk_z, in_chunk_x]
            elif section != _AIR_INDEX:
                column[self._layers(height)[1]] = section
        for position, tag in zip(positions, decoded.block_entity_tags, strict=True):
            self._add_block_entity(position, tag, decoded.data_version)
        self._unpainted.remove(chunk)
        self.newest_version = max(decoded.data_version, self.newest_version or 0)

    def volume(self, data_version: int, *, keep_as_stored: bool) -> Volume:
        """With `keep_as_stored`, states that are at `data_version` already are not completed."""
        for chunk in self._unpainted:
            self._column(chunk)[0].fill(0)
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

    def _column(self, chunk: Chunk) -> tuple[Cells, slice, slice]:
        """The cells of the box that are in this chunk, and where they are in it along z and x."""
        (x0, _, z0), (x1, _, z1) = self.box
        in_chunk_x, in_box_x = _shared(chunk[0], x0, x1)
        in_chunk_z, in_box_z = _shared(chunk[1], z0, z1)
        return self._cells[:, in_box_z, in_box_x], in_chunk_z, in_chunk_x

    def _layers(self, section_height: int) -> tuple[slice, slice]:
        return _shared(section_height, self.box.low[1], self.box.high[1])

    def _add_block_entity(self, position: Position, tag: Compound, data_version: int) -> None:
        stored_id = dict.get(tag, "id")
        if self.box.holds(position) and not (isinstance(stored_id, str) and stored_id == _PLACEHOLDER):
            x, y, z = relative(position, self.box.low)
            state, _ = self._states[self._cells[y, z, x]]
            if kind := take_block_entity_id(tag) or block_entity_type(state, data_version):
                self._block_entities[position] = BlockEntity(kind, tag, data_version)


def _position(block_entity: Compound, chunk: Chunk) -> Position:
    x, y, z = (dict.get(block_entity, axis) for axis in "xyz")
    if not (isinstance(x, int) and isinstance(y, int) and isinstance(z, int)):
        raise NbtError("one of its block entities has no position")
    # The game pulls a block entity with another chunk's coordinates into the chunk that stores it.
    return (chunk[0] * 16 + x % 16, int(y), chunk[1] * 16 + z % 16)


def _shared(cube: int, low: int, high: int) -> tuple[slice, slice]:
    """On one axis, what the box shares with a 16-cell cube: as a slice of the cube, and of the box."""
    base = cube * 16
    start, stop = max(low, base), min(high + 1, base + 16)
    return slice(start - base, stop - base), slice(start - low, stop - low)
