from dataclasses import replace

import litemapy
import mcschematic
import numpy as np
import pytest
from nbtlib import Compound, List, parse_nbt

from mcmason.formats import encode_structure, entity_nbt, read_schematic, write_schematic
from mcmason.nbt.entity_tags import read_entity
from mcmason.volume import BlockEntity, Entity, Volume
from tests.formats.samples import (
    CHEST,
    ITEMS,
    STONE,
    contents_of,
    litematic,
    read,
    region,
    row,
    sponge,
    structure,
)

PAINTING = (
    '{id: "painting", Pos: [2d, 1d, 0.03125d], facing: 0b, Rotation: [0f, 0f], TileX: 900, variant: "bust"}'
)
BOAT = """{id: "boat", Pos: [0.25d, 0d, 1.5d], Rotation: [9f, 0f], Passengers: [
    {id: "pig", UUID: [I; 1, 2, 3, 4], Pos: [900d, 0d, 0d]}, {id: "minecraft:player"}]}"""
WRITERS = [(".schem", 2), (".schem", 3), (".litematic", 2), (".nbt", 2)]


def entity(snbt, version=3465):
    return Entity(*read_entity(parse_nbt(snbt), version))


def positions(root):
    return [each.position for each in read(root).volume.entities]


def furnished(state_count):
    palette = ("", CHEST, *(f"mod:block_{number}[a=b]" for number in range(state_count)))
    cells = np.random.default_rng(0).integers(len(palette), size=(3, 7, 11), dtype=np.uint16)
    cells[1, 2, 3], cells[0, 0, 0] = 1, 0
    chests = {(3, 1, 2): BlockEntity("minecraft:chest", ITEMS, 3465)}
    return Volume((0, 0, 0), palette, cells, 3465, chests, (entity(PAINTING), entity(BOAT)))


@pytest.mark.parametrize("stored", ["[8.5d, 8d, 9.5d]", "[1.5d, 0d, 0.5d]"])
def test_sponge_2_holds_world_positions_or_its_own(stored):
    pigs = List([parse_nbt(f'{{Id: "pig", Pos: {stored}}}')])
    assert positions(Compound(sponge(2), Entities=pigs)) == [(1.5, 0, 0.5)]


def test_in_sponge_3_the_outer_position_counts():
    root = sponge(3)
    root["Schematic"]["Entities"] = parse_nbt('[{Id: "pig", Pos: [1d, 0d, 1d], Data: {Pos: [9d, 9d, 9d]}}]')
    assert positions(root) == [(1, 0, 1)]


def test_a_litematic_counts_from_the_regions_own_corner():
    part = region((5, 0, 0), (-3, 1, 1), [STONE] * 3)
    part["Entities"] = parse_nbt('[{id: "pig", Pos: [-1.5d, 0d, 0.5d]}]')
    assert positions(litematic(part)) == [(0.5, 0, 0.5)]


def test_players_and_repeated_passengers_are_left_out_and_strays_are_reported():
    others = ['{id: "pig", UUID: [I; 1, 2, 3, 4]}', "{}", '{id: "player"}', '{id: "no such\nthing"}']
    entries = [f"{{pos: [0.5d, 0d, 0.5d], nbt: {tag}}}" for tag in (BOAT, *others)]
    entries.append('{pos: [50d, 0d, 0d], nbt: {id: "cow"}}')
    schematic = read(Compound(structure(), entities=List([parse_nbt(each) for each in entries])))
    (boat,) = schematic.volume.entities
    assert boat.data["Passengers"] == parse_nbt('[{id: "minecraft:pig", UUID: [I; 1, 2, 3, 4]}]')
    assert schematic.warnings == (
        "Left out entities with no usable type or position: 1.",
        "Left out an entity outside the bounds, at 50,0,0.",
    )
    assert entity_nbt(boat)["Passengers"][0]["Pos"] == [0.5, 0, 0.5]


@pytest.mark.parametrize(
    ("version", "keys"), [(4189, "{TileX: 1, TileY: 0, TileZ: 0}"), (4325, "{block_pos: [I; 1, 0, 0]}")]
)
def test_a_painting_is_written_inside_the_cell_that_it_hangs_in(version, keys):
    tag = entity_nbt(entity(PAINTING, version))
    assert np.floor(np.array(tag["Pos"], float)).tolist() == [1, 0, 0]
    assert Compound({k: v for k, v in tag.items() if k.startswith(("Tile", "block"))}).snbt() == keys


def test_a_template_may_hold_entities_alone():
    volume = row("", "", entities=(entity(PAINTING),))
    assert contents_of(read_schematic(encode_structure(volume.moved_to((70, 0, -9)))).volume) == contents_of(
        volume
    )


@pytest.mark.parametrize("state_count", [1, 5, 200])
@pytest.mark.parametrize(("ending", "sponge_version"), WRITERS)
def test_a_round_trip_keeps_everything(ending, sponge_version, state_count, tmp_path):
    volume, path = furnished(state_count), tmp_path / f"a{ending}"
    warnings = write_schematic(
        volume.moved_to((-9, 64, 30)), path, offset=(1, -2, 3), sponge_version=sponge_version
    )
    back = read_schematic(path)
    assert volume.same_states(back.volume).all()
    assert contents_of(back.volume) == contents_of(volume)
    assert (back.offset, len(warnings)) == (((0, 0, 0), 1) if ending == ".nbt" else ((1, -2, 3), 0))


def test_other_tools_read_files_with_entities(tmp_path):
    volume = furnished(200)
    volume = replace(
        volume,
        block_entities={(3, 1, 2): BlockEntity("minecraft:chest", Compound(Items=ITEMS["Items"]), 3465)},
    )
    for name in ("a.litematic", "a.schem"):
        write_schematic(volume, tmp_path / name)
    (part,) = litemapy.Schematic.load(tmp_path / "a.litematic").regions.values()
    other = mcschematic.MCSchematic(str(tmp_path / "a.schem"))
    for at in volume.positions(volume.is_set):
        assert part[at].to_block_state_identifier() == other.getBlockStateAt(at) == volume.state_at(at)
    assert [each.position for each in part.entities] == [(2, 1, 0.03125), (0.25, 0, 1.5)]
    assert [each.position for each in part.tile_entities] == [(3, 1, 2)]


def test_data_of_another_version_is_never_written_as_it_is(tmp_path):
    chest = BlockEntity("minecraft:chest", parse_nbt('{Items: [{id: "dye", Damage: 4s, Count: 1b}]}'), 1343)
    volume = row(
        "trapped_chest",
        "air",
        version=1631,
        block_entities={(0, 0, 0): chest},
        entities=(entity(BOAT, 1343),),
    )
    (warning,) = write_schematic(volume, tmp_path / "a.nbt")
    assert "the entity boat" in warning
    kept = read_schematic(tmp_path / "a.nbt").volume.block_entities[0, 0, 0]
    assert (kept.id, kept.data["Items"][0]["id"]) == ("minecraft:trapped_chest", "minecraft:lapis_lazuli")
