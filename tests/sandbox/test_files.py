"""What a save writes, as other readers see it."""

import base64
import random
import shutil

import pytest

from mcmason.blocks import registry
from mcmason.sandbox import Sandbox
from mcmason.volume import Box
from tests.sandbox.wire import chunk_bytes, saved_chunk


def test_only_changed_chunks_are_written_and_only_at_a_save(sandbox, regions):
    sandbox.read(Box((100, 0, 100), (101, 1, 101)))
    sandbox.run("save-all")
    before = {path.name: path.read_bytes() for path in regions.iterdir()}
    assert len(before) == 4
    assert not chunk_bytes(regions, 6, 6)
    sandbox.run("setblock 0 0 0 stone")
    sandbox.run("forceload remove 0 0")
    assert (regions / "r.0.0.mca").read_bytes() == before["r.0.0.mca"]
    sandbox.run("save-all")
    assert [path.name for path in regions.iterdir() if path.read_bytes() != before[path.name]] == [
        "r.0.0.mca"
    ]


def test_a_rewrite_leaves_the_old_copy_until_the_header_moves_on(sandbox, regions):
    sandbox.edit((0, 0, 0), "gold_block")
    sandbox.run("save-all")
    file = regions / "r.0.0.mca"
    old_header = file.read_bytes()[:4096]
    sandbox.edit((0, 0, 0), "iron_block")
    sandbox.run("save-all")
    sandbox.crash()
    file.write_bytes(old_header + file.read_bytes()[4096:])
    assert b"gold_block" in chunk_bytes(regions, 0, 0)


def test_an_oversize_chunk_goes_to_its_own_file_and_comes_back(sandbox, regions):
    names = [base64.b64encode(random.Random(y).randbytes(45_000)).decode() for y in range(26)]
    for y, name in enumerate(names):
        sandbox.edit((0, y, 0), f'barrel{{CustomName:"{name}"}}')
    sandbox.stop()
    assert (regions / "c.0.0.mcc").stat().st_size > 2**20
    sandbox.start()
    assert sandbox.block_data((0, 25, 0))["CustomName"] == names[25]
    sandbox.run("fill 0 0 0 0 25 0 air")
    sandbox.run("save-all")
    assert not (regions / "c.0.0.mcc").exists()


def test_26_3_writes_default_states_as_bare_names(tmp_path):
    with Sandbox(tmp_path, game="26.3") as server:
        server.edit((0, 0, 0), "oak_log[axis=x]")
    sections = saved_chunk(tmp_path / "world/dimensions/minecraft/overworld/region", 0, 0)["sections"]
    assert sections[5]["block_states"]["palette"] == ["minecraft:air"]
    assert sections[4]["block_states"]["palette"] == [
        {"": "minecraft:air"},
        {"id": "minecraft:oak_log", "properties": {"axis": "x"}},
    ]
    with server:
        assert server.block((0, 0, 0)) == "minecraft:oak_log[axis=x]"


def test_amulet_reads_what_is_saved(tmp_path):
    amulet = pytest.importorskip("amulet")
    # The newest release that amulet-core 1.9.32 opens by itself. Later ones keep this chunk layout.
    with Sandbox(tmp_path / "server", game="1.21.10") as server:
        for i, name in enumerate(registry(server.data_version).blocks):
            server.edit((i % 20 - 16, i // 400, i // 20 % 20 - 16), name)
        server.edit((0, 3, 0), 'chest{Items:[{id:"dirt",count:7}]}')
        live = server.read(Box((-16, 0, -16), (3, 3, 3)))
    world = amulet.load_format(str(shutil.copytree(server.folder / "world", tmp_path / "copy")))
    world.open()
    try:
        decoded = {}
        for chunk in live.box.chunks():
            layers = {"region": world.get_raw_chunk_data(*chunk, "minecraft:overworld")}
            decoded[chunk] = world._get_interface(layers).decode(*chunk, layers, (-64, 320))
    finally:
        world.close()
    for x, y, z in live.positions(live.is_set):
        chunk, palette = decoded[x >> 4, z >> 4]
        assert palette[chunk.blocks[x & 15, y, z & 15]].blockstate == live.state_at((x, y, z))
    assert decoded[0, 0][0].block_entities[0, 3, 0].nbt.compound["Items"][0]["count"].py_int == 7


def test_fillbiome_changes_nothing_but_has_its_chunks_saved_again(sandbox, regions):
    sandbox.faults.fail_saves(forgotten=True)
    sandbox.run("save-all flush")
    reply = sandbox.run("fillbiome 1 1 1 5 1 1 minecraft:plains replace minecraft:plains")
    assert reply == "0 biome entry/entries set between 0, 0, 0 and 4, 0, 0"
    sandbox.run("save-all flush")
    assert chunk_bytes(regions, 0, 0)
    assert not chunk_bytes(regions, -1, 0)


@pytest.mark.parametrize(
    ("arguments", "reply"),
    [
        ("0 0 0 16 0 0 plains replace plains", "That position is not loaded"),
        ("-16 0 -16 15 200 15 plains replace plains", "Too many blocks in the specified volume"),
        ("0 0 0 0 0 0 desert", "The sandbox does not model changing a biome"),
    ],
)
def test_fillbiome_refuses(sandbox, arguments, reply):
    assert sandbox.run(f"fillbiome {arguments}").startswith(reply)
