"""The fault switches."""

import time
import zlib

import pytest

from mcmason.sandbox import Sandbox
from tests.sandbox.wire import Wire, chunk_bytes, packet


def test_a_dropped_command_answers_and_does_nothing(sandbox, rcon):
    sandbox.faults.drop_command("^fill")
    rcon("setblock 0 0 0 stone")
    assert [rcon("fill 0 0 0 2 0 0 stone") for _ in range(3)] == [
        "Successfully filled 2 block(s)",
        "Successfully filled 2 block(s)",
        "No blocks were filled",
    ]


def test_one_container_arrives_empty(sandbox, place):
    sandbox.faults.empty_chest()
    full = ("chest", '{id:"chest",Items:[{id:"dirt"}]}')
    place({(0, 0, 0): ("chest", '{id:"chest"}'), (1, 0, 0): full, (2, 0, 0): full})
    assert [len(sandbox.block_data((x, 0, 0))["Items"]) for x in range(3)] == [0, 0, 1]


@pytest.mark.parametrize(("after_running", "block"), [(True, "stone"), (False, "air")])
def test_a_connection_drops_before_or_after_the_command(sandbox, rcon, after_running, block):
    sandbox.faults.drop_connection("setblock", after_running)
    assert rcon("setblock 0 0 0 stone") is None
    assert sandbox.block((0, 0, 0)) == f"minecraft:{block}"


def test_a_crash_cuts_a_slow_save_short(sandbox, rcon, regions):
    sandbox.faults.slow_save(3600)
    rcon.socket.sendall(packet(1, 2, "save-all flush"))
    rcon.socket.settimeout(0.05)
    with pytest.raises(TimeoutError):
        rcon.socket.recv(1)
    sandbox.crash()
    assert not chunk_bytes(regions, 0, 0)


@pytest.mark.parametrize(("logged", "forgotten"), [(True, False), (False, True)])
def test_a_failed_save_reports_success(sandbox, rcon, regions, logged, forgotten):
    sandbox.faults.fail_saves(1, logged, forgotten)
    assert rcon("save-all flush").endswith("Saved the game")
    assert not chunk_bytes(regions, 0, 0)
    assert ("Failed to save chunk -1,0" in (sandbox.folder / "logs/latest.log").read_text()) == logged
    rcon("save-all flush")
    assert bool(chunk_bytes(regions, 0, 0)) != forgotten


@pytest.mark.parametrize("logged", [True, False])
def test_a_full_disk_loses_what_was_saved_onto_it(sandbox, rcon, logged):
    rcon("setblock 0 0 0 stone")
    sandbox.faults.fill_disk(logged)
    assert rcon("save-all flush").endswith("Saved the game")
    log = (sandbox.folder / "logs/latest.log").read_text()
    assert ("Failed to save chunk 0,0\njava.io.IOException: No space left on device" in log) == logged
    assert ("Failed to save level ./world" in log) == logged
    sandbox.faults.free_disk()
    rcon("setblock -1 0 0 stone")
    sandbox.stop()
    sandbox.start()
    assert [sandbox.block((x, 0, 0)) for x in (0, -1)] == ["minecraft:air", "minecraft:stone"]


def test_a_stop_saves_nothing_on_a_full_disk(sandbox):
    sandbox.run("setblock 0 0 0 stone")
    sandbox.faults.fill_disk()
    sandbox.stop()
    sandbox.start()
    assert (sandbox.block((0, 0, 0)), sandbox.forced()) == ("minecraft:air", set())


@pytest.mark.parametrize(("game", "flavor"), [("1.16.5", "vanilla"), ("1.21.11", "paper"), ("26.1", "paper")])
def test_a_restored_backup_takes_back_blocks_marks_and_entities(start, game, flavor):
    server = start(game, flavor=flavor)
    server.edit((0, 10, 0), "gold_block", "nether")
    backup = server.backup()
    for position in ((0, 10, 0), (1000, 10, 0)):
        server.edit(position, "stone", "nether")
    server.run("summon armor_stand 0 10 0")
    server.run("forceload remove all")
    server.run("save-all flush")
    with Wire(server.port, server.password) as rcon:
        server.restore(backup)
        assert rcon.receive() is None
    assert [server.block((x, 10, 0), "nether") for x in (0, 1000)] == [
        "minecraft:gold_block",
        "minecraft:air",
    ]
    assert (len(server.forced()), server.entities()) == (4, [])


def test_restoring_a_bare_world_leaves_other_files_and_a_stopped_server_alone(tmp_path):
    (tmp_path / "region").mkdir()
    with Sandbox(tmp_path) as server:
        backup = server.backup()
        server.edit((0, 0, 0), "stone")
    (tmp_path / "notes.txt").write_text("later")
    server.restore(backup)
    assert not server.running
    assert (tmp_path / "notes.txt").read_text() == "later"
    with server:
        assert server.block((0, 0, 0)) == "minecraft:air"


def is_torn(regions, chunk):
    try:
        return not chunk_bytes(regions, *chunk)
    except zlib.error:
        return True


def test_a_torn_chunk_heals(sandbox, regions):
    sandbox.run("save-all")
    sandbox.edit((0, 0, 0), "gold_block")
    sandbox.faults.tear_regions(seconds=0.05)
    with sandbox.lock:  # healing waits for the lock
        sandbox.run("save-all flush")
        assert is_torn(regions, (0, 0))
    while is_torn(regions, (0, 0)):
        time.sleep(0.01)
    assert b"gold_block" in chunk_bytes(regions, 0, 0)


@pytest.mark.parametrize(
    ("flavor", "replies"), [("vanilla", ["OtherReloading!", ""]), ("paper", ["Reloading!", "Reloading!"])]
)
def test_replies_leak_only_on_vanilla(tmp_path, flavor, replies):
    with Sandbox(tmp_path, flavor=flavor) as server, Wire(server.port, server.password) as rcon:
        server.faults.leak_replies(text="Other")
        server.faults.leak_replies(text="", wipe=True)
        assert [rcon("reload"), rcon("reload")] == replies


def test_time_stands_still_until_a_player_joins(sandbox, rcon):
    sandbox.faults.pause()
    stopped = rcon("time query gametime")
    time.sleep(0.11)
    assert rcon("time query gametime") == stopped
    sandbox.join("Ann", (0, 0, 0))
    time.sleep(0.11)
    assert rcon("time query gametime") != stopped


def test_clear_disarms_everything(sandbox, rcon):
    sandbox.faults.drop_connection("", after_running=False)
    sandbox.faults.clear()
    assert rcon("reload") == "Reloading!"
