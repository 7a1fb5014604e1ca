import pytest
from nbtlib import ByteArray, Compound, Int, List, Short, String, parse_nbt

from mcmason.blocks import parse_state, registry
from mcmason.blocks.legacy import legacy_state
from mcmason.formats import translated
from tests.formats.samples import FUZZED, mcedit, read


def volume_of(*layers, data=(), **fields):
    return read(mcedit(layers, data, **fields)).volume


def has(volume, position, state):
    (name, properties), (wanted_name, wanted) = parse_state(volume.state_at(position)), parse_state(state)
    return name == wanted_name and wanted.items() <= properties.items()


def test_every_id_and_data_value_is_a_whole_state():
    blocks = registry(1631)
    states = [legacy_state(number, data) for number in (*range(253), 255) for data in range(16)]
    assert all(blocks.complete(state) == state for state in states)


def test_every_block_can_stand_beside_every_other():
    lines = [[((x * 7 + z) % 256, (x + z // 3) % 16) for x in range(64)] for z in range(64)]
    volume = volume_of(lines, lines[::-1], [line[::-1] for line in lines])
    assert all(state.startswith("legacy:") or registry(1631).knows(state) for state in volume.counts())


CASES = {
    "wool": ([[[(35, 14)]]], (0, 0, 0), "red_wool"),
    "floor lever": ([[[(69, 5)]]], (0, 0, 0), "lever[face=floor,facing=north]"),
    "lit comparator": ([[[(149, 8)]]], (0, 0, 0), "comparator[powered=true]"),
    "lone stair": ([[[53]]], (0, 0, 0), "oak_stairs[facing=east,shape=straight]"),
    "outer stair": ([[[53, (53, 3)]]], (0, 0, 0), "oak_stairs[facing=east,shape=outer_left]"),
    "inner stair": ([[[(53, 2), 53]]], (1, 0, 0), "oak_stairs[facing=east,shape=inner_right]"),
    "stair of the other half": ([[[53, (53, 7)]]], (0, 0, 0), "oak_stairs[shape=straight]"),
    "fence": ([[[1, 85, 113]]], (1, 0, 0), "oak_fence[west=true,east=false,north=false]"),
    "fence by glass and gate": ([[[20, 85, 107]]], (1, 0, 0), "oak_fence[west=false,east=true]"),
    "pane": ([[[20, 102, 101]]], (1, 0, 0), "glass_pane[west=true,east=true]"),
    "straight wall": ([[[1, 139, 139]]], (1, 0, 0), "cobblestone_wall[west=true,east=true,up=false]"),
    "end of a wall": ([[[139, 139]]], (1, 0, 0), "cobblestone_wall[west=true,up=true]"),
    "gate in a wall": ([[[139, 107]]], (1, 0, 0), "oak_fence_gate[in_wall=true]"),
    "upper door": ([[[(64, 5)]], [[(64, 8)]]], (0, 1, 0), "oak_door[facing=south,open=true,hinge=left]"),
    "lower door": ([[[(64, 5)]], [[(64, 8)]]], (0, 0, 0), "oak_door[half=lower,hinge=left]"),
    "tall plant": ([[[(175, 4)]], [[(175, 10)]]], (0, 1, 0), "rose_bush[half=upper]"),
    "double chest": ([[[(54, 2), (54, 2)]]], (0, 0, 0), "chest[facing=north,type=left]"),
    "two kinds of chest": ([[[(54, 2), (146, 2)]]], (0, 0, 0), "chest[type=single]"),
    "climbing wire": (
        [[[69, 55, 1]], [[0, 0, 55]]],
        (1, 0, 0),
        "redstone_wire[east=up,west=side,north=none]",
    ),
    "cut wire": ([[[55, 1]], [[1, 55]]], (1, 1, 0), "redstone_wire[west=none]"),
    "locked repeater": ([[[93, (94, 3)]]], (0, 0, 0), "repeater[locked=true]"),
    "snow": ([[[2]], [[78]]], (0, 0, 0), "grass_block[snowy=true]"),
    "held leaves": ([[[17, *[18] * 7]]], (6, 0, 0), "oak_leaves[distance=6,persistent=false]"),
    "loose leaves": ([[[17, *[18] * 7]]], (7, 0, 0), "oak_leaves[distance=7,persistent=true]"),
    "stem": ([[[(104, 7), 86]]], (0, 0, 0), "attached_pumpkin_stem[facing=east]"),
    "its pumpkin": ([[[(104, 7), 86]]], (1, 0, 0), "pumpkin"),
    "note block": ([[[5]], [[25]]], (0, 1, 0), "note_block[instrument=bass]"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_state_is_worked_out(case):
    layers, position, state = CASES[case]
    volume = volume_of(*layers)
    assert has(volume, position, state), volume.state_at(position)


@pytest.mark.parametrize(
    ("cell", "data", "state", "stays"),
    [
        (26, 'id: "minecraft:bed", color: 3', "light_blue_bed", True),
        ((177, 4), 'id: "Banner", Base: 1', "red_wall_banner[facing=west]", True),
        ((144, 1), 'id: "Skull", SkullType: 3b, Rot: 5b', "player_head[rotation=5]", True),
        ((144, 3), 'id: "Skull", SkullType: 1b', "wither_skeleton_wall_skull[facing=south]", True),
        (140, 'id: "FlowerPot", Item: "minecraft:red_flower", Data: 2', "potted_allium", False),
        (140, 'id: "FlowerPot", Item: 81', "potted_cactus", False),
        (25, 'id: "Music", note: 7b', "note_block[note=7]", False),
    ],
)
def test_a_block_entity_gives_its_block_a_state(cell, data, state, stays):
    volume = volume_of([[cell]], data=[f"{{x: 0, y: 0, z: 0, {data}}}"])
    assert has(volume, (0, 0, 0), state), volume.state_at((0, 0, 0))
    assert [each.data for each in volume.block_entities.values()] == [{}] * stays


def test_data_of_1_7_becomes_that_of_1_12():
    volume = read(FUZZED["mcedit"]()).volume
    chest, sign, spawner, jukebox = (volume.block_entities[x, 0, 0] for x in (0, 4, 5, 6))
    assert (volume.data_version, chest.data_version, chest.id) == (1631, 1343, "minecraft:chest")
    assert translated(chest, 1631).data == parse_nbt(
        '{Items: [{id: "minecraft:red_wool", Count: 2b, Slot: 0b}]}'
    )
    assert sign.data["Text1"] == '{"text":"hello"}'
    assert spawner.data["SpawnData"]["id"] == "minecraft:zombie_pigman"
    assert jukebox.data["RecordItem"]["id"] == "minecraft:record_13"
    (frame,) = volume.entities
    assert (frame.id, frame.data_version, frame.data["ItemRotation"]) == ("minecraft:item_frame", 1343, 2)


@pytest.mark.parametrize(("marks", "modded"), [({}, 1), ({"WEOriginX": Int(0)}, 0)])
def test_the_high_bits_of_an_id_are_in_the_half_that_its_tool_uses(marks, modded):
    schematic = read(mcedit([[[(1, 3), (1, 3), 1]]], AddBlocks=ByteArray([0x02]), **marks))
    assert schematic.volume.state_at((modded, 0, 0)) == "legacy:513[data=3]"
    assert schematic.volume.state_at((1 - modded, 0, 0)) == "minecraft:diorite"
    assert "legacy:513" in schematic.warnings[0]


@pytest.mark.parametrize(
    "mapping",
    [
        {"SchematicaMapping": Compound({"minecraft:wool": Short(1), "Mod:Odd Stairs_stairs": Short(2)})},
        {"BlockIDs": Compound({"1": String("minecraft:wool"), "2": String("Mod:Odd Stairs_stairs")})},
    ],
)
def test_a_files_own_names_replace_the_standard_ids(mapping):
    states = ["minecraft:orange_wool", "legacy:mod/odd_stairs_stairs[data=0]"]
    volume = volume_of([[(1, 1), 2]], **mapping)
    assert [volume.state_at((x, 0, 0)) for x in range(2)] == states


def test_worldedit_gives_a_paste_point_and_world_positions():
    pig = parse_nbt('{id: "Pig", Pos: [101.5d, 0d, 0.5d]}')
    schematic = read(mcedit([[[1, 1]]], WEOriginX=Int(100), WEOffsetZ=Int(-4), Entities=List([pig])))
    assert (schematic.offset, schematic.volume.entities[0].position) == ((0, 0, -4), (1.5, 0, 0.5))
