"""Marks, saves and what reaches the files."""

import nbtlib

from tests.sandbox.wire import chunk_bytes

SAVED = "Saving the game (this may take a moment!)Saved the game"


def test_marks_are_listed_and_limited(rcon, plot):
    chunk = f"[{plot >> 4}, 0]"
    assert (
        rcon(f"forceload add {plot} 0") == f"Marked chunk {chunk} in minecraft:overworld to be force loaded"
    )
    assert rcon(f"forceload add {plot} 0") == "No chunks were marked for force loading"
    assert chunk in rcon("forceload query")
    assert rcon(f"forceload remove {plot} 0").startswith("Unmarked chunk")
    assert chunk not in rcon("forceload query")
    assert rcon(f"forceload add {plot} 0 {plot + 256} 255").startswith("Too many chunks")


def test_a_flush_writes_even_while_saving_is_off(server, rcon, x):
    assert rcon("save-all flush") == SAVED
    assert rcon("save-off") == "Automatic saving is now disabled"
    try:
        rcon(f"setblock {x} 0 0 gold_block")
        assert b"gold_block" not in chunk_bytes(server.regions, x >> 4, 0)
        assert rcon("save-all flush") == SAVED
        assert b"gold_block" in chunk_bytes(server.regions, x >> 4, 0)
    finally:
        rcon("save-on")


def test_strings_are_saved_in_modified_utf8(server, rcon, x):
    rcon(f'setblock {x} 0 0 barrel{{CustomName:"\N{GRINNING FACE}"}}')
    rcon("save-all flush")
    assert b"\xed\xa0\xbd\xed\xb8\x80" in chunk_bytes(server.regions, x >> 4, 0)


def test_level_dat_gives_the_version(server, rcon):
    rcon("save-all flush")
    assert nbtlib.load(server.folder / "world/level.dat")["Data"]["DataVersion"] == server.data_version
