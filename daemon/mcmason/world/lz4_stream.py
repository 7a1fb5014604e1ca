"""The block stream of lz4-java, which the game uses. It is not the standard LZ4 frame format."""

import struct

import lz4.block
import numpy as np
from numpy.typing import NDArray

from mcmason.compiled import kernel
from mcmason.nbt import NbtError, TruncatedError
from mcmason.nbt.inflate import unpacks_too_large

_HEADER = struct.Struct("<8sBIII")
_MAGIC = b"LZ4Block"
_STORED, _COMPRESSED = 0x10, 0x20
_CHECKSUM_SEED = 0x9747B28C
_CHECKSUM_BITS = 0x0FFFFFFF


def unpack_lz4_stream(packed: bytes, most_bytes: int) -> bytes:
    blocks: list[bytes] = []
    at = total = 0
    while True:
        if at + _HEADER.size > len(packed):
            raise TruncatedError
        magic, token, packed_size, size, checksum = _HEADER.unpack_from(packed, at)
        if magic != _MAGIC or token & 0xF0 not in (_STORED, _COMPRESSED):
            raise _corrupt()
        if size == 0:
            return b"".join(blocks)
        total += size
        if total > most_bytes:
            raise unpacks_too_large(most_bytes)
        at += _HEADER.size + packed_size
        block = packed[at - packed_size : at]
        if token & 0xF0 == _COMPRESSED:
            try:
                block = lz4.block.decompress(block, uncompressed_size=size)
            except lz4.block.LZ4BlockError:
                raise _corrupt() from None
        if len(block) != size or _xxhash32(np.frombuffer(block, np.uint8)) & _CHECKSUM_BITS != checksum:
            raise _corrupt()
        blocks.append(block)


def _corrupt() -> NbtError:
    return NbtError("its compressed data is corrupt")


@kernel
def _xxhash32(data: NDArray[np.uint8]) -> int:
    """LZ4 itself notices little damage, so this is what tells a torn block from a whole one."""
    prime1, prime2, prime3, prime4, prime5 = 2654435761, 2246822519, 3266489917, 668265263, 374761393
    low_32 = 0xFFFFFFFF

    def rotated(value: int, by: int) -> int:
        value &= low_32
        return (value << by | value >> (32 - by)) & low_32

    def word(at: int) -> int:
        value = 0
        for offset in range(4):
            value |= data[at + offset] << 8 * offset
        return value

    size, at = len(data), 0
    digest = _CHECKSUM_SEED + prime5
    if size >= 16:
        a, b = _CHECKSUM_SEED + prime1 + prime2, _CHECKSUM_SEED + prime2
        c, d = _CHECKSUM_SEED, _CHECKSUM_SEED - prime1
        while at + 16 <= size:
            a = rotated(a + word(at) * prime2, 13) * prime1
            b = rotated(b + word(at + 4) * prime2, 13) * prime1
            c = rotated(c + word(at + 8) * prime2, 13) * prime1
            d = rotated(d + word(at + 12) * prime2, 13) * prime1
            at += 16
        digest = rotated(a, 1) + rotated(b, 7) + rotated(c, 12) + rotated(d, 18)
    digest += size
    while at + 4 <= size:
        digest = rotated(digest + word(at) * prime3, 17) * prime4
        at += 4
    while at < size:
        digest = rotated(digest + data[at] * prime5, 11) * prime1
        at += 1
    digest &= low_32
    digest = (digest ^ digest >> 15) * prime2 & low_32
    digest = (digest ^ digest >> 13) * prime3 & low_32
    return digest ^ digest >> 16
