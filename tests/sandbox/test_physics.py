"""What placing without `strict` does to the blocks around it."""

from collections import Counter

import pytest

from mcmason.volume import Box
from tests.sandbox.wire import place_new

OLD_GAMES = ["1.16.5", "1.18.2", "1.20.4", "1.21.4"]
ALL_GAMES = [*OLD_GAMES, "1.21.11"]
STAGE = Box((-16, 10, -16), (15, 20, 15))
DIAMONDS = '{Items:[{Slot:0b,id:"minecraft:diamond",Count:3b,count:3}]}'


def run(server, *commands):
    for command in commands:
        reply = server.run(command)
        assert reply.startswith(("Changed", "Successfully")), reply


def state(server, x=0, y=10, z=0):
    return server.block((x, y, z)).removeprefix("minecraft:")


def drops(server):
    return Counter(str(each["Item"]["id"]).removeprefix("minecraft:") for each in server.entities())


def count(server, name):
    return sum(cells for each, cells in server.read(STAGE).counts().items() if f"minecraft:{name}" in each)


@pytest.mark.parametrize("game", ALL_GAMES)
def test_what_stands_or_hangs_on_a_block_goes_with_it(stage, game):
    server = stage(game)
    run(server, "setblock 0 11 0 dirt", "setblock 0 12 0 poppy", "setblock 1 11 0 wall_torch[facing=east]")
    run(server, "setblock -1 11 0 ladder[facing=west]", "setblock 0 10 0 lantern[hanging=true]")
    assert not drops(server)
    run(server, "setblock 0 11 0 air")
    assert drops(server) == dict.fromkeys(("poppy", "torch", "ladder", "lantern"), 1)
    assert count(server, "air") == STAGE.cell_count


def test_strict_touches_nothing(stage):
    server = stage("1.21.11")
    run(server, "setblock 0 10 0 torch", "setblock 0 9 0 air strict")
    run(server, "setblock 5 15 0 sand strict", "setblock 9 15 0 water strict")
    server.advance(40)
    assert (state(server), state(server, 5, 15), count(server, "water")) == ("torch", "sand", 1)


@pytest.mark.parametrize(
    ("block", "at_once", "after_an_update"),
    [("poppy", "poppy", "air"), ("torch", "torch", "torch"), ("redstone_wire", "air", "air")],
)
def test_blocks_differ_in_when_they_miss_their_support(stage, block, at_once, after_an_update):
    server = stage()
    run(server, f"setblock 0 15 0 {block}")
    assert state(server, y=15) == at_once
    run(server, "setblock 1 15 0 stone")
    assert state(server, y=15) == after_an_update


def test_a_candle_floats_and_a_cactus_breaks_a_tick_later(stage):
    server = stage()
    run(server, "setblock 0 10 0 candle", "setblock 0 9 0 air")
    run(
        server,
        "setblock 5 9 0 sand",
        "setblock 5 8 0 stone",
        "setblock 5 10 0 cactus",
        "setblock 6 10 0 stone",
    )
    assert state(server, 5).startswith("cactus")
    server.advance(1)
    assert drops(server) == {"cactus": 1}
    assert state(server).startswith("candle")


@pytest.mark.parametrize("game", ALL_GAMES)
@pytest.mark.parametrize(
    ("first", "second", "item"),
    [
        ("0 10 0 oak_door[half=lower]", "0 11 0 oak_door[half=upper]", "oak_door"),
        ("0 10 0 red_bed[part=foot,facing=east]", "1 10 0 red_bed[part=head,facing=east]", "red_bed"),
    ],
)
def test_half_a_block_does_not_stay(stage, game, first, second, item):
    server = stage(game)
    run(server, f"setblock {first}", f"setblock {second}")
    assert count(server, item) == 2
    run(server, "setblock 0 10 0 air")
    assert count(server, item) == 0


def test_a_plant_breaks_if_something_comes_between_its_halves(stage):
    server = stage()
    run(server, "fill 0 9 0 5 9 0 dirt", "setblock 0 11 0 peony[half=upper]", "setblock 1 11 0 stone")
    assert count(server, "peony") == 0
    run(
        server,
        "setblock 5 10 0 peony[half=lower]",
        "setblock 5 11 0 peony[half=upper]",
        "setblock 6 11 0 stone",
    )
    assert count(server, "peony") == 2


@pytest.mark.parametrize(
    ("block", "neighbour", "changed"),
    [
        ("oak_fence", "stone", "east=true"),
        ("oak_fence", "pumpkin", "east=false"),
        ("glass_pane", "iron_bars", "east=true"),
        ("cobblestone_wall", "glass_pane", "east=low"),
        ("oak_stairs[facing=east]", "oak_stairs[facing=north]", "shape=outer_left"),
        ("rail[shape=north_south]", "rail[shape=north_south]", "shape=east_west"),
        ("chest[facing=north]", "chest[facing=north,type=right]", "type=left"),
        ("chest[facing=north,type=left]", "stone", "type=single"),
        ("redstone_wire", "lever[face=floor]", "east=side"),
    ],
)
def test_a_new_neighbour_reshapes_a_block(stage, block, neighbour, changed):
    server = stage()
    run(server, f"setblock 0 10 0 {block}", f"setblock 1 10 0 {neighbour}")
    assert changed in state(server)


@pytest.mark.parametrize(("game", "east"), [("1.18.2", "east=true"), ("1.21.11", "east=false")])
def test_only_newer_games_keep_a_named_property_against_the_neighbours(stage, game, east):
    server = stage(game)
    run(server, "fill -1 10 0 1 10 0 stone", "setblock 0 10 0 oak_fence[east=false]")
    assert east in state(server)
    assert "west=true" in state(server)


def test_sand_waits_two_ticks_and_breaks_on_a_torch(stage):
    server = stage()
    run(server, "setblock 1 10 0 torch", "fill 0 15 0 1 15 0 sand")
    server.advance(1)
    assert state(server, y=15) == "sand"
    server.advance(1)
    assert (state(server), count(server, "sand"), drops(server)) == ("sand", 1, {"sand": 1})


@pytest.mark.parametrize("game", ALL_GAMES)
def test_water_spreads_seven_cells_washes_things_away_and_dries_up(stage, game):
    server = stage(game)
    run(server, "setblock 2 10 0 torch", "setblock 0 10 0 water")
    server.advance(60)
    assert [state(server, x) for x in (1, 7, 8)] == ["water[level=1]", "water[level=7]", "air"]
    assert drops(server) == {"torch": 1}
    run(server, "setblock 0 10 0 air")
    server.advance(200)
    assert count(server, "water") == 0


def test_a_tank_holds_until_its_wall_is_opened(stage):
    server = stage()
    run(server, "fill -1 10 -1 3 10 1 glass", "fill 0 10 0 2 10 0 water")
    server.advance(20)
    assert count(server, "water") == 3
    run(server, "setblock 1 10 0 air")
    server.advance(5)
    assert state(server, 1) == "water[level=0]"
    run(server, "setblock 3 10 0 air")
    server.advance(10)
    assert state(server, 4) == "water[level=2]"


def test_water_runs_only_towards_a_hole_in_sight(stage):
    server = stage()
    run(server, "setblock 3 9 0 air", "setblock 3 8 0 stone", "setblock 0 10 0 water")
    server.advance(30)
    assert (state(server, 3, 9), state(server, -1)) == ("water[level=8]", "air")


def test_water_hardens_lava_and_concrete_powder(stage):
    server = stage()
    run(server, "setblock 1 10 0 lava", "setblock -1 10 0 red_concrete_powder", "setblock 0 10 0 water")
    assert (state(server, 1), state(server, -1)) == ("obsidian", "red_concrete")


def test_a_pending_tick_waits_for_its_chunk_and_survives_a_restart(stage):
    server = stage()
    run(server, "setblock 0 15 0 sand")
    server.run("forceload remove all")
    server.advance(20)
    server.stop()
    server.start()
    assert state(server, y=15) == "sand"
    server.run("forceload add 0 0")
    server.advance(5)
    assert state(server) == "sand"


@pytest.mark.parametrize("game", OLD_GAMES)
def test_placing_a_chest_over_itself_empties_it_and_fails(stage, game):
    server = stage(game)
    run(server, f"setblock 0 10 0 chest{DIAMONDS}")
    assert len(server.block_data((0, 10, 0))["Items"]) == 1
    assert server.run(f"setblock 0 10 0 chest{DIAMONDS}") == "Could not set the block"
    assert not server.block_data((0, 10, 0))["Items"]
    assert not drops(server)


@pytest.mark.parametrize(
    ("game", "options", "spilled"), [("1.20.4", "", 1), ("1.21.11", "none none 1 0 strict", 0)]
)
def test_a_template_spills_a_container_that_a_fill_would_not(stage, game, options, spilled):
    server = stage(game)
    run(server, f"fill 0 10 0 1 10 0 barrel{DIAMONDS}", "setblock 1 10 0 stone")
    place_new(server, {(0, 0, 0): "stone"}, options=options)
    assert drops(server)["diamond"] == spilled


@pytest.mark.parametrize("game", ["1.20.4", "1.21.11"])
def test_a_template_puts_cubes_first_and_then_fits_every_cell(stage, game):
    server = stage(game)
    cells = {
        (0, 0, 0): "wall_torch[facing=west]",
        (1, 0, 0): "stone",
        (2, 0, 0): "oak_fence",
        (4, 2, 0): "torch",
    }
    place_new(server, cells)
    assert (state(server), state(server, 4, 12)) == ("wall_torch[facing=west]", "air")
    assert "west=true" in state(server, 2)


def test_a_template_breaks_what_leans_on_it_from_outside(stage):
    server = stage()
    run(server, "setblock 15 10 0 stone", "setblock 14 10 0 wall_torch[facing=west]")
    server.run("forceload add 16 0")
    place_new(server, {(0, 0, 0): "air"}, "15 10 0")
    assert drops(server) == {"torch": 1}


def test_a_template_waterlogs_what_it_puts_in_or_beside_water(stage):
    server = stage()
    run(server, "setblock 0 10 0 water")
    place_new(server, {(x, 0, 0): "oak_slab" for x in (0, 1, 3)})
    assert ["waterlogged=true" in state(server, x) for x in (0, 1, 3)] == [True, True, False]


def test_a_large_fill_counts_plain_cells_and_still_updates_its_edge(stage):
    server = stage()
    run(server, "fill -16 10 -16 15 40 15 stone", "setblock 0 41 0 torch")
    assert server.run("fill -16 10 -16 15 40 15 air replace stone") == "Successfully filled 31744 block(s)"
    assert drops(server) == {"torch": 1}
