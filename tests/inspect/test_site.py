from itertools import combinations

import pytest

from mcmason.errors import InputError
from mcmason.inspect import Kind, find_plots, ground_of, nearest_blocks
from mcmason.volume import Box
from mcmason.world import BuiltinReader, WorldFolder
from tests.corpus import CORPUS, needs_corpus
from tests.making import volume_of

FIELD = {Box((-15, 60, -15), (15, 75, 15)): "air", Box((-15, 60, -15), (15, 63, 15)): "grass_block"}
HERE, SIZE = (0, 64, 0), (5, 6, 3)
TREE = {Box((-1, 67, -1), (1, 68, 1)): "oak_leaves", Box((0, 64, 0), (0, 67, 0)): "oak_log"}
MIDDLE = Box((0, 60, 0), (0, 75, 0))


def field(blocks=None):
    return volume_of(FIELD | (blocks or {}))


@pytest.mark.parametrize(
    ("blocks", "column"),
    [
        ({HERE: "poppy"}, (63, Kind.EARTH, None)),
        (TREE, (63, Kind.EARTH, None)),
        ({Box((0, 62, 0), (0, 63, 0)): "water", (0, 62, 0): "seagrass"}, (61, Kind.WATER, 63)),
        ({(0, 63, 0): "lava"}, (62, Kind.LAVA, 63)),
        ({(0, 68, 0): "oak_planks"}, (68, Kind.BUILT, None)),
        ({(0, 68, 0): "stone"}, (68, Kind.BUILT, None)),
        ({(0, 61, 0): "chest"}, (63, Kind.BUILT, None)),
        ({HERE: "oak_log"}, (63, Kind.BUILT, None)),
        ({HERE: "oak_leaves[persistent=true]"}, (64, Kind.BUILT, None)),
        ({MIDDLE: "air"}, (None, Kind.UNKNOWN, None)),
        ({MIDDLE: "stone"}, (75, Kind.UNKNOWN, None)),
    ],
)
def test_the_ground_is_under_plants_and_trees(blocks, column):
    assert ground_of(field(blocks)).at(0, 0) == column


def test_nearest_blocks_come_in_order():
    land = field({(3, 64, 4): "iron_ore", (0, 62, 0): "coal_ore", (9, 70, 9): "gold_ore"})
    assert nearest_blocks(land, "*_ore", HERE, 2) == [
        ((0, 62, 0), "minecraft:coal_ore", 2),
        ((3, 64, 4), "minecraft:iron_ore", 5),
    ]
    assert nearest_blocks(land, "sponge", HERE) == []


def test_plots_on_open_ground_are_ranked_and_apart():
    plots = find_plots(field({HERE: "short_grass"}), SIZE, HERE)
    assert plots[0] == (Box((-2, 64, -1), (2, 69, 1)), 0, 0, 0, 0)
    assert [plot.distance for plot in plots] == sorted(plot.distance for plot in plots)
    assert len(plots) == 5
    assert not any(one.box.grown(1).overlap(other.box) for one, other in combinations(plots, 2))


@pytest.mark.parametrize(
    "blocks",
    [
        TREE,
        {(0, 63, 0): "water"},
        {(0, 63, 0): "dirt_path"},
        {Box((0, 64, 0), (0, 66, 0)): "dirt"},
        {(0, 73, 0): "glass"},
    ],
)
def test_plots_keep_off_obstacles(blocks):
    plots = find_plots(field(blocks), SIZE, HERE)
    assert plots
    assert not any(plot.box.overlap(MIDDLE) for plot in plots)


def test_trees_are_no_obstacle_above_the_headroom_or_if_they_may_be_felled():
    canopy = field({Box((-15, 70, -15), (15, 70, 15)): "oak_leaves"})
    assert find_plots(canopy, SIZE, HERE)[0].tree_columns == 0
    assert find_plots(canopy, (5, 7, 3), HERE) == []
    assert find_plots(canopy, (5, 7, 3), HERE, fell_trees=True)[0].tree_columns == 15


def test_plots_avoid_given_boxes_and_unknown_land():
    taken = Box((-15, 0, -15), (15, 0, 5))
    assert find_plots(field(), SIZE, HERE, avoid=[taken], margin=2)[0].box.low == (-2, 64, 8)
    padded = field().within(Box((-15, 60, -15), (60, 90, 15)))
    assert find_plots(padded, SIZE, (60, 64, 0))[0].box.high[0] == 15
    assert find_plots(padded, (5, 13, 3), HERE) == []


def test_an_uneven_plot_says_what_would_level_it():
    land = field({HERE: "dirt"}).within(Box((-2, 60, -1), (2, 75, 1)))
    (plot,) = find_plots(land, SIZE, HERE)
    assert (plot.box.low, plot.unevenness, plot.fill) == ((-2, 65, -1), 1, 14)
    assert find_plots(land, SIZE, HERE, unevenness=0) == []


def test_bad_input_is_explained():
    for attempt, words in [
        (lambda: ground_of(field()).at(99, 0), "outside"),
        (lambda: find_plots(field(), (99, 5, 5), HERE), "larger than"),
        (lambda: find_plots(field(), (0, 5, 5), HERE), "these numbers"),
        (lambda: nearest_blocks(field(), "stone", HERE, 0), "0 blocks"),
    ]:
        with pytest.raises(InputError, match=words):
            attempt()


@needs_corpus
def test_a_plot_in_a_real_forest_is_on_dry_land():
    reader = BuiltinReader(WorldFolder(CORPUS / "worlds/1.21.1"))
    land = reader.read("minecraft:overworld", Box((0, 45, 0), (63, 100, 63)))
    plots = find_plots(land, (7, 6, 7), (10, 63, 30), fell_trees=True)
    assert plots
    for plot in plots:
        x, y, z = plot.box.low
        floor = land.within(Box.sized((x, y - 1, z), (7, 1, 7)))
        assert "minecraft:grass_block[snowy=false]" in floor.counts()
        assert not any("water[" in state for state in floor.counts())
        assert not any("grass_block" in state for state in land.within(plot.box).counts())
