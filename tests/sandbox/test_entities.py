"""Entities other than players."""

import uuid

import pytest

from tests.sandbox.wire import chunk_bytes, place_new, saved_chunk

GAMES = ["1.16.5", "1.18.2", "1.20.4", "1.21.4", "1.21.11", "26.3"]
WITH_UUID = "{UUID:[I;0,1,2,3]}"
THAT_UUID = str(uuid.UUID(int=1 << 64 | 2 << 32 | 3))
FRAME = 'summon item_frame 1 10 0 {Facing:5b,Item:{id:"minecraft:apple",Count:1b,count:1}}'


def kinds(server, dimension="overworld"):
    return sorted(str(each["id"]).removeprefix("minecraft:") for each in server.entities(dimension))


@pytest.mark.parametrize("game", GAMES)
def test_an_entity_is_saved_and_so_is_its_death(stage, game):
    server = stage(game)
    assert server.run(f"summon armor_stand 1 10 -2.25 {WITH_UUID}") == "Summoned new Armor Stand"
    server.stop()
    server.start()
    (stand,) = server.entities()
    assert stand["Pos"] == [1.5, 10, -2.25]
    assert server.run(f"kill {THAT_UUID}") == "Killed Armor Stand"
    server.stop()
    server.start()
    assert server.entities() == []


@pytest.mark.parametrize("game", ["1.16.5", "1.18.2"])
def test_entities_moved_out_of_the_chunk_in_1_17(stage, game):
    server = stage(game)
    server.run("summon armor_stand 0 10 0")
    server.run("save-all flush")
    world = server.folder / "world"
    if game == "1.16.5":
        assert not (world / "entities").exists()
        saved = saved_chunk(world / "region", 0, 0)["Level"]
    else:
        assert b"armor_stand" not in chunk_bytes(world / "region", 0, 0)
        saved = saved_chunk(world / "entities", 0, 0)
    assert [each["id"] for each in saved["Entities"]] == ["minecraft:armor_stand"]


def test_an_old_worlds_entities_are_upgraded_and_moved_once(start):
    old = start("1.16.5")
    old.run('summon armor_stand 0 10 0 {ArmorItems:[{},{},{},{id:"minecraft:grass",Count:2b}]}')
    old.stop()
    new = start("1.21.11")
    new.stop()
    new.start()
    (stand,) = new.entities()
    assert stand["equipment"].unpack() == {"head": {"id": "minecraft:short_grass", "count": 2}}


def test_a_uuid_is_used_once(stage):
    server = stage()
    server.run(f"summon pig 0 10 0 {WITH_UUID}")
    assert server.run(f"summon cow 0 10 0 {WITH_UUID}") == "Unable to summon entity due to duplicate UUIDs"


def test_a_type_is_unknown_before_its_release(stage):
    assert stage("1.18.2").run("summon text_display 0 10 0") == "Unknown entity: minecraft:text_display"


@pytest.mark.parametrize(
    ("selector", "left"),
    [
        ("@e[tag=ours]", ["cow"]),
        ("@e[type=!pig]", ["pig"]),
        ("@e[tag=ours,type=armor_stand]", ["cow", "pig"]),
        ("@e[x=4,y=10,z=0,dx=0,dy=0,dz=0]", ["armor_stand", "pig"]),
        ("@e[x=0,y=10,z=0,distance=..3]", ["cow"]),
    ],
)
def test_kill_takes_what_its_selector_matches(stage, selector, left):
    server = stage()
    for each in ('armor_stand 0 10 0 {Tags:["ours"]}', 'pig 2 10 0 {Tags:["ours","too"]}', "cow 4 10 0"):
        server.run(f"summon {each}")
    assert server.run(f"kill {selector}").startswith("Killed")
    assert kinds(server) == left


def test_a_selector_reaches_other_dimensions_but_no_unloaded_chunk(stage):
    server = stage()
    server.run("summon pig 0 10 0")
    server.run("forceload remove all")
    server.run("execute in the_nether run forceload add 0 0")
    server.run("execute in the_nether run summon pig 0 10 0")
    assert server.run("kill @e[type=pig]") == "Killed Pig"
    assert (kinds(server), kinds(server, "nether")) == (["pig"], [])
    assert server.run("kill @e[type=pig]") == "No entity was found"
    server.run("save-all")
    server.join("Ann", (100, 10, 0))
    assert server.run("kill @e[type=pig]") == "Killed Pig"


def test_a_killed_minecart_spills_and_a_killed_frame_does_not(stage):
    server = stage()
    server.run(FRAME)
    server.run('summon chest_minecart 5 10 0 {Items:[{Slot:0b,id:"minecraft:diamond",count:3}]}')
    assert server.run("kill @e") == "Killed 2 entities"
    assert [each["Item"].unpack() for each in server.entities()] == [{"id": "minecraft:diamond", "count": 3}]


def test_data_reads_and_changes_an_entity(stage):
    server = stage()
    server.run(f"summon armor_stand 0 10 0 {WITH_UUID}")
    server.run(f"data merge entity {THAT_UUID} {{Small:1b}}")
    assert server.run(f"data get entity {THAT_UUID} Small") == "Armor Stand has the following entity data: 1b"


def test_a_template_adds_its_entities_upgraded_and_anew_each_time(stage):
    server = stage("1.21.11")
    frame = '{id:"item_frame",UUID:[I;0,1,2,3],Facing:5b,TileX:99,TileY:0,TileZ:0,Item:{id:"grass",Count:1b}}'
    listed = f"{{pos:[1.03d,0.5d,0.5d],blockPos:[1,0,0],nbt:{frame}}}"
    for _ in range(2):
        place_new(server, {(0, 0, 0): "stone"}, data_version=2586, entities=listed)
    first, second = server.entities()
    assert list(first["UUID"]) != list(second["UUID"])
    assert (list(first["block_pos"]), first["Item"]["id"]) == ([1, 10, 0], "minecraft:short_grass")


@pytest.mark.parametrize(
    ("game", "change"),
    [
        ("1.16.5", "setblock 0 10 0 air"),
        ("1.21.11", "setblock 0 10 0 air strict"),
        ("1.21.11", "setblock 1 10 0 stone strict"),
        ("1.21.11", "summon item_frame 1 10 0 {Facing:5b}"),
    ],
)
def test_a_frame_drops_when_its_wall_or_its_room_is_gone(stage, game, change):
    server = stage(game)
    server.run("setblock 0 10 0 stone")
    server.run(FRAME)
    server.advance(100)
    assert kinds(server) == ["item_frame"]
    server.run(change)
    server.advance(100)
    dropped = {each["Item"]["id"] for each in server.entities() if each["id"] == "minecraft:item"}
    assert dropped == {"minecraft:item_frame", "minecraft:apple"}


def test_a_painting_needs_all_of_its_wall(stage):
    server = stage()
    server.run("fill 0 10 0 1 11 0 stone")
    server.run('summon painting 0 10 1 {facing:0b,variant:"minecraft:match"}')
    server.advance(100)
    assert kinds(server) == ["painting"]
    server.run("setblock 1 11 0 air")
    server.advance(100)
    assert kinds(server) == ["item"]
