"""Templates, beyond what the contract holds a real server to."""

import gzip

import pytest
from nbtlib import parse_nbt

from mcmason.sandbox import Sandbox
from tests.sandbox.wire import write_template

DRY = "oak_slab[type=bottom,waterlogged=false]"


def test_the_chunk_one_past_the_corner_must_be_loaded(place):
    assert place({(14, 0, 0): "stone"}).startswith("Loaded")
    assert place({(15, 0, 0): "stone"}) == "That position is not loaded"


def test_cells_above_the_world_are_dropped(sandbox, place):
    assert place({(0, 0, 0): "stone", (0, 1, 0): "chest"}, at="0 319 0").startswith("Loaded")
    assert sandbox.block((0, 319, 0)) == "minecraft:stone"


def test_reload_forgets_a_miss(sandbox):
    sandbox.run("place template a:late 0 0 0")
    write_template(sandbox.folder / "world/generated/a/structures", "late", {(0, 0, 0): "stone"}, 4671)
    sandbox.run("reload")
    assert sandbox.run("place template a:late 0 0 0").startswith("Loaded")


@pytest.mark.parametrize("damage", [lambda nbt: nbt[:-9], lambda nbt: nbt.replace(b"abcd", "😀".encode())])
def test_a_cut_file_or_plain_utf8_is_no_template(sandbox, damage):
    folder = sandbox.folder / "world/generated/a/structures"
    write_template(folder, "bad", {(0, 0, 0): ("chest", '{CustomName:"abcd"}')}, 4671)
    (folder / "bad.nbt").write_bytes(
        gzip.compress(damage(gzip.decompress((folder / "bad.nbt").read_bytes())))
    )
    assert sandbox.run("place template a:bad 0 0 0") == 'There is no template with id "a:bad"'


@pytest.mark.parametrize(
    ("stamp", "keys", "block"),
    [
        (4903, ("Name", "Properties"), "stone"),
        (5023, ("id", "properties"), "stone"),
        (5023, ("Name", "Properties"), "air"),
    ],
)
def test_palette_keys_follow_the_files_version(tmp_path, stamp, keys, block):
    with Sandbox(tmp_path, game="26.3") as server:
        server.run("forceload add 0 0")
        write_template(tmp_path / "world/generated/a/structure", "b", {(0, 0, 0): "stone"}, stamp, keys=keys)
        server.run("place template a:b 0 -62 0")
        assert server.block((0, -62, 0)) == f"minecraft:{block}"


def test_water_spreads_sideways_and_down_but_not_up_nor_from_the_templates_own(sandbox, place):
    sandbox.edit((0, 1, 0), "water")
    soaked = {(1, 1, 0): DRY, (2, 1, 0): DRY, (2, 0, 0): DRY}
    spared = {(0, 2, 0): DRY, (0, 1, 1): "oak_slab[type=double]", (6, 0, 0): DRY}
    place(soaked | spared | {(7, 0, 0): "water"})
    assert {at for at in soaked | spared if "waterlogged=true" in sandbox.block(at)} == set(soaked)


def test_a_cell_with_data_starts_afresh_and_one_without_keeps_the_contents(sandbox, place):
    sandbox.run('fill 0 0 0 1 0 0 barrel{Items:[{id:"dirt"}]}')
    place({(0, 0, 0): ("barrel", '{id:"minecraft:barrel"}'), (1, 0, 0): "barrel[facing=up]"})
    assert [len(sandbox.block_data((x, 0, 0))["Items"]) for x in (0, 1)] == [0, 1]


def test_cave_air_stays_once_its_section_has_no_block_left(sandbox, place):
    sandbox.run("setblock 1 0 0 stone")
    sandbox.run("fill 0 0 0 2 0 0 cave_air replace air")
    assert sandbox.run("fill 0 0 0 2 0 0 air") == "Successfully filled 2 block(s)"
    place({(2, 0, 0): "air"})
    assert sandbox.block((2, 0, 0)) == "minecraft:cave_air"


@pytest.mark.parametrize(
    ("block", "old", "key", "new"),
    [
        (
            "white_banner",
            'id:"banner",Patterns:[{Pattern:"bs",Color:14}]',
            "patterns",
            '[{pattern:"minecraft:stripe_bottom",color:"red"}]',
        ),
        (
            "player_head",
            'id:"skull",SkullOwner:{Name:"Ann",Properties:{textures:[{Value:"e30"}]}}',
            "profile",
            '{name:"Ann",properties:[{name:"textures",value:"e30"}]}',
        ),
        ("spawner", 'id:"mob_spawner",SpawnData:{id:"pig"}', "SpawnData", '{entity:{id:"minecraft:pig"}}'),
        ("furnace", 'id:"furnace",BurnTime:7s', "lit_total_time", "7s"),
        ("beacon", 'id:"beacon",Primary:3', "primary_effect", '"minecraft:haste"'),
        (
            "chest",
            """id:"chest",CustomName:'{"text":"a","italic":false}'""",
            "CustomName",
            '{text:"a",italic:0b}',
        ),
        ("barrel", """CustomName:'"without an id"'""", "CustomName", """'"without an id"'"""),
    ],
    ids=["banner", "skull", "spawner", "furnace", "beacon", "name", "no id"],
)
def test_old_block_entities_are_upgraded(sandbox, place, block, old, key, new):
    place({(0, 0, 0): (block, f"{{{old}}}")}, data_version=2586)
    assert sandbox.block_data((0, 0, 0))[key] == parse_nbt(new)


@pytest.mark.parametrize(
    ("item", "tag", "components"),
    [
        (
            "bow",
            """Damage:0,mine:1,HideFlags:1,Enchantments:[{id:"power",lvl:2s}],display:{Name:'"a"'}""",
            {
                "custom_data": "{mine:1}",
                "custom_name": '"a"',
                "enchantments": '{"minecraft:power":2}',
                "tooltip_display": '{hidden_components:["minecraft:enchantments"]}',
            },
        ),
        ("potion", 'Potion:"minecraft:water"', {"potion_contents": '{potion:"minecraft:water"}'}),
        (
            "written_book",
            """title:"t",author:"a",pages:['{"text":"p"}']""",
            {"written_book_content": '{title:{raw:"t"},author:"a",pages:[{raw:"p"}]}'},
        ),
        (
            "shulker_box",
            'BlockEntityTag:{Items:[{Slot:4b,id:"chain",Count:2b}]}',
            {"container": '[{slot:4,item:{id:"minecraft:iron_chain",count:2}}]'},
        ),
    ],
    ids=["bow", "potion", "book", "box"],
)
def test_old_item_tags_become_components(sandbox, place, item, tag, components):
    chest = f'{{id:"chest",Items:[{{Slot:0b,id:"{item}",Count:1b,tag:{{{tag}}}}}]}}'
    place({(0, 0, 0): ("chest", chest)}, data_version=3465)
    saved = sandbox.block_data((0, 0, 0))["Items"][0]["components"]
    assert saved == {f"minecraft:{name}": parse_nbt(value) for name, value in components.items()}


@pytest.mark.parametrize(("game", "has_one"), [("26.1", True), ("26.2", False)])
def test_beds_lose_their_block_entity(tmp_path, game, has_one):
    with Sandbox(tmp_path, game=game) as server:
        server.edit((0, 0, 0), "red_bed")
        assert (server.block_data((0, 0, 0)) is not None) == has_one
