"""Small worlds, written with none of the product's region or packing code."""

import gzip
import struct
import zlib
from importlib.util import find_spec

import lz4.block
import pytest
from nbtlib import Byte, Compound, Int, IntArray, List, String, parse_nbt

from mcmason.nbt import dumps
from mcmason.world import AmuletReader, BuiltinReader
from tests.nbt.samples import packed_longs, state_tag

OVERWORLD = "minecraft:overworld"
AIR, STONE = "minecraft:air", "minecraft:stone"
GZIP, ZLIB, NONE, LZ4 = 1, 2, 3, 4

needs_amulet = pytest.mark.skipif(not find_spec("amulet"), reason="the amulet extra is not installed")
both_readers = pytest.mark.parametrize(
    "reader", [BuiltinReader, pytest.param(AmuletReader, marks=needs_amulet)]
)


def section(y, states, version, entry=state_tag):
    """`states` repeat to fill it, in y, z, x order."""
    palette = list(dict.fromkeys(states))
    indices = ([palette.index(state) for state in states] * (4096 // len(states) + 1))[:4096]
    longs = packed_longs(indices, max(4, (len(palette) - 1).bit_length()), spanning=version < 2529)
    entries = List([entry(state) for state in palette])
    if version < 2844:
        return Compound(Y=Byte(y), Palette=entries, BlockStates=longs)
    block_states = Compound(palette=entries, data=longs) if len(palette) > 1 else Compound(palette=entries)
    return Compound(block_states=block_states, Y=Byte(y))


def chunk(position=(0, 0), sections=None, version=4189, status="minecraft:full", block_entities=(), **style):
    level = Compound(xPos=Int(position[0]), zPos=Int(position[1]), Status=String(status))
    stored = [section(y, states, version, **style) for y, states in (sections or {0: [STONE]}).items()]
    stored = List([Compound(Y=Byte(-5)), *stored])  # the game keeps light in sections that have no blocks
    entities = List[Compound](map(parse_nbt, block_entities))
    if version < 2844:
        return Compound(
            Level=Compound(level, Sections=stored, TileEntities=entities), DataVersion=Int(version)
        )
    return Compound(level, sections=stored, block_entities=entities, DataVersion=Int(version))


def _xxhash32(data, seed):
    primes, low = (2654435761, 2246822519, 3266489917, 668265263, 374761393), 0xFFFFFFFF

    def turn(value, by):
        return ((value & low) << by | (value & low) >> 32 - by) & low

    words, striped = struct.unpack_from(f"<{len(data) // 4}I", data), len(data) // 16 * 4
    lanes = [seed + primes[0] + primes[1], seed + primes[1], seed, seed - primes[0]]
    for at, word in enumerate(words[:striped]):
        lanes[at % 4] = turn(lanes[at % 4] + word * primes[1], 13) * primes[0]
    digest = len(data) + (sum(map(turn, lanes, (1, 7, 12, 18))) if striped else seed + primes[4])
    for word in words[striped:]:
        digest = turn(digest + word * primes[2], 17) * primes[3]
    for byte in data[len(words) * 4 :]:
        digest = turn(digest + byte * primes[4], 11) * primes[0]
    for shift, prime in ((15, primes[1]), (13, primes[2]), (16, 1)):
        digest = (digest & low ^ (digest & low) >> shift) * prime & low
    return digest


def lz4_stream(data):
    """A stored block shorter than one stripe of the checksum, then compressed ones, then the end mark."""
    stream = b""
    for block in (data[:7], *(data[at : at + 1000] for at in range(7, len(data), 1000)), b""):
        token, body = (0x26, lz4.block.compress(block, store_size=False)) if len(block) > 7 else (0x16, block)
        checksum = _xxhash32(block, 0x9747B28C) & 0x0FFFFFFF if block else 0
        stream += b"LZ4Block" + struct.pack("<BIII", token, len(body), len(block), checksum) + body
    return stream


def compressed(root, compression):
    return {GZIP: gzip.compress, ZLIB: zlib.compress, NONE: bytes, LZ4: lz4_stream}[compression](dumps(root))


def write_region(folder, payloads, compression=ZLIB, external=False):
    """One region from compressed chunks by position. Like a live file, it is not padded at the end."""
    folder.mkdir(parents=True, exist_ok=True)
    content = bytearray(8192)
    for (x, z), payload in payloads.items():
        if external:
            (folder / f"c.{x}.{z}.mcc").write_bytes(payload)
        stored = bytes([compression + 128]) if external else bytes([compression]) + payload
        content += bytes(-len(content) % 4096)
        location = len(content) // 4096 << 8 | -(-(4 + len(stored)) // 4096)
        struct.pack_into(">I", content, 4 * (x % 32 + z % 32 * 32), location)
        content += len(stored).to_bytes(4) + stored
    path = folder / f"r.{x // 32}.{z // 32}.mca"
    path.write_bytes(content)
    return path


def write_chunks(world, *chunks, compression=ZLIB, external=False):
    """The overworld region that holds these chunks."""
    levels = [each.get("Level", each) for each in chunks]
    payloads = {
        (int(level["xPos"]), int(level["zPos"])): compressed(root, compression)
        for level, root in zip(levels, chunks, strict=True)
    }
    return write_region(world / "region", payloads, compression, external)


def write_level(world, version, packs=("vanilla",), bukkit=False):
    world.mkdir(parents=True, exist_ok=True)
    data = Compound(DataVersion=Int(version), DataPacks=Compound(Enabled=List[String](packs)))
    if bukkit:
        data["Bukkit.Version"] = String("Paper")
    (world / "level.dat").write_bytes(gzip.compress(dumps(Compound(Data=data))))


def write_entities(world, position, entities, version=4189, stored_position=None):
    root = Compound(
        DataVersion=Int(version),
        Position=IntArray(stored_position or position),
        Entities=List[Compound](map(parse_nbt, entities)),
    )
    return write_region(world / "entities", {position: compressed(root, ZLIB)})
