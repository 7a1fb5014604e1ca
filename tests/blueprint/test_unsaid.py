"""Properties that are worked out."""

import pytest

from mcmason.blocks import data_version_of
from tests.blueprint.drawing import block, cells, cuboid, drawn, name_at, properties_at

ORIGIN = [0, 0, 0]


def joined(expansion, *position):
    found = properties_at(expansion, *position)
    return {side for side in ("north", "east", "south", "west") if found[side] not in ("false", "none")}


@pytest.mark.parametrize(
    ("own", "neighbour", "joins"),
    [
        ("oak_fence", "cherry_fence", True),
        ("oak_fence", "nether_brick_fence", False),
        ("oak_fence", "deepslate_tiles", True),
        ("oak_fence", "oak_fence_gate[facing=north]", True),
        ("oak_fence", "oak_fence_gate[facing=east]", False),
        ("oak_fence", "oak_leaves", False),
        ("oak_fence", "lantern", False),
        ("oak_fence", "oak_stairs[facing=west]", True),
        ("oak_fence", "oak_stairs[facing=east]", False),
        ("glass_pane", "iron_bars", True),
        ("glass_pane", "glass", True),
        ("glass_pane", "bookshelf", True),
        ("glass_pane", "oak_slab", False),
        ("glass_pane", "oak_slab[type=double]", True),
        ("glass_pane", "air", False),
        ("tuff_wall", "brick_wall", True),
        ("tuff_wall", "glass_pane", True),
        ("tuff_wall", "oak_fence", False),
    ],
)
def test_what_joins(own, neighbour, joins):
    expansion = drawn(block(ORIGIN, own), block([1, 0, 0], neighbour))
    assert joined(expansion, 0, 0, 0) == ({"east"} if joins else set())


def test_what_is_said_is_kept_and_the_rest_is_worked_out():
    expansion = drawn(
        cuboid([-1, 0, 0], [1, 0, 0], "stone"), block(ORIGIN, "oak_fence[east=false,north=true]")
    )
    assert joined(expansion, 0, 0, 0) == {"north", "west"}


def test_a_wall_has_posts_at_its_ends_and_under_a_load_and_rises_to_what_is_above():
    expansion = drawn(cuboid(ORIGIN, [4, 1, 0], "brick_wall"), block([2, 2, 0], "torch"))
    for y, height in ((0, "tall"), (1, "low")):
        assert [properties_at(expansion, x, y, 0)["up"] for x in range(5)] == ["true", "false"] * 2 + ["true"]
        assert properties_at(expansion, 1, y, 0)["east"] == height


def test_walls_before_1_16_have_no_heights():
    expansion = drawn(cuboid(ORIGIN, [2, 0, 0], "brick_wall"), version=data_version_of("1.15.2"))
    assert properties_at(expansion, 1, 0, 0).items() >= {"east": "true", "up": "false"}.items()


@pytest.mark.parametrize(
    ("corner", "z", "shape"),
    [("", -1, "outer_right"), ("", 1, "inner_right"), (",shape=straight", -1, "straight")],
)
def test_stairs_turn_corners(corner, z, shape):
    expansion = drawn(
        block(ORIGIN, f"oak_stairs[facing=north{corner}]"), block([0, 0, z], "oak_stairs[facing=east]")
    )
    assert properties_at(expansion, 0, 0, 0)["shape"] == shape


def test_leaves_last_unless_told_otherwise():
    expansion = drawn(block(ORIGIN, "oak_leaves"), block([1, 0, 0], "oak_leaves[persistent=false]"))
    assert [properties_at(expansion, x, 0, 0)["persistent"] for x in (0, 1)] == ["true", "false"]


def test_chests_side_by_side_pair_up():
    expansion = drawn(cuboid(ORIGIN, [1, 0, 0], "chest[facing=north]"))
    assert [properties_at(expansion, x, 0, 0)["type"] for x in (0, 1)] == ["left", "right"]


@pytest.mark.parametrize(
    ("written", "other", "expected"),
    [
        (
            "oak_door[facing=east,hinge=right]",
            (0, 1, 0),
            {"half": "upper", "facing": "east", "hinge": "right"},
        ),
        ("oak_door[half=upper]", (0, -1, 0), {"half": "lower"}),
        ("red_bed[facing=west]", (-1, 0, 0), {"part": "head", "facing": "west"}),
        ("red_bed[facing=south,part=head]", (0, 0, -1), {"part": "foot"}),
        ("peony", (0, 1, 0), {"half": "upper"}),
    ],
)
def test_the_other_half_is_added(written, other, expected):
    expansion = drawn(block(ORIGIN, written))
    assert set(cells(expansion)) == {(0, 0, 0), other}
    assert properties_at(expansion, *other).items() >= expected.items()
    assert expansion.owner_at(other) == 0


def test_halves_that_are_both_drawn_become_one():
    stacked = drawn(cuboid(ORIGIN, [0, 3, 0], "oak_door"))
    assert [properties_at(stacked, 0, y, 0)["half"] for y in range(4)] == ["lower", "upper"] * 2
    assert len(cells(stacked)) == 4
    halves = drawn(block(ORIGIN, "oak_door[facing=east]"), block([0, 1, 0], "oak_door[half=upper]"))
    assert properties_at(halves, 0, 1, 0)["facing"] == "east"


def test_a_door_cuts_its_doorway_but_a_named_half_only_through_what_is_older():
    chest = {"op": "container", "pos": [0, 1, 0], "items": []}
    door, lower = block(ORIGIN, "oak_door"), block(ORIGIN, "oak_door[half=lower]")
    for cut in (drawn(chest, door), drawn(door, chest), drawn(chest, lower)):
        assert (name_at(cut, 0, 1, 0), cut.volume.block_entities) == ("oak_door", {})
    assert name_at(drawn(lower, chest), 0, 1, 0) == "chest"
