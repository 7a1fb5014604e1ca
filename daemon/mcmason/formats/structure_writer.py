"""Write structure templates, which is how bulk reaches the server."""

import zlib

import numpy as np
from nbtlib import Compound, Int, List, String

from mcmason.blocks import parse_state
from mcmason.formats.entities import entity_nbt
from mcmason.nbt import dumps
from mcmason.nbt.block_tags import palette_entry_tag
from mcmason.nbt.encode import field_header, list_header, payload
from mcmason.nbt.kinds import COMPOUND, INT, LIST
from mcmason.volume import Entity, Volume, relative

_END = b"\0"
_BEFORE_POSITION = field_header(LIST, "pos") + list_header(INT, 3)
_BEFORE_STATE = field_header(INT, "state")
_BLANK_BLOCK = _BEFORE_POSITION + bytes(12) + _BEFORE_STATE + bytes(4) + _END
_BLOCK = np.dtype(
    [
        ("before_position", f"V{len(_BEFORE_POSITION)}"),
        ("x", ">i4"),
        ("y", ">i4"),
        ("z", ">i4"),
        ("before_state", f"V{len(_BEFORE_STATE)}"),
        ("state", ">i4"),
        ("end", "V1"),
    ]
)
_GZIP = 16 + zlib.MAX_WBITS  # zlib's gzip header has no time in it


def encode_structure(volume: Volume) -> bytes:
    """A gzipped template of the set cells. The bytes do not depend on the origin or the palette's order.

    Block entities and entities are written as they are, so their data must be that of `volume.data_version`.
    """
    listed = np.flatnonzero(volume.cells)
    indices = volume.cells.ravel()[listed]
    used = sorted(np.flatnonzero(np.bincount(indices)).tolist(), key=volume.palette.__getitem__)
    renumbered = np.zeros(len(volume.palette), np.int32)
    renumbered[used] = np.arange(len(used))

    records = bytearray(_BLANK_BLOCK) * len(listed)
    blocks = np.frombuffer(records, _BLOCK)
    blocks["y"], blocks["z"], blocks["x"] = np.nonzero(volume.cells)
    blocks["state"] = renumbered[indices]

    pieces: list[bytes | bytearray] = [
        dumps(_header(volume, used)).removesuffix(_END),
        field_header(LIST, "blocks") + list_header(COMPOUND, len(listed)),
    ]
    copied = 0
    for cell, contents in _contents(volume):
        block_end = (int(listed.searchsorted(cell)) + 1) * len(_BLANK_BLOCK) - len(_END)
        pieces += (records[copied:block_end], contents)
        copied = block_end
    pieces += (records[copied:], _END)
    return zlib.compress(b"".join(pieces), zlib.Z_BEST_SPEED, _GZIP)


def _header(volume: Volume, used: list[int]) -> Compound:
    palette = (palette_entry_tag(*parse_state(volume.palette[index]), volume.data_version) for index in used)
    to_corner = relative((0, 0, 0), volume.origin)
    return Compound(
        DataVersion=Int(volume.data_version),
        size=List[Int](volume.box.size),
        palette=List[Compound](palette),
        entities=List[Compound](_entity(each.shifted(to_corner)) for each in volume.entities),
    )


def _entity(entity: Entity) -> Compound:
    tag = entity_nbt(entity)
    return Compound(pos=tag["Pos"], blockPos=List[Int](entity.cell), nbt=tag)


def _contents(volume: Volume) -> list[tuple[int, bytes]]:
    """The `nbt` field of each set cell that has one, by the cell's flat index."""
    box, (_, length, width) = volume.box, volume.cells.shape
    fields = []
    for position, entity in volume.block_entities.items():
        y, z, x = volume.index(position)
        if box.holds(position) and volume.cells[y, z, x]:
            tag = Compound(entity.data, id=String(entity.id))
            fields.append(((y * length + z) * width + x, field_header(COMPOUND, "nbt") + payload(tag)))
    return sorted(fields)
