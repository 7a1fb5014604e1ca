"""Roofs, arches, staircases, layers, signs and containers."""

import json
from itertools import product

import pytest

from mcmason.blocks import data_version_of
from mcmason.errors import InputError
from tests.blueprint.drawing import cells, cuboid, drawn, name_at, properties_at

ORIGIN = [0, 0, 0]


def picture(expansion, z=0):
    """A slice from the south. Stairs are / and \\, or 7 and F if upturned; a slab is _."""

    def letter(x, y):
        name = name_at(expansion, x, y, z)
        if name.endswith("_stairs"):
            found = properties_at(expansion, x, y, z)
            return ("/\\", "7F")[found["half"] == "top"][found["facing"] == "west"]
        return "_" if name.endswith("_slab") else name[:1] or "."

    (x0, y0, _), (x1, y1, _) = expansion.volume.box
    return ["".join(letter(x, y) for x in range(x0, x1 + 1)) for y in range(y1, y0 - 1, -1)]


def roof(op, width, length, **keys):
    return drawn(
        {"op": op, "start": ORIGIN, "end": [width - 1, 0, length - 1], "block": "oak_stairs", **keys}
    )


def test_a_gable_roof_sits_on_its_walls():
    expansion = roof("gable_roof", 5, 7, gable="calcite")
    assert picture(expansion, 0) == ["..._...", "../c\\..", "./ccc\\.", "/.....\\"]
    assert picture(expansion, 3) == ["..._...", "../o\\..", "./...\\.", "/.....\\"]
    assert picture(expansion, -1) == ["..._...", "../o\\..", "./F.7\\.", "/F...7\\"]
    assert expansion.volume.box == ((-1, -1, -1), (5, 2, 7))


def test_a_steep_roof_of_even_width_with_a_ridge():
    expansion = roof("gable_roof", 4, 2, axis="z", pitch=2, overhang=0, ridge="bricks")
    assert picture(expansion) == [".bb.", "./\\.", ".oo.", "/..\\", "o..o"]


@pytest.mark.parametrize(("width", "length"), list(product([2, 4, 5], [2, 4, 7])))
def test_a_hip_roof_covers_every_column_and_turns_every_corner(width, length):
    expansion = roof("hip_roof", width, length, trim="brick_stairs")
    assert expansion.volume.is_set.any(axis=0).all()
    corners = [at for at, state in cells(expansion).items() if "shape=outer" in state]
    assert len(corners) == 4 * ((min(width, length) + 2) // 2)
    assert {name_at(expansion, *at) for at in cells(expansion) if at[1] == -1} == {"brick_stairs"}


def test_a_roof_of_mixed_stairs_takes_their_slabs():
    expansion = roof("gable_roof", 3, 21, block={"mix": {"stone_brick_stairs": 1, "quartz_stairs": 1}})
    assert {name_at(expansion, 1, 1, z) for z in range(21)} == {"stone_brick_slab", "quartz_slab"}
    assert {name_at(expansion, 1, 0, z) for z in range(21)} == {"stone_bricks", "quartz_block"}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"trim": "oak_stairs"}, ["sssssss", "ssF_7ss", "sF...7s", "s.....s", "s.....s"]),
        ({"spandrels": False, "fill": "air"}, ["..sss..", ".saaas.", "saaaaas", "saaaaas", "saaaaas"]),
        ({"pointed": True}, ["sssssss", "sss.sss", "ss...ss", "s.....s", "s.....s"]),
    ],
)
def test_arches(keys, expected):
    assert (
        picture(drawn({"op": "arch", "start": ORIGIN, "end": [6, 4, 0], "block": "stone", **keys}))
        == expected
    )


def test_a_staircase_cuts_through_the_floor_above():
    steps = {"op": "staircase", "pos": ORIGIN, "facing": "east", "height": 4, "width": 2, "headroom": 2}
    expansion = drawn(cuboid([0, 3, 0], [4, 3, 1], "dirt"), {**steps, "block": "oak_stairs", "fill": "stone"})
    assert picture(expansion, 1) == ["...a.", "..aa.", "daa/d", "aa/s.", "a/ss.", "/sss."]


@pytest.mark.parametrize(("radius", "clockwise"), list(product([1, 2, 3, 5], [True, False])))
def test_a_spiral_staircase_can_be_walked_without_jumping(radius, clockwise):
    spiral = {"op": "spiral_staircase", "center": ORIGIN, "height": 11, "radius": radius, "facing": "east"}
    rock = cuboid([-6, 0, -6], [6, 14, 6], "stone")
    expansion = drawn(rock, {**spiral, "clockwise": clockwise, "block": "oak_slab"})
    treads = {
        (x, 2 * y + ("type=top" in state), z)
        for (x, y, z), state in cells(expansion).items()
        if "slab" in state and {name_at(expansion, x, y + up, z) for up in (1, 2, 3)} == {"air"}
    }
    walked = {(0, 0, -radius if clockwise else radius)}
    assert walked <= treads
    steps = [(dx, up, dz) for dx, dz in ((1, 0), (-1, 0), (0, 1), (0, -1)) for up in (0, 1)]
    while more := {(x + a, y + b, z + c) for x, y, z in walked for a, b, c in steps} & treads - walked:
        walked |= more
    assert max(y for _, y, _ in walked) == 21
    assert all(x > 0 for x, y, _ in walked if y == 1)


@pytest.mark.parametrize(
    ("axis", "stone", "dirt", "sand"),
    [
        ("y", (1, 0, 0), (0, 0, 1), (0, 1, 0)),
        ("z", (1, 1, 0), (0, 0, 0), (0, 0, 1)),
        ("x", (0, 1, 1), (0, 0, 0), (1, 0, 0)),
    ],
)
def test_layers(axis, stone, dirt, sand):
    legend = {"█": "stone", "d": "dirt", "s": "sand"}
    layers = {"op": "layers", "pos": ORIGIN, "axis": axis, "legend": legend, "layers": [[".█", "d "], ["s"]]}
    assert cells(drawn(layers)) == {stone: "minecraft:stone", dirt: "minecraft:dirt", sand: "minecraft:sand"}


def data_of(operation, release):
    expansion = drawn({"pos": ORIGIN, **operation}, version=data_version_of(release))
    entity = expansion.volume.block_entities[0, 0, 0]
    assert entity.data_version == data_version_of(release)
    return entity.data, expansion.warnings


@pytest.mark.parametrize(
    "line", ["Café ☕", '{"text":"x","clickEvent":{"action":"run_command","value":"/say"}}']
)
def test_sign_text_stays_text_in_every_format(line):
    sign = {"op": "sign", "text": [line], "color": "red"}
    assert json.loads(data_of(sign, "1.19.4")[0]["Text1"]) == {"text": line}
    assert json.loads(data_of(sign, "1.21.4")[0]["front_text"]["messages"][0]) == {"text": line}
    for release in ("1.21.11", "26.3"):
        assert data_of(sign, release)[0]["front_text"].unpack()["messages"] == [line, "", "", ""]


def test_an_old_sign_has_no_back():
    data, [warning] = data_of({"op": "sign", "text": ["a"], "back": ["b"]}, "1.19.4")
    assert "Text1" in data
    assert "its back" in warning


@pytest.mark.parametrize(
    ("release", "count", "chain"), [("1.19.4", "Count", "chain"), ("26.1", "count", "iron_chain")]
)
def test_items_take_free_slots_in_the_format_of_the_version(release, count, chain):
    items = [{"item": "chain", "count": 5}, {"item": "minecraft:bread", "slot": 0}]
    assert data_of({"op": "container", "items": items}, release)[0].unpack()["Items"] == [
        {"Slot": 0, "id": "minecraft:bread", count: 1},
        {"Slot": 1, "id": f"minecraft:{chain}", count: 5},
    ]


@pytest.mark.parametrize(
    ("operation", "words"),
    [
        ({"op": "sign", "text": ["a"], "block": "command_block"}, "not a sign"),
        ({"op": "sign", "text": ["a\nb"]}, "line break"),
        ({"op": "sign", "text": ["a"] * 5}, "at most 4"),
        ({"op": "container", "items": [], "block": "stone"}, "not a container"),
        ({"op": "container", "items": [{"item": "bred"}]}, "no item bred"),
        ({"op": "container", "items": [{"item": "mace"}]}, "no item mace"),
        ({"op": "container", "items": [{"item": "bread{a:1}"}]}, "not an item id"),
        ({"op": "container", "items": [{"item": "bread", "slot": 1}] * 2}, "same slot"),
        ({"op": "container", "items": [{"item": "bread"}] * 6, "block": "hopper"}, "only slots 0 to 4"),
    ],
)
def test_bad_contents(operation, words):
    with pytest.raises(InputError, match=f"Operation 0 .*{words}"):
        data_of(operation, "1.19.4")
