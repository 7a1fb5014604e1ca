"""What differs in releases before 1.21.5."""

import json

import pytest
from nbtlib import parse_nbt

from mcmason.errors import InputError
from tests.sandbox.wire import place_new, saved_chunk

OLD = ["1.16.5", "1.17.1", "1.18.2", "1.19.4", "1.20.4", "1.21.1", "1.21.4"]
UNKNOWN, INCORRECT = "Unknown or incomplete command", "Incorrect argument"
AT = (0, 10, 0)


@pytest.mark.parametrize("game", OLD)
def test_a_world_is_saved_in_its_versions_format_and_read_again(start, game):
    server = start(game)
    server.run("""setblock 0 10 0 chest{CustomName:'{"text":"a","bold":true}'}""")
    server.stop()
    chunk, shallow = saved_chunk(server.folder / "world/region", 0, 0), game < "1.18"
    assert chunk["DataVersion"] == server.data_version
    assert len(chunk["Level"]["TileEntities"] if shallow else chunk["block_entities"]) == 1
    server.start()
    assert server.block((0, 0 if shallow else -64, 0)) == "minecraft:bedrock"
    assert server.block_data(AT)["CustomName"] == '{"bold":true,"text":"a"}'
    assert server.forced() == {(-1, -1), (-1, 0), (0, -1), (0, 0)}
    assert ("out of this world" in server.run("setblock 0 256 0 stone")) == shallow


@pytest.mark.parametrize(
    ("game", "command", "reply"),
    [
        ("1.21.4", "setblock 0 9 0 stone strict", INCORRECT),
        ("1.21.4", "fill 0 9 0 0 9 0 stone replace air strict", INCORRECT),
        ("1.21.4", "place template a:b 0 9 0 none none 1.0 0 strict", INCORRECT),
        ("1.18.2", "place template a:b 0 9 0", UNKNOWN),
        ("1.19.2", "fillbiome 0 9 0 0 9 0 plains replace plains", UNKNOWN),
        ("1.19.3", "fillbiome 0 9 0 0 9 0 plains replace plains", "0 biome"),
        ("1.19.3", "gamerule commandModificationBlockLimit", INCORRECT),
        ("1.19.4", "gamerule commandModificationBlockLimit", "Gamerule"),
        ("1.18.2", "execute if loaded 0 9 0", INCORRECT),
        ("1.16.5", "fill 0 9 0 1 9 0 stone", "Successfully filled 2 blocks"),
        ("1.20.4", "fill 0 9 0 1 9 0 stone", "Successfully filled 2 block(s)"),
        ("1.16.5", "setblock 0 9 0 deepslate", "Unknown block type"),
        ("1.21.4", r'data merge storage a {b:"\n"}', "Invalid escape sequence"),
        ("1.21.4", 'data merge storage a {b:[1,"c"]}', "Can't insert TAG_String into list of TAG_Int"),
        ("1.21.4", "data merge storage a {b:[B;1]}", "Can't insert TAG_Int into TAG_Byte_Array"),
    ],
)
def test_commands_follow_the_version(start, game, command, reply):
    assert start(game).run(command).startswith(reply)


def test_old_snbt_reads_an_odd_number_as_a_string_and_prints_a_raw_newline(start):
    server = start("1.20.4")
    server.run('data merge storage a {l:[300b,007,1e3,"x\ny"],n:[1.5,2d,]}')
    assert server.run("data get storage a l").endswith('["300b", "007", "1e3", "x\ny"]')
    assert server.run("data get storage a n").endswith("[1.5d, 2.0d]")
    assert server.run("data modify storage a n append value 1").startswith("Nothing changed")


def test_there_is_no_pause_before_1_21_2(start):
    server = start("1.21.1")
    assert "pause-when" not in (server.folder / "server.properties").read_text()
    with pytest.raises(InputError, match="never pauses"):
        server.faults.pause()


@pytest.mark.parametrize(
    ("game", "sent", "kept"),
    [
        ("1.20.4", '{id:"dirt",count:5}', None),
        ("1.20.4", '{id:"bow",Count:1}', '{id:"minecraft:bow",Count:1b,tag:{Damage:0}}'),
        ("1.21.4", '{id:"dirt",Count:5b,tag:{a:1}}', '{id:"minecraft:dirt",count:1}'),
        (
            "1.21.4",
            """{id:"bow",components:{enchantments:{power:2},custom_name:'{"text":"a"}'}}""",
            """{id:"minecraft:bow",count:1,components:{"minecraft:custom_name":'"a"',
            "minecraft:enchantments":{levels:{"minecraft:power":2}}}}""",
        ),
    ],
)
def test_items_are_read_in_the_versions_own_form(start, game, sent, kept):
    server = start(game)
    server.run(f"setblock 0 10 0 barrel{{Items:[{sent}]}}")
    expected = [parse_nbt(kept).unpack() | {"Slot": 0}] if kept else []
    assert server.block_data(AT)["Items"].unpack() == expected


def test_a_sign_before_1_20_has_one_side(start):
    server = start("1.18.2")
    server.run("""setblock 0 10 0 oak_sign{Text1:'"Hi"',front_text:{}}""")
    sign = server.block_data(AT)
    assert (sign["Text1"], sign["Text2"], "front_text" in sign) == ('{"text":"Hi"}', '{"text":""}', False)


@pytest.mark.parametrize(
    ("game", "grass", "count", "owner"),
    [("1.20.1", "grass", "Count", "SkullOwner"), ("1.21.4", "short_grass", "count", "profile")],
)
def test_a_template_is_upgraded_only_as_far_as_the_server(start, game, grass, count, owner):
    server = start(game)
    cells = {
        (0, 0, 0): ("barrel", '{id:"minecraft:barrel",Items:[{Slot:0b,id:"minecraft:grass",Count:9b}]}'),
        (0, 1, 0): ("oak_sign", """{id:"minecraft:sign",Text1:'{"text":"Hi","color":"red"}'}"""),
        (1, 0, 0): ("player_head", '{id:"minecraft:skull",SkullOwner:{Name:"Ann"}}'),
    }
    place_new(server, cells, data_version=2586)
    stack = server.block_data(AT)["Items"][0]
    assert (stack["id"], stack[count]) == (f"minecraft:{grass}", 9)
    line = server.block_data((0, 11, 0))["front_text"]["messages"][0]
    assert json.loads(line) == {"text": "Hi", "color": "red"}
    assert list(server.block_data((1, 10, 0))[owner].values()) == ["Ann"]
