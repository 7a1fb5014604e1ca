"""Region files: reading any compression, and writing so that a kill at any point loses no chunk."""

import gzip
import struct
import time
import zlib
from collections.abc import Callable, Iterator
from io import FileIO
from pathlib import Path

import lz4.block

from mcmason.volume import Chunk

_SECTOR = 4096
_MOST_SECTORS = 255
_GZIP, _ZLIB, _PLAIN, _LZ4, _EXTERNAL = 1, 2, 3, 4, 128
_LZ4_HEADER = struct.Struct("<8sBiii")


class RegionFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._unpadded: set[Path] = set()
        self._torn: Callable[[], None] | None = None

    def read(self, chunk: Chunk) -> bytes | None:
        """A chunk's NBT, or None if it was never saved."""
        self.mend()
        if not self._file(chunk).is_file():
            return None
        with self._file(chunk).open("rb", buffering=0) as file:
            record = _record(file, chunk)
        if record is None:
            return None
        compression, payload = record[1][0], record[1][1:]
        if compression & _EXTERNAL:
            payload = self._external(chunk).read_bytes()
        return _UNPACKERS[compression & ~_EXTERNAL](payload)

    def holds(self, chunk: Chunk) -> bool:
        if not self._file(chunk).is_file():
            return False
        with self._file(chunk).open("rb", buffering=0) as file:
            file.seek(_slot(chunk) * 4)
            return any(file.read(4))

    def chunks(self) -> Iterator[Chunk]:
        for path in sorted(self.path.glob("r.*.*.mca")):
            _, x, z, _ = path.name.split(".")
            with path.open("rb", buffering=0) as file:
                entries = _entries(file)
            yield from ((int(x) * 32 + i % 32, int(z) * 32 + i // 32) for i, at in enumerate(entries) if at)

    def write(self, chunk: Chunk, nbt: bytes) -> None:
        """The new copy goes into free sectors, and only then does the header point to it."""
        self.mend()
        path, payload = self._file(chunk), zlib.compress(nbt, 1)
        if not path.is_file():
            self.path.mkdir(parents=True, exist_ok=True)
            path.touch()
        oversize = len(payload) + 5 > _MOST_SECTORS * _SECTOR
        if oversize:
            draft = self.path / "tmp.mcc_new"
            draft.write_bytes(payload)
            draft.replace(self._external(chunk))
        body = bytes([_ZLIB | _EXTERNAL]) if oversize else bytes([_ZLIB]) + payload
        count = -(-(len(body) + 4) // _SECTOR)
        with path.open("r+b", buffering=0) as file:
            start = _free_sectors(_entries(file), count)
            _write_at(file, start * _SECTOR, len(body).to_bytes(4) + body)
            _write_at(file, _SECTOR + _slot(chunk) * 4, int(time.time()).to_bytes(4))
            _write_at(file, _slot(chunk) * 4, (start << 8 | count).to_bytes(4))
        self._unpadded.add(path)
        if not oversize:
            self._external(chunk).unlink(missing_ok=True)

    def erase(self, chunk: Chunk) -> None:
        with self._file(chunk).open("r+b", buffering=0) as file:
            _write_at(file, _slot(chunk) * 4, bytes(4))
        self._external(chunk).unlink(missing_ok=True)

    def tear(self, chunk: Chunk) -> None:
        """Leave a saved chunk half-written until `mend`."""
        self.mend()
        with self._file(chunk).open("r+b", buffering=0) as file:
            offset, body = _record(file, chunk) or (0, b"")
            half = len(body) // 2
            _write_at(file, offset + half, bytes(len(body) - half))

        def mend() -> None:
            with self._file(chunk).open("r+b", buffering=0) as file:
                _write_at(file, offset, body)

        self._torn = mend

    def mend(self) -> None:
        mend, self._torn = self._torn, None
        if mend:
            mend()

    def close(self) -> None:
        """Like the game, pad files to whole sectors only now."""
        for path in filter(Path.is_file, self._unpadded):
            with path.open("ab") as file:
                file.write(bytes(-file.tell() % _SECTOR))

    def _file(self, chunk: Chunk) -> Path:
        return self.path / f"r.{chunk[0] >> 5}.{chunk[1] >> 5}.mca"

    def _external(self, chunk: Chunk) -> Path:
        return self.path / f"c.{chunk[0]}.{chunk[1]}.mcc"


def _slot(chunk: Chunk) -> int:
    return (chunk[0] & 31) + (chunk[1] & 31) * 32


def _entries(file: FileIO) -> tuple[int, ...]:
    return struct.unpack(">1024I", file.read(_SECTOR).ljust(_SECTOR, b"\0"))


def _record(file: FileIO, chunk: Chunk) -> tuple[int, bytes] | None:
    """Where a chunk's compression byte is, and the bytes from there."""
    entry = _entries(file)[_slot(chunk)]
    if not entry:
        return None
    offset = file.seek((entry >> 8) * _SECTOR)
    sectors = file.read((entry & 255) * _SECTOR)
    return offset + 4, sectors[4 : 4 + int.from_bytes(sectors[:4])]


def _free_sectors(entries: tuple[int, ...], count: int) -> int:
    start = 2
    for entry in sorted(filter(None, entries)):
        if (entry >> 8) - start >= count:
            break
        start = max(start, (entry >> 8) + (entry & 255))
    return start


def _write_at(file: FileIO, offset: int, data: bytes) -> None:
    file.seek(offset)
    if file.write(data) != len(data):
        raise OSError("No space left on device")


def _lz4_blocks(stream: bytes) -> bytes:
    """lz4-java's block stream, which is not the LZ4 frame format."""
    blocks: list[bytes] = []
    at = 0
    while True:
        _, method, packed_size, size, _ = _LZ4_HEADER.unpack_from(stream, at)
        if size == 0:
            return b"".join(blocks)
        at += _LZ4_HEADER.size + packed_size
        block = stream[at - packed_size : at]
        try:
            blocks.append(lz4.block.decompress(block, uncompressed_size=size) if method & 0x20 else block)
        except lz4.block.LZ4BlockError as error:
            raise ValueError(error) from error


_UNPACKERS: dict[int, Callable[[bytes], bytes]] = {
    _GZIP: gzip.decompress,
    _ZLIB: zlib.decompress,
    _PLAIN: bytes,
    _LZ4: _lz4_blocks,
}
