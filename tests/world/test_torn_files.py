import pytest
from nbtlib import LongArray

from mcmason.errors import MasonError, UnavailableError
from mcmason.volume import Box
from mcmason.world import BuiltinReader, WorldFolder
from tests.nbt.samples import mutations
from tests.world.samples import (
    GZIP,
    LZ4,
    NONE,
    OVERWORLD,
    STONE,
    ZLIB,
    both_readers,
    chunk,
    compressed,
    write_chunks,
    write_region,
)

BOX = Box((0, 0, 0), (15, 15, 15))
DIRT = "minecraft:dirt"


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("time.sleep", taken.append)
    return taken


def whole():
    return chunk(sections={0: [STONE, DIRT]}, block_entities=['{id: "chest", x: 0, y: 0, z: 0, Items: []}'])


def rewritten(change, compression=ZLIB):
    def tear(world):
        path = write_chunks(world, whole(), compression=compression)
        path.write_bytes(change(path.read_bytes()))

    return tear


def with_block_states(change):
    def tear(world):
        root = whole()
        change(root["sections"][1]["block_states"])
        write_chunks(world, root)

    return tear


def without_external_file(world):
    write_chunks(world, whole(), external=True)
    (world / "region/c.0.0.mcc").unlink()


TEARS = {
    "half a header": rewritten(lambda data: bytes(4096)),
    "only a header": rewritten(lambda data: data[:8192]),
    "half a chunk": rewritten(lambda data: data[:-40]),
    "zeroed sectors": rewritten(lambda data: data[:8192] + bytes(4096)),
    "zeroed tail": rewritten(lambda data: data[:-40] + bytes(40)),
    "points into the header": rewritten(lambda data: b"\0\0\1\1" + data[4:]),
    "unknown compression": rewritten(lambda data: data[:8196] + b"\x7f" + data[8197:]),
    "wrong LZ4 checksum": rewritten(lambda data: data.replace(b"dirt", b"sand"), LZ4),
    "another chunk": lambda world: write_region(world / "region", {(0, 0): compressed(chunk((5, 5)), ZLIB)}),
    "no external file": without_external_file,
    "no block data": with_block_states(lambda tag: tag.pop("data")),
    "no palette": with_block_states(lambda tag: tag.pop("palette")),
    "index outside the palette": with_block_states(lambda tag: tag.update(data=LongArray([-1] * 256))),
}


@both_readers
@pytest.mark.parametrize("tear", TEARS)
def test_a_file_that_stays_torn_is_unavailable(reader, tear, tmp_path, pauses):
    TEARS[tear](tmp_path)
    with pytest.raises(UnavailableError, match=r"r\.0\.0\.mca"):
        reader(WorldFolder(tmp_path)).read(OVERWORLD, BOX)
    assert sum(pauses) == pytest.approx(2)


@both_readers
@pytest.mark.parametrize("tear", TEARS)
def test_a_file_that_becomes_whole_is_read(reader, tear, tmp_path, monkeypatch):
    TEARS[tear](tmp_path)
    monkeypatch.setattr("time.sleep", lambda _: write_chunks(tmp_path, whole()))
    assert reader(WorldFolder(tmp_path)).read(OVERWORLD, BOX).counts() == {STONE: 2048, DIRT: 2048}


@pytest.mark.parametrize("vanish", [lambda path: path.write_bytes(b""), lambda path: path.unlink(True)])
def test_a_torn_chunk_is_not_then_taken_for_absent(vanish, tmp_path, monkeypatch):
    TEARS["half a chunk"](tmp_path)
    monkeypatch.setattr("time.sleep", lambda _: vanish(tmp_path / "region/r.0.0.mca"))
    with pytest.raises(UnavailableError):
        WorldFolder(tmp_path).known_chunks(OVERWORLD, [(0, 0)])


@pytest.mark.parametrize("compression", [GZIP, ZLIB, NONE, LZ4])
def test_a_damaged_chunk_gives_a_sound_volume_or_a_mason_error(compression, tmp_path):
    refused = 0
    for payload in mutations(compressed(whole(), compression), 1000 if compression == NONE else 150):
        write_region(tmp_path / "region", {(0, 0): payload}, compression)
        try:
            volume = BuiltinReader(WorldFolder(tmp_path)).read(OVERWORLD, BOX)
        except MasonError:
            refused += 1
        else:
            assert volume.cells.max() < len(volume.palette)
            assert compression == NONE or volume.counts() == {STONE: 2048, DIRT: 2048}
    assert refused > 100


def test_damaged_headers_never_give_wrong_blocks(tmp_path):
    path = write_chunks(tmp_path, whole(), chunk((1, 0)))
    data = path.read_bytes()
    refused = 0
    for damaged in mutations(data[:4] + data[8192:8197], 200):
        path.write_bytes(damaged[:4] + data[4:8192] + damaged[4:] + data[8197:])
        try:
            counts = BuiltinReader(WorldFolder(tmp_path)).read(OVERWORLD, BOX).counts()
        except UnavailableError:
            refused += 1
        else:
            assert counts == ({STONE: 2048, DIRT: 2048} if any(damaged[:4]) else {})
    assert refused > 100
