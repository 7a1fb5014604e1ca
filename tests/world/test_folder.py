import os
from pathlib import Path

import pytest

from mcmason.errors import InputError, SetupError
from mcmason.volume import Box
from mcmason.world import WorldFolder
from tests.world.samples import OVERWORLD, chunk, write_chunks, write_level

VANILLA = {
    OVERWORLD: "world/region",
    "minecraft:the_nether": "world/DIM-1/region",
    "minecraft:the_end": "world/DIM1/region",
    "pack:sky/high": "world/dimensions/pack/sky/high/region",
}
PAPER = VANILLA | {
    "minecraft:the_nether": "world_nether/DIM-1/region",
    "minecraft:the_end": "world_the_end/DIM1/region",
    "pack:sky/high": "world_pack_sky/high/dimensions/pack/sky/high/region",
}
FROM_26_1 = {name: f"world/dimensions/{name.replace(':', '/')}/region" for name in VANILLA}


def folders(server):
    world = WorldFolder(server / "world")
    return {name: str(world.region_folder(name).relative_to(server)) for name in VANILLA}


def make(server, *layouts, written_at=1000):
    for layout in layouts:
        for folder in layout.values():
            (server / folder).mkdir(parents=True, exist_ok=True)
            (server / folder / "r.0.0.mca").touch()
            os.utime(server / folder / "r.0.0.mca", (written_at, written_at))


@pytest.mark.parametrize("leftovers", [(), (VANILLA, PAPER, FROM_26_1)], ids=["new", "with leftovers"])
@pytest.mark.parametrize(
    ("version", "bukkit", "layout"),
    [(4671, False, VANILLA), (4671, True, PAPER), (4786, False, FROM_26_1), (4786, True, FROM_26_1)],
)
def test_level_dat_decides_the_layout(version, bukkit, layout, leftovers, tmp_path):
    write_level(tmp_path / "world", version, bukkit=bukkit)
    make(tmp_path, *leftovers)
    assert folders(tmp_path) == layout


@pytest.mark.parametrize("layout", [VANILLA, PAPER, FROM_26_1])
def test_without_level_dat_the_layout_last_written_wins(layout, tmp_path):
    make(tmp_path, VANILLA, PAPER, FROM_26_1)
    make(tmp_path, layout, written_at=2000)
    assert folders(tmp_path) == layout


def test_a_folder_that_appears_later_is_found_from_a_relative_path(tmp_path, monkeypatch):
    write_level(tmp_path / "world", 4189)
    monkeypatch.chdir(tmp_path / "world")
    world = WorldFolder(Path())
    assert world.region_folder("minecraft:the_end") == tmp_path / "world/DIM1/region"
    make(tmp_path, PAPER)
    assert world.region_folder("minecraft:the_end") == tmp_path / "world_the_end/DIM1/region"


@pytest.mark.parametrize(
    "name", ["", "a:", "..:x", "a:../../x", "a:/etc", "a:b//c", "a:b/.", "a:b\\c", "a:b\0", "a:b\n", "a:b:c"]
)
def test_a_dimension_cannot_name_another_folder(name, tmp_path):
    write_level(tmp_path, 4786)
    with pytest.raises(InputError, match="dimension"):
        WorldFolder(tmp_path).region_folder(name)


@pytest.mark.parametrize(
    ("content", "hint"),
    [("server.properties", "server's folder"), ("r.0.0.mca", "above"), ("x", "level.dat")],
)
def test_a_folder_that_is_no_world(content, hint, tmp_path):
    (tmp_path / content).touch()
    with pytest.raises(SetupError, match="not a world") as caught:
        WorldFolder(tmp_path)
    assert hint in caught.value.hint
    with pytest.raises(SetupError, match="no world folder"):
        WorldFolder(tmp_path / "gone")


def test_the_version_is_read_afresh_and_survives_a_save(tmp_path):
    (tmp_path / "level.dat").write_bytes(b"\x1f\x8b torn")
    world = WorldFolder(tmp_path)
    assert world.data_version() is None
    write_level(tmp_path, 4671)
    assert world.data_version() == 4671
    (tmp_path / "level.dat").rename(tmp_path / "level.dat_old")
    assert world.data_version() == 4671


@pytest.mark.parametrize(
    ("packs", "expected"),
    [(["vanilla", "file/bukkit", "paper", "trade_rebalance"], False), (["vanilla", "file/tall.zip"], True)],
)
def test_only_added_data_packs_count(packs, expected, tmp_path):
    write_level(tmp_path, 4671, packs)
    assert WorldFolder(tmp_path).has_data_packs() is expected


def test_an_unreadable_level_dat_does_not_rule_out_data_packs(tmp_path):
    write_chunks(tmp_path, chunk())
    assert not WorldFolder(tmp_path).has_data_packs()
    (tmp_path / "level.dat").touch()
    assert WorldFolder(tmp_path).has_data_packs()


def test_saved_at_is_the_newest_region_under_the_box(tmp_path):
    for x, written_at in ((-1, 1000), (0, 2000), (32, 3000)):
        os.utime(write_chunks(tmp_path, chunk((x, 0))), (written_at, written_at))
    world = WorldFolder(tmp_path)
    assert world.saved_at(OVERWORLD, Box((-1, 0, -1), (511, 0, 0))) == 2000
    assert world.saved_at(OVERWORLD, Box((0, 0, 512), (0, 0, 512))) is None


def test_known_chunks_are_stored_and_finished(tmp_path):
    write_chunks(tmp_path, chunk((0, 0)), chunk((1, 0), status="minecraft:features"), chunk((3, 0)))
    assert WorldFolder(tmp_path).known_chunks(OVERWORLD, [(0, 0), (99, 0), (1, 0), (2, 0)]) == {(0, 0)}
