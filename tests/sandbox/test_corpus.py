"""Real worlds and real structure files."""

import shutil

import pytest

from mcmason.blocks import AIRS, modernize
from mcmason.errors import SetupError
from mcmason.sandbox import Sandbox
from mcmason.volume import Box
from tests.corpus import CORPUS, manifest, needs_corpus


def is_modern_region(entry):
    return entry["format"] == "anvil" and entry["data_version"] >= 1519


@pytest.mark.parametrize("entry", manifest(lambda entry: is_modern_region(entry) and entry["probes"]))
def test_a_copy_of_a_world_is_served_and_upgraded(entry, tmp_path):
    folder = tmp_path / "copy"
    shutil.copytree(CORPUS / "worlds" / entry["path"].split("/")[1], folder, copy_function=shutil.copyfile)
    for path in (folder, *folder.rglob("*/")):
        path.chmod(0o755)
    dimension = "the_nether" if "DIM-1" in entry["path"] else "overworld"
    box = Box(tuple(entry["box"]["min"]), tuple(entry["box"]["max"]))
    with Sandbox(folder, flavor="paper" if "paper" in entry["path"] else "vanilla") as server:
        expected = {}
        for state, count in entry["box"]["state_counts"].items():
            state = modernize(state, entry["data_version"], server.data_version)
            expected[state] = expected.get(state, 0) + count
        loaded = server.read(box, dimension)
        assert loaded.counts() == expected
        (x0, _, z0), (x1, _, z1) = box
        server.run(f"execute in {dimension} run forceload add {x0} {z0} {x1} {z1}")
    with server:
        saved = server.read(box, dimension)
    assert saved.same_states(loaded).all()
    assert saved.block_entities == loaded.block_entities
    assert "ERROR" not in (folder / "logs/latest.log").read_text()


@needs_corpus
def test_unfinished_lz4_chunks_are_generated_flat(tmp_path):
    (tmp_path / "region").mkdir()
    shutil.copyfile(CORPUS / "worlds/1.21.11-lz4/region/r.0.-2.mca", tmp_path / "region/r.0.-2.mca")
    with Sandbox(tmp_path) as server:
        assert server.read(Box((0, -64, -1024), (511, -64, -513))).counts() == {"minecraft:bedrock": 512**2}
    assert "ERROR" not in (tmp_path / "logs/latest.log").read_text()


@needs_corpus
def test_a_world_from_before_1_13_is_refused(tmp_path):
    (tmp_path / "region").mkdir()
    shutil.copyfile(CORPUS / "worlds/1.12.2/region/r.0.0.mca", tmp_path / "region/r.0.0.mca")
    with pytest.raises(SetupError, match="older than"):
        Sandbox(tmp_path)


@pytest.mark.parametrize(
    "entry", manifest(lambda entry: entry["format"] == "structure" and not entry["modded"])
)
def test_a_structure_file_is_placed_whole(entry, tmp_path):
    with Sandbox(tmp_path, game="26.2") as server:
        folder = tmp_path / "world/generated/corpus/structure"
        folder.mkdir(parents=True)
        (folder / "it.nbt").symlink_to(CORPUS / entry["path"])
        server.run(f"forceload add 0 0 {entry['size'][0]} {entry['size'][2]}")
        assert server.run("place template corpus:it 0 0 0 none none 1.0 0 strict").startswith("Loaded")
        placed = server.read(Box.sized((0, 0, 0), entry["size"]))
    assert sum(count for state, count in placed.counts().items() if state not in AIRS) == entry["non_air"]
    for *position, state in entry["probes"]:
        assert placed.state_at(position) == modernize(state, entry["data_version"], server.data_version)
