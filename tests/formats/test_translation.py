import pytest
from nbtlib import parse_nbt

from mcmason.formats import translated, translated_entity
from mcmason.nbt import dumps
from mcmason.volume import BlockEntity, Entity
from tests.formats.test_bad_files import compounds_in

BLANK = """'{"text":""}'"""
HEAD_ID = "00000001-0000-0002-0000-0003ffffffff"
# The same thing as each version stores it.
FORMS = {
    "sign": {
        2730: f"""{{Text1: '{{"text":"a\\\\n\U0001f600"}}', Text2: '{{"text":"b","bold":true}}',
            Text3: {BLANK}, Text4: {BLANK}, Color: "red", GlowingText: 1b}}""",
        4325: """{is_waxed: 0b, back_text: {messages: ["", "", "", ""], color: "black", has_glowing_text: 0b},
            front_text: {color: "red", has_glowing_text: 1b,
            messages: [{text: "a\n\U0001f600"}, {text: "b", bold: 1b}, {text: ""}, {text: ""}]}}""",
    },
    "chest": {
        1631: """{CustomName: '{"text":"Loot"}', Items: [{Slot: 2b, id: "minecraft:iron_sword", Count: 1b,
            tag: {Damage: 5, Enchantments: [{id: "minecraft:sweeping", lvl: 2s}],
            display: {Lore: ["old"]}}}]}""",
        3955: """{CustomName: '{"text":"Loot"}', Items: [{Slot: 2b, id: "minecraft:iron_sword", count: 1,
            components: {"minecraft:damage": 5, "minecraft:lore": ['{"text":"old"}'],
            "minecraft:enchantments": {levels: {"minecraft:sweeping_edge": 2}}}}]}""",
        4671: """{CustomName: "Loot", Items: [{Slot: 2b, id: "minecraft:iron_sword", count: 1,
            components: {"minecraft:damage": 5, "minecraft:lore": ["old"],
            "minecraft:enchantments": {"minecraft:sweeping_edge": 2}}}]}""",
    },
    "barrel": {
        3465: """{Items: [{Slot: 0b, id: "minecraft:shulker_box", Count: 1b,
            tag: {BlockEntityTag: {Items: [{Slot: 4b, id: "minecraft:grass", Count: 9b}]}}}]}""",
        4189: """{Items: [{Slot: 0b, id: "minecraft:shulker_box", count: 1,
            components: {"minecraft:container":
            [{slot: 4, item: {id: "minecraft:short_grass", count: 9}}]}}]}""",
    },
    "banner": {
        2586: '{Patterns: [{Pattern: "cre", Color: 14}]}',
        3837: '{patterns: [{pattern: "minecraft:creeper", color: "red"}]}',
    },
    "skull": {
        2230: f'{{Owner: {{Name: "Al", Id: "{HEAD_ID}", Properties: {{textures: [{{Value: "x"}}]}}}}}}',
        2586: '{SkullOwner: {Name: "Al", Id: [I; 1, 2, 3, -1], Properties: {textures: [{Value: "x"}]}}}',
        4189: '{profile: {name: "Al", id: [I; 1, 2, 3, -1], properties: [{name: "textures", value: "x"}]}}',
    },
    "mob_spawner": {
        2586: '{SpawnData: {id: "pig"}, SpawnPotentials: [{Weight: 2, Entity: {id: "cow"}}]}',
        3465: """{SpawnData: {entity: {id: "pig"}},
            SpawnPotentials: [{weight: 2, data: {entity: {id: "cow"}}}]}""",
    },
    "beacon": {3465: "{Primary: 3}", 3578: '{primary_effect: "minecraft:haste"}'},
    "furnace": {3955: "{BurnTime: 5s}", 4189: "{lit_time_remaining: 5s}"},
}
ENTITY_FORMS = {
    "item_frame": {
        2586: '{Facing: 4b, Item: {id: "minecraft:grass", Count: 1b}}',
        4671: '{Facing: 4b, Item: {id: "minecraft:short_grass", count: 1}}',
    },
    "painting": {
        2586: '{Facing: 1b, Motive: "minecraft:sea"}',
        4671: '{facing: 1b, variant: "minecraft:sea"}',
    },
    "armor_stand": {
        2586: """{Small: 1b, HandItems: [{}, {}],
            ArmorItems: [{}, {}, {}, {id: "minecraft:stone", Count: 1b}]}""",
        4671: '{Small: 1b, equipment: {head: {id: "minecraft:stone", count: 1}}}',
    },
}


def block(kind, data, source, target):
    result = translated(BlockEntity(kind if ":" in kind else f"minecraft:{kind}", data, source), target)
    return result and result.data


def mob(kind, data, source, target):
    result = translated_entity(Entity(f"minecraft:{kind}", (0.5, 0.5, 0.5), (0, 0, 0), data, source), target)
    return result and result.data


def typed(tag):
    if isinstance(tag, dict):
        return {key: typed(each) for key, each in tag.items()}
    return [typed(each) for each in tag] if isinstance(tag, list) else tag.snbt()


@pytest.mark.parametrize("kind", FORMS | ENTITY_FORMS)
def test_each_form_becomes_each_other(kind):
    forms, translate = (FORMS[kind], block) if kind in FORMS else (ENTITY_FORMS[kind], mob)
    for source, stored in forms.items():
        for target, wanted in forms.items():
            assert typed(translate(kind, parse_nbt(stored), source, target)) == typed(parse_nbt(wanted))


def test_data_of_1_12_is_flattened():
    banner = parse_nbt('{CustomName: "Ours", Patterns: [{Pattern: "cre", Color: 1}]}')
    assert block("banner", banner, 1343, 4671) == parse_nbt(
        '{CustomName: "Ours", patterns: [{pattern: "minecraft:creeper", color: "red"}]}'
    )
    bow = parse_nbt(
        '{Items: [{id: "minecraft:bow", Count: 1b, Damage: 7s, tag: {ench: [{id: 51s, lvl: 1s}]}}]}'
    )
    tag = '{Damage: 7, Enchantments: [{id: "minecraft:infinity", lvl: 1s}]}'
    assert block("chest", bow, 1343, 1631)["Items"][0]["tag"] == parse_nbt(tag)
    assert mob("item_frame", parse_nbt("{Facing: 1b}"), 1343, 1631) == {"Facing": 4}
    assert (
        mob("painting", parse_nbt('{Motive: "DonkeyKong"}'), 1343, 1631)["Motive"] == "minecraft:donkey_kong"
    )


@pytest.mark.parametrize(
    ("kind", "data", "source", "target"),
    [
        ("chest", '{Items: [{id: "mace", count: 1}]}', 4189, 3465),
        ("chest", '{Items: [{id: "stick", Count: 1b, tag: {Mine: 1b}}]}', 3465, 4189),
        ("chest", '{Items: [{id: "stick", count: 1, components: {unbreakable: {}}}]}', 4189, 3465),
        ("chest", '{Items: [{id: "spawn_egg", Count: 1b}]}', 1343, 1631),
        ("chest", '{Lock: "key"}', 3465, 4189),
        ("sign", '{back_text: {messages: ["a", "", "", ""]}}', 4325, 2586),
        ("sign", "{GlowingText: 1b}", 2730, 2586),
        ("sign", """{Text1: '{"text":"a","clickEvent":{}}'}""", 2730, 4325),
        ("banner", '{patterns: [{pattern: "flow", color: "red"}]}', 4189, 3465),
        ("mob_spawner", '{SpawnData: {entity: {id: "breeze"}}}', 4189, 2586),
        ("mob_spawner", '{SpawnData: {id: "pig", Saddle: 1b}}', 2586, 4189),
        ("mod:tank", "{Amount: 1}", 2586, 3465),
    ],
)
def test_what_is_not_understood_gives_none(kind, data, source, target):
    assert block(kind, parse_nbt(data), source, target) is None


def test_a_patch_release_changes_nothing():
    data = parse_nbt("{Anything: 1b}")
    assert mob("pig", data, 3463, 3465) is data
    assert mob("pig", data, 3465, 3578) is None


@pytest.mark.parametrize("kind", FORMS | ENTITY_FORMS)
def test_any_tag_of_another_type_gives_writable_data_or_none(kind):
    forms, translate = (FORMS[kind], block) if kind in FORMS else (ENTITY_FORMS[kind], mob)
    others = parse_nbt('{a: -1, b: "x", c: 1.5d, d: [], e: [1], f: [[1]], g: {}, h: [I; 1, 2, 3], i: [{}]}')
    written = 0
    for source, stored in forms.items():
        root = parse_nbt(stored)
        for parent in list(compounds_in(root)):
            for name, original in list(parent.items()):
                for parent[name] in others.values():
                    results = [translate(kind, root, source, target) for target in (1519, 3700, 5023)]
                    written += sum(len(dumps(each)) for each in results if each is not None)
                parent[name] = original
    assert written
