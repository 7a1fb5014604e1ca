import pytest

from mcmason.plan import compare
from tests.making import volume_of


def outcome(want, have, want_version=4671):
    result = compare(volume_of({(0, 0, 0): want}, want_version), volume_of({(0, 0, 0): have}))
    return next((name for name, mask in vars(result).items() if mask.any()), "same")


@pytest.mark.parametrize(
    ("want", "have", "expected"),
    [
        ("cave_air", "air", "same"),
        ("wheat[age=1]", "wheat[age=7]", "drift"),
        ("cut_copper_slab[type=top]", "weathered_cut_copper_slab[type=top]", "drift"),
        ("weathered_copper", "copper_block", "wrong"),
        ("waxed_copper_block", "exposed_copper", "wrong"),
        ("furnace[lit=true]", "furnace[lit=false]", "drift"),
        ("candle[lit=true]", "candle[lit=false]", "wrong"),
        ("chest[type=left]", "chest[type=single]", "drift"),
        ("oak_slab[type=top]", "oak_slab[type=double]", "wrong"),
        ("oak_stairs[facing=east]", "oak_stairs[facing=west]", "wrong"),
        ("oak_stairs[waterlogged=false]", "oak_stairs[waterlogged=true]", "wrong"),
        ("cave_vines_plant", "cave_vines", "drift"),
        ("air", "water[level=3]", "drift"),
        ("air", "water[level=0]", "wrong"),
        ("oak_leaves[distance=7]", "air", "wrong"),
        ("light[level=3]", "light[level=4]", "wrong"),
    ],
)
def test_states(want, have, expected):
    assert outcome(want, have) == expected


def test_a_covered_path_is_drift_under_its_old_name_too():
    path, dirt = (volume_of({(0, 0, 0): each}, 2586) for each in ("grass_path", "dirt"))
    assert compare(path, dirt).drift.all()


@pytest.mark.parametrize(
    ("old", "upgraded", "part", "other"),
    [
        (
            'chest{Items:[{Slot:1b,id:"scute",Count:2b}]}',
            'chest{Items:[{Slot:1b,id:"minecraft:turtle_scute",count:2}]}',
            "1b",
            "2b",
        ),
        (
            """chest{Items:[{Slot:0b,id:"bow",Count:1b,tag:{display:{Name:'{"text":"Yew"}'}}}]}""",
            'chest{Items:[{Slot:0b,id:"bow",count:1,components:{"minecraft:custom_name":"Yew"}}]}',
            "Yew",
            "Ash",
        ),
        (
            'chest{Items:[{Slot:0b,id:"shulker_box",Count:1b,tag:{BlockEntityTag:{Items:[{Slot:0b,id:"tnt",Count:5b}]}}}]}',
            'chest{Items:[{Slot:0b,id:"shulker_box",components:{"minecraft:container":[{slot:0,item:{id:"tnt",count:5}}]}}]}',
            "count:5",
            "count:4",
        ),
        (
            """oak_sign{Text1:'{"text":"a","extra":["b"]}',Text2:'""',Color:"red"}""",
            'oak_sign{front_text:{messages:["ab","","",""],color:"red"},is_waxed:0b}',
            "red",
            "blue",
        ),
        (
            'red_banner{Patterns:[{Pattern:"cre",Color:15}]}',
            'red_banner{patterns:[{pattern:"minecraft:creeper",color:"black"}]}',
            "creeper",
            "skull",
        ),
        ('player_head{SkullOwner:{Name:"Alex"}}', 'player_head{profile:{name:"Alex"}}', "Alex", "Steve"),
        (
            'spawner{SpawnData:{id:"pig"},Delay:9s}',
            'spawner{SpawnData:{entity:{id:"minecraft:pig"}},Delay:1s}',
            "pig",
            "cow",
        ),
        ('chest{LootTable:"a:b",LootTableSeed:1L}', 'chest{LootTable:"a:b",LootTableSeed:2L}', "a:b", "a:c"),
    ],
)
def test_contents_survive_an_upgrade_but_not_a_change(old, upgraded, part, other):
    assert outcome(old, upgraded, 2586) == "same"
    assert outcome(old, upgraded.replace(part, other), 2586) == "contents"
    assert outcome(old, upgraded.partition("{")[0], 2586) == "contents"


def test_within_one_version_every_component_counts():
    sword = 'chest{Items:[{Slot:0b,id:"iron_sword",count:1,components:{"minecraft:damage":%d}}]}'
    assert (outcome(sword % 1, sword % 1), outcome(sword % 1, sword % 2)) == ("same", "contents")
