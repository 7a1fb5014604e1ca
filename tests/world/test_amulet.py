import subprocess
import sys

import pytest
from nbtlib import String

from mcmason.errors import SetupError
from mcmason.volume import Box
from mcmason.world import AmuletReader, BuiltinReader, WorldFolder, verifying_reader
from tests.world.samples import OVERWORLD, STONE, chunk, needs_amulet, write_chunks

BOX = Box((0, 0, 0), (31, 0, 0))

FIRST_READ = """
import logging, pathlib, sys
from mcmason.volume import Box
from mcmason.world import WorldFolder, verifying_reader

reader = verifying_reader(WorldFolder(pathlib.Path(sys.argv[1])))
assert "amulet" not in sys.modules
reader.read("minecraft:overworld", Box((0, 0, 0), (0, 0, 0)))
assert "amulet" in sys.modules and reader.name == "amulet-core"
assert (logging.root.handlers, logging.root.level) == ([], logging.WARNING)
"""


@needs_amulet
def test_amulet_is_imported_late_and_quietly(tmp_path):
    write_chunks(tmp_path, chunk())
    done = subprocess.run([sys.executable, "-c", FIRST_READ, tmp_path], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_without_amulet_the_built_in_reader_verifies(tmp_path, monkeypatch):
    write_chunks(tmp_path, chunk())
    monkeypatch.setitem(sys.modules, "amulet", None)
    assert isinstance(verifying_reader(WorldFolder(tmp_path)), BuiltinReader)
    with pytest.raises(SetupError, match="not installed"):
        AmuletReader(WorldFolder(tmp_path))


@needs_amulet
def test_the_blocks_are_the_ones_that_amulet_decoded(tmp_path, monkeypatch):
    write_chunks(tmp_path, chunk(sections={0: [STONE, "minecraft:dirt"]}))
    reader = AmuletReader(WorldFolder(tmp_path))
    assert reader.read(OVERWORLD, BOX).state_at((0, 0, 0)) == STONE
    decoder = sys.modules["amulet.level.interfaces.chunk.anvil.anvil_2844"]
    unpack = decoder.decode_long_array
    monkeypatch.setattr(decoder, "decode_long_array", lambda *args, **named: 1 - unpack(*args, **named))
    assert reader.read(OVERWORLD, BOX).state_at((0, 0, 0)) == "minecraft:dirt"


@needs_amulet
@pytest.mark.parametrize(
    ("second", "name"),
    [
        (chunk((1, 0), version=4903), "amulet-core"),
        (chunk((1, 0), version=5023, entry=String), "amulet-core with built-in palettes"),
        (chunk((1, 0), {0: ["stone"]}), "amulet-core and built-in"),  # amulet needs the namespace
    ],
)
def test_the_name_says_what_did_the_reading(second, name, tmp_path):
    write_chunks(tmp_path, chunk(), second)
    reader = AmuletReader(WorldFolder(tmp_path))
    assert reader.read(OVERWORLD, BOX).counts() == {STONE: 32}
    assert reader.name == name


@needs_amulet
def test_an_amulet_that_does_not_load_is_not_credited(tmp_path, monkeypatch, caplog):
    write_chunks(tmp_path, chunk())
    monkeypatch.setitem(sys.modules, "amulet_nbt", None)
    reader = verifying_reader(WorldFolder(tmp_path))
    assert reader.read(OVERWORLD, BOX).counts() == {STONE: 16}
    assert reader.name == "built-in"
    assert "amulet-core does not load" in caplog.text
