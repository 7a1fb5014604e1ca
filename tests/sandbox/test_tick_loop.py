"""The main thread's time. A slow machine only adds to it, so figures here are lower bounds."""

import re
import time

import pytest

from mcmason.errors import InputError
from mcmason.sandbox import Costs, Sandbox
from tests.sandbox.wire import Wire, place_new

_FOREVER = 1e6
"""A cost that must not be charged."""


@pytest.fixture
def costly(start):
    def costly(game="1.21.11", flavor=None, **seconds):
        server = start(game, flavor=flavor, costs=Costs(**seconds))
        server.tick_times()
        return server

    return costly


def was_charged(server, seconds):
    return max(server.tick_times()) >= seconds - 1e-9


def test_a_reply_waits_for_its_cost_and_makes_its_tick_late(costly):
    server = costly(tick=0.01, block=0.002)
    with Wire(server.port, server.password) as rcon:
        began = time.monotonic()
        assert rcon("fill 0 0 0 9 0 9 stone") == "Successfully filled 100 block(s)"
        assert time.monotonic() - began >= 0.2
    times = server.tick_times()
    assert max(times) >= 0.2099
    assert min(times) >= 0.01


def test_only_changed_cells_cost_a_block(costly):
    server = costly(block=_FOREVER, scan=0.002)
    server.run("fill 0 0 0 9 0 9 stone replace dirt")
    assert was_charged(server, 0.2)
    server.run("execute if blocks 0 0 0 9 0 9 0 5 0 all")
    assert was_charged(server, 0.2)


def test_a_template_pays_for_what_it_changes(costly):
    server = costly(block=0.05, scan=0.01)
    place_new(server, {(x, 0, 0): "stone" if x < 2 else "air" for x in range(10)})
    assert was_charged(server, 0.18)


def test_a_plugin_pays_for_its_blocks_and_for_the_chunks_it_loads(start):
    server = start("1.21.11", plugin="worldedit", costs=Costs(block=0.01, chunk_generate=0.03))
    for command in ("world world", "pos1 100,0,0", "pos2 109,0,0"):
        server.run(f"worldedit:/{command}")
    server.tick_times()
    server.run("worldedit:/set stone")
    assert was_charged(server, 0.13)


def test_new_land_is_generated_and_old_land_is_loaded(tmp_path):
    with Sandbox(tmp_path, costs=Costs(chunk_generate=0.1, chunk_load=_FOREVER)) as server:
        server.run("forceload add 0 0 16 0")
        assert was_charged(server, 0.2)
        server.run("forceload remove all")
    with Sandbox(tmp_path, costs=Costs(chunk_generate=_FOREVER, chunk_load=0.1)) as server:
        server.run("forceload add 0 0 16 0")
        assert was_charged(server, 0.2)


def test_a_flush_pays_once_and_for_each_changed_chunk(costly):
    server = costly(save=0.15, chunk_save=0.05)
    server.run("save-all flush")
    assert was_charged(server, 0.35)
    server.run("save-all flush")
    assert was_charged(server, 0.15)
    server.run("save-all")
    server.crash()
    server.start()
    assert server.flushes == 2


def test_the_sandboxs_own_time_counts_where_it_exceeds_the_cost(costly):
    server = costly(save=0.01)
    server.faults.slow_save(0.1)
    server.run("save-all flush")
    assert was_charged(server, 0.1)


def test_an_overloaded_server_runs_one_command_between_ticks(costly):
    server = costly(tick=0.06)
    times = [int(server.run("time query gametime").split()[-1]) for _ in range(4)]
    assert times == sorted(set(times))
    assert server.run("tick query").startswith("The game is running, but can't keep up")


def test_the_games_own_figures_leave_out_commands(costly):
    server = costly(tick=0.02, block=0.3)
    server.run("setblock 0 0 0 stone")
    found = re.fullmatch(
        r"The game is running normallyTarget tick rate: 20\.0 per second\.\n"
        r"Average time per tick: (\S+)ms \(Target: 50\.0ms\)"
        r"Percentiles: P50: \S+ms P95: \S+ms P99: (\S+)ms\. Sample: 100",
        server.run("tick query"),
    )
    assert 20 <= float(found[1]) <= float(found[2])
    assert float(found[2]) < max(server.tick_times()) * 1000 - 200


def test_paper_answers_mspt_in_colour_and_old_games_have_no_tick_command(costly):
    server = costly("1.18.2", "paper", tick=0.02)
    reply = server.run("mspt")
    assert "◴ §a" in reply
    header, figures = re.sub("§.", "", reply).splitlines()
    assert header == "Server tick times (avg/min/max) from last 5s, 10s, 1m:"
    assert re.fullmatch(r"◴ (\S+/\S+/\S+, ){2}\S+/\S+/\S+", figures)
    assert float(figures.split("/")[1]) >= 20
    assert server.run("tick query").startswith("Unknown or incomplete command")


def test_vanilla_has_no_mspt(sandbox):
    assert sandbox.run("mspt").startswith("Unknown or incomplete command")


def test_a_paused_server_has_no_ticks(sandbox):
    sandbox.faults.pause()
    sandbox.tick_times()
    sandbox.run("setblock 0 0 0 stone")
    assert sandbox.tick_times() == []


@pytest.mark.parametrize("held_by", ["pause", "save-off"])
def test_released_chunks_stay_until_a_tick_may_unload_them(sandbox, held_by):
    if held_by == "pause":
        sandbox.faults.pause()
    else:
        sandbox.run("save-off")
    sandbox.run("forceload remove all")
    sandbox.run("save-all flush")
    sandbox.tick_times()
    assert sandbox.loaded_chunks == 4
    sandbox.run("save-on")
    sandbox.join("Ann", (1000, 0, 0))
    sandbox.advance(1)
    assert sandbox.loaded_chunks == 21 * 21


def test_templates_stay_cached_until_a_reload(sandbox):
    place_new(sandbox, {(0, 0, 0): "stone", (3, 0, 0): "air"})
    sandbox.run("place template test:t0 0 20 0")
    place_new(sandbox, {(0, 0, 0): "stone"})
    assert sandbox.cached_template_cells == 3
    sandbox.run("reload")
    assert sandbox.cached_template_cells == 0


def test_a_negative_cost_is_refused():
    with pytest.raises(InputError, match="chunk_load"):
        Costs(chunk_load=-1)
