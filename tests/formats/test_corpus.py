import pytest

from mcmason.blocks import AIRS, block_entity_type
from mcmason.errors import InputError
from mcmason.formats import read_schematic
from tests.corpus import CORPUS, manifest


@pytest.mark.parametrize(
    "entry", manifest(lambda entry: entry["format"] in ("sponge", "litematic", "structure"))
)
def test_a_real_schematic_matches_the_manifest(entry):
    schematic = read_schematic(CORPUS / entry["path"])
    volume, counts = schematic.volume, schematic.volume.counts()
    assert (schematic.format, schematic.format_version) == (entry["format"], entry["format_version"])
    assert volume.data_version == (entry["data_version"] or 1631)
    assert list(volume.box.size) == entry["size"]
    assert volume.box.cell_count - sum(counts.values()) == entry["absent"]
    assert sum(count for state, count in counts.items() if state not in AIRS) == entry["non_air"]
    assert len(counts) == entry["palette_size"]
    assert [[state, counts[state]] for state, _ in entry["top_states"]] == entry["top_states"]
    assert [[*at, volume.state_at(tuple(at))] for *at, _ in entry["probes"]] == entry["probes"]

    strays = 1 if "block entity outside the bounds" in (entry.get("note") or "") else 0
    assert (len(volume.block_entities), len(schematic.warnings)) == (entry["block_entities"] - strays, strays)
    for state, kind in {(volume.state_at(at), entity.id) for at, entity in volume.block_entities.items()}:
        if state.startswith("minecraft:"):
            assert block_entity_type(state, volume.data_version) == kind, state


@pytest.mark.parametrize("entry", manifest(lambda entry: entry["format"] == "mcedit"))
def test_a_real_mcedit_schematic_is_refused_with_a_way_to_convert_it(entry):
    with pytest.raises(InputError, match="MCEdit") as caught:
        read_schematic(CORPUS / entry["path"])
    assert "WorldEdit" in caught.value.hint
