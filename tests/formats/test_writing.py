import gzip
import io
from dataclasses import replace

import mcschematic
import nbtlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmason.errors import InputError
from mcmason.formats import encode_structure, read_schematic, write_sponge
from mcmason.volume import UNSET, BlockEntity, Box, Volume
from tests.formats.samples import AIR, CHEST, ITEMS, STONE, VOID, read, structure


def random_volume(shape, state_count, seed=0):
    chance = np.random.default_rng(seed)
    palette = (UNSET, CHEST, *(f"mod:block_{number}[a=b]" for number in range(state_count)))
    cells = chance.integers(len(palette), size=shape, dtype=np.uint16)
    volume = Volume((-5, 64, 9), palette, cells, 3465)
    chests = {
        position: BlockEntity("minecraft:chest", nbtlib.Compound(ITEMS, Lock=nbtlib.String(position)), 3465)
        for position in reversed(volume.positions(cells == 1))
    }
    return replace(volume, block_entities=chests)


volumes = st.builds(
    random_volume, st.tuples(*[st.integers(1, 9)] * 3), st.sampled_from([0, 3, 300]), st.integers(0, 99)
)
quick = settings(derandomize=True, deadline=None, max_examples=25, database=None)


def assert_same(read_back, volume):
    volume = volume.moved_to((0, 0, 0))
    assert (read_back.box, read_back.data_version) == (volume.box, volume.data_version)
    assert read_back.same_states(volume).all()
    assert read_back.block_entities == volume.block_entities


def parsed_by_nbtlib(data):
    return nbtlib.File.parse(io.BytesIO(gzip.decompress(data)))


@quick
@given(volumes, st.sampled_from([2, 3]))
def test_sponge_round_trip(tmp_path_factory, volume, version):
    path = tmp_path_factory.getbasetemp() / "round-trip.schem"
    write_sponge(volume, path, (1, -2, 3), version)
    schematic = read_schematic(path)
    assert (schematic.format_version, schematic.offset) == (version, (1, -2, 3))
    assert_same(schematic.volume, volume)


@quick
@given(volumes)
def test_structure_round_trip(volume):
    assert_same(read_schematic(encode_structure(volume)).volume, volume)


@pytest.mark.parametrize("state_count", [3, 300])
def test_mcschematic_reads_what_is_written(state_count, tmp_path):
    volume = replace(random_volume((7, 8, 9), state_count), block_entities={})
    write_sponge(volume, tmp_path / "out.schem", offset=volume.origin)
    theirs = mcschematic.MCSchematic(str(tmp_path / "out.schem"))
    for position in volume.positions(np.ones(volume.cells.shape, bool)):
        assert theirs.getBlockStateAt(position) == (volume.state_at(position) or VOID)


def test_a_side_may_be_longer_than_a_signed_short_but_not_an_unsigned_one(tmp_path):
    write_sponge(random_volume((1, 1, 65_535), 300), tmp_path / "long.schem")
    assert read_schematic(tmp_path / "long.schem").volume.box.size == (65_535, 1, 1)
    with pytest.raises(InputError, match="65,535"):
        write_sponge(Volume.unset(Box((0, 0, 0), (65_535, 0, 0)), 3465), tmp_path / "long.schem")


def test_an_offset_that_the_format_cannot_hold_is_refused(tmp_path):
    with pytest.raises(InputError, match="paste point"):
        write_sponge(random_volume((1, 1, 1), 3), tmp_path / "far.schem", offset=(2**31, 0, 0))


def test_a_failed_write_keeps_the_old_file_and_leaves_no_other(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out.schem"
    path.write_bytes(b"old")
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(InputError, match="no space left"):
        write_sponge(random_volume((2, 2, 2), 3), path)
    assert [(each, each.read_bytes()) for each in tmp_path.iterdir()] == [(path, b"old")]


def test_a_template_lists_only_set_cells_and_used_states():
    volume = read(structure()).volume.mapped(lambda state: UNSET if state == STONE else state)
    volume = replace(volume, palette=(*volume.palette, "minecraft:dirt"))
    root = parsed_by_nbtlib(encode_structure(volume)).unpack()
    assert (root["DataVersion"], root["size"], root["entities"]) == (3465, [2, 1, 2], [])
    assert root["palette"] == [
        {"Name": AIR},
        {"Name": "minecraft:chest", "Properties": {"facing": "east", "type": "single"}},
    ]
    chest, air = root["blocks"]
    assert air == {"pos": [1, 0, 1], "state": 0}
    assert (chest["pos"], chest["state"], chest["nbt"]["id"]) == ([1, 0, 0], 1, "minecraft:chest")


@pytest.mark.parametrize(("version", "keys"), [(5005, ["Name", "Properties"]), (5006, ["id", "properties"])])
def test_a_template_has_the_palette_keys_of_its_version(version, keys):
    volume = Volume((0, 0, 0), (UNSET, CHEST), np.ones((1, 1, 1), np.uint16), version)
    assert list(parsed_by_nbtlib(encode_structure(volume))["palette"][0]) == keys


def test_the_same_blocks_give_the_same_template_bytes():
    volume = random_volume((4, 5, 6), 3)
    reordered = Volume.unset(volume.box, 3465)
    reordered = replace(reordered, palette=(UNSET, STONE, *volume.palette[:0:-1])).under(volume)
    reordered = replace(reordered, block_entities=dict(sorted(volume.block_entities.items())))
    data = encode_structure(volume)
    assert encode_structure(reordered.moved_to((1, 2, 3))) == data
    assert data[4:8] == bytes(4), "gzip's time stamp"
