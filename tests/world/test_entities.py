import pytest
from nbtlib import parse_nbt

from mcmason.errors import UnavailableError
from mcmason.volume import Box
from mcmason.world import BuiltinReader, WorldFolder, region
from tests.world.samples import OVERWORLD, chunk, write_chunks, write_entities

BOX = Box((0, 0, 0), (15, 9, 15))
PIG = '{id: "minecraft:pig", Pos: [1.5d, 2d, 3.5d], UUID: [I; 1, 2, 3, 4], Tags: ["ours"]}'
ABOVE = '{id: "minecraft:cow", Pos: [1.5d, 10d, 3.5d]}'


def entities_in(world):
    return BuiltinReader(WorldFolder(world)).read_entities(OVERWORLD, BOX)


@pytest.mark.parametrize("version", [2586, 4189])
def test_entities_in_the_box_are_read_from_where_their_version_keeps_them(version, tmp_path):
    root = chunk(version=version)
    if version < 2724:
        root["Level"]["Entities"] = parse_nbt(f"[{PIG}, {ABOVE}]")
    else:
        write_entities(tmp_path, (0, 0), [PIG, ABOVE])
    write_chunks(tmp_path, root)
    (pig,) = entities_in(tmp_path)
    assert (pig.id, pig.cell, pig.data_version) == ("minecraft:pig", (1, 2, 3), version)
    assert (sorted(pig.data), pig.data["Tags"]) == (["Tags", "UUID"], ["ours"])


def test_a_painting_is_found_when_its_middle_is_in_the_next_chunk(tmp_path):
    write_chunks(tmp_path, chunk())
    assert entities_in(tmp_path) == ()
    write_entities(tmp_path, (1, 0), ['{id: "painting", facing: 0b, Pos: [16d, 1.5d, 0.03125d]}'])
    assert [each.cell for each in entities_in(tmp_path)] == [(15, 1, 0)]


def test_another_chunks_entities_are_never_taken_for_this_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(region, "_PAUSES", ())
    write_chunks(tmp_path, chunk())
    write_entities(tmp_path, (0, 0), [PIG], stored_position=(5, 5))
    with pytest.raises(UnavailableError, match="another chunk"):
        entities_in(tmp_path)
