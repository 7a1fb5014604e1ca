"""Volumes as stored bytes. Part of the journal's format: any change needs a migration.

A blob is zlib over one or more of: two little-endian u32 lengths, a JSON header, an NBT compound with
the data of each distinct block entity and then of each entity, and the cells as little-endian u16 in
y, z, x order.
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
        placed = sorted(volume.block_entities.items())
        distinct = {id(each): each for _, each in placed}
        numbers = {key: number for number, key in enumerate(distinct)}
        header = {
            "origin": volume.origin,
            "shape": volume.cells.shape,
            "palette": volume.palette,
            "data_version": volume.data_version,
            "block_entities": [(each.id, each.data_version) for each in distinct.values()],
            "places": [(*at, numbers[id(each)]) for at, each in placed],
            "entities": [(each.id, each.position, each.cell, each.data_version) for each in volume.entities],
        }
        head = json.dumps(header, separators=(",", ":")).encode()
        tags = [*(each.data for each in distinct.values()), *(each.data for each in volume.entities)]
        data = nbt.dumps(nbtlib.Compound({str(number): tag for number, tag in enumerate(tags)}))
        parts.append(packer.compress(_LENGTHS.pack(len(head), len(data)) + head + data))
        parts.append(packer.compress(np.ascontiguousarray(volume.cells, "<u2").data))
    return b"".join([*parts, packer.flush()])


def unpack(blob: bytes) -> list[Volume]:
    raw, offset, volumes = zlib.decompress(blob), 0, []
    while offset < len(raw):
        head_length, data_length = _LENGTHS.unpack_from(raw, offset)
        data_start = offset + _LENGTHS.size + head_length
        header = json.loads(raw[offset + _LENGTHS.size : data_start])
        tags = iter(nbt.loads(raw[data_start : data_start + data_length]).values())
        cells = np.frombuffer(raw, "<u2", np.prod(header["shape"]), data_start + data_length)
        offset = data_start + data_length + cells.nbytes
        distinct = [BlockEntity(kind, next(tags), version) for kind, version in header["block_entities"]]
        volume = Volume(
            tuple(header["origin"]),
            tuple(header["palette"]),
            cells.astype(np.uint16).reshape(header["shape"]),
            header["data_version"],
            {(x, y, z): distinct[number] for x, y, z, number in header["places"]},
            tuple(
                Entity(kind, tuple(position), tuple(cell), next(tags), version)
                for kind, position, cell, version in header["entities"]
            ),
        )
        volumes.append(volume)
    return volumes
