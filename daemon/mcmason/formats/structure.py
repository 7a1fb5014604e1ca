"""Read the game's own structure files (`.nbt`)."""

import numpy as np
from numpy.typing import NDArray

from mcmason.blocks import OLDEST_VERSION
from mcmason.formats.assembly import Assembly, checked_box, palette_states, position_in
from mcmason.formats.errors import too_old
from mcmason.formats.limits import MOST_LISTED_BLOCKS
from mcmason.formats.schematic import Schematic
from mcmason.nbt import Fields, LimitError, NbtError, View
from mcmason.nbt.kinds import COMPOUND, INT, INT_ARRAY, LIST
from mcmason.nbt.packing import outside_palette
from mcmason.nbt.scan import ANY, KIND, LABEL, START, STOP, Matches, Query
from mcmason.volume import Box, Cells, format_position

_BLOCK, _POSITION, _STATE, _CONTENTS = range(4)
_BLOCK_PARTS = Query(
    {(ANY,): _BLOCK, (ANY, "pos"): _POSITION, (ANY, "state"): _STATE, (ANY, "nbt"): _CONTENTS}
)
_THREE_INTS = 12


def read_structure(root: Fields) -> Schematic:
    assembly = Assembly(root.integer("DataVersion", 0))
    if assembly.data_version < OLDEST_VERSION:
        raise too_old("a structure", "Load it with a structure block in a current game, and save it again.")
    box = checked_box(position_in(root["size"].value(), "its size"))
    table = assembly.table(palette_states(_palette(root, assembly)))
    cells = _read_blocks(root["blocks"], box, table, assembly)
    entity_count = root.length("entities")
    return Schematic(assembly.volume(cells), "structure", None, (0, 0, 0), entity_count, assembly.warnings())


def _palette(root: Fields, assembly: Assembly) -> View:
    variants = root["palettes"].items() if "palettes" in root else []
    if len(variants) > 1:
        assembly.warn(f"The file has {len(variants)} palettes, of which the game picks any; used the first.")
    return variants[0] if variants else root["palette"]


def _read_blocks(blocks: View, box: Box, table: Cells, assembly: Assembly) -> Cells:
    count = blocks.length()
    if count > MOST_LISTED_BLOCKS:
        raise LimitError(f"it lists {count:,} blocks, and the limit is {MOST_LISTED_BLOCKS:,}")
    parts = blocks.find(_BLOCK_PARTS, 4 * MOST_LISTED_BLOCKS)
    labels = parts[:, LABEL]
    owners = np.cumsum(labels == _BLOCK, dtype=np.int32) - 1
    for label in (_POSITION, _STATE):
        if not np.array_equal(owners[labels == label], np.arange(count)):
            raise NbtError("one of its blocks lacks a position or a state")

    data = blocks.decoder.data
    positions = _positions(data, parts[labels == _POSITION], box)
    states = _states(data, parts[labels == _STATE], len(table))
    x, y, z = positions.T
    cells = np.zeros(box.shape, np.uint16)
    cells[y, z, x] = table[states]

    has_contents = labels == _CONTENTS
    for (x, y, z), part in zip(
        positions[owners[has_contents]].tolist(), parts[has_contents].tolist(), strict=True
    ):
        contents = View(blocks.decoder, "nbt", part[KIND], part[START])
        contents.expect(COMPOUND)
        assembly.add_block_entity(cells, (x, y, z), (x, y, z), contents.value())
    return cells


def _positions(data: bytes, tags: Matches, box: Box) -> NDArray[np.int32]:
    sizes, first_bytes = tags[:, STOP] - tags[:, START], np.frombuffer(data, np.uint8)[tags[:, START]]
    is_list = (tags[:, KIND] == LIST) & (first_bytes == INT) & (sizes == 5 + _THREE_INTS)
    is_array = (tags[:, KIND] == INT_ARRAY) & (sizes == 4 + _THREE_INTS)
    if not (is_list | is_array).all():
        raise NbtError("the position of a block is not three whole numbers")
    positions = _ints_at(data, tags[:, STOP, None] + np.arange(-_THREE_INTS, 0, 4, dtype=np.int32))
    outside = np.flatnonzero((positions < 0) | (positions >= box.size))
    if len(outside):
        x, y, z = positions[outside[0] // 3].tolist()
        raise NbtError(f"its block at {format_position((x, y, z))} is outside its size")
    return positions


def _states(data: bytes, tags: Matches, palette_size: int) -> NDArray[np.int32]:
    if (tags[:, KIND] != INT).any():
        raise NbtError("the state of a block is not an int")
    states = _ints_at(data, tags[:, START])
    strays = states[(states < 0) | (states >= palette_size)]
    if len(strays):
        raise outside_palette(int(strays[0]))
    return states


def _ints_at(data: bytes, offsets: NDArray[np.int32]) -> NDArray[np.int32]:
    at_every_byte: NDArray[np.int32] = np.ndarray((len(data) - 3,), ">i4", data, strides=(1,))
    return at_every_byte[offsets].astype(np.int32)
