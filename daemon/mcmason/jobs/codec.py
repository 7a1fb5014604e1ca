"""Volumes as stored bytes. Part of the journal's format: any change needs a migration.

A blob is zlib over one or more of: two little-endian u32 lengths, a JSON header, the data of block
entities and entities as NBT, then the cells as little-endian u16 in y, z, x order.
"""

import json
import struct
import zlib

import nbtlib
import numpy as np

from mcmason import nbt
from mcmason.volume import BlockEntity, Entity, Volume

_LENGTHS = struct.Struct("<II")


def pack(*volumes: Volume) -> bytes:
    packer = zlib.compressobj(1)
    parts = []
    for volume in map(Volume.compacted, volumes):
        entities = sorted(volume.block_entities.items())
        header = {
            "origin": volume.origin,
            "shape": volume.cells.shape,
            "palette": volume.palette,
            "data_version": volume.data_version,
            "block_entities": [(*at, entity.id, entity.data_version) for at, entity in entities],
            "entities": [(each.id, each.position, each.cell, each.data_version) for each in volume.entities],
        }
        head = json.dumps(header, separators=(",", ":")).encode()
        tags = [*(each.data for _, each in entities), *(each.data for each in volume.entities)]
        data = nbt.dumps(nbtlib.Compound({str(index): tag for index, tag in enumerate(tags)}))
        parts.append(packer.compress(_LENGTHS.pack(len(head), len(data)) + head + data))
        parts.append(packer.compress(np.ascontiguousarray(volume.cells, "<u2").data))
    return b"".join([*parts, packer.flush()])


def unpack(blob: bytes) -> list[Volume]:
    raw, offset, volumes = zlib.decompress(blob), 0, []
    while offset < len(raw):
        head_length, data_length = _LENGTHS.unpack_from(raw, offset)
        data_start = offset + _LENGTHS.size + head_length
        header = json.loads(raw[offset + _LENGTHS.size : data_start])
        data = nbt.loads(raw[data_start : data_start + data_length])
        cells = np.frombuffer(raw, "<u2", np.prod(header["shape"]), data_start + data_length)
        offset = data_start + data_length + cells.nbytes
        entities = {
            (x, y, z): BlockEntity(kind, data[str(index)], version)
            for index, (x, y, z, kind, version) in enumerate(header["block_entities"])
        }
        cells = cells.astype(np.uint16).reshape(header["shape"])
        loose = tuple(
            Entity(kind, tuple(position), tuple(cell), data[str(index)], version)
            for index, (kind, position, cell, version) in enumerate(header["entities"], len(entities))
        )
        origin, palette = tuple(header["origin"]), tuple(header["palette"])
        volumes.append(Volume(origin, palette, cells, header["data_version"], entities, loose))
    return volumes
