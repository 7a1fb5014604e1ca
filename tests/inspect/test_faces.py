import numpy as np
import pytest

from mcmason.formats import read_schematic
from mcmason.inspect import FACE, QUAD, SIDES, colour_of, visible_faces
from mcmason.volume import Box
from tests.corpus import CORPUS, needs_corpus
from tests.making import volume_of

CUBE = Box((0, 0, 0), (2, 2, 2))


@pytest.mark.parametrize(
    ("blocks", "opaque", "clear"),
    [
        ({CUBE: "air"}, 0, 0),
        ({CUBE: "stone"}, 54, 0),
        ({CUBE: "stone", (1, 1, 1): "air"}, 60, 0),
        ({CUBE: "water"}, 0, 54),
        ({(0, 0, 0): "stone", (1, 0, 0): "glass"}, 6, 5),
        ({(0, 0, 0): "stone", (1, 0, 0): "stone_slab"}, 11, 0),
        ({(0, 0, 0): "stone", (0, 1, 0): "stone_slab"}, 10, 0),
        ({Box((0, 0, 0), (1, 0, 0)): "stone_slab"}, 10, 0),
        ({(0, 0, 0): "stone_slab[waterlogged=true]", (1, 0, 0): "water"}, 6, 9),
    ],
)
def test_only_faces_that_can_be_seen_are_listed(blocks, opaque, clear):
    faces = visible_faces(volume_of(blocks))
    assert (len(faces.opaque), len(faces.clear)) == (opaque, clear)


def test_a_face_names_its_cell_state_shape_and_colour():
    faces = visible_faces(volume_of({(10, 5, -3): "air", (12, 6, 0): "oak_slab"}))
    (top,) = faces.opaque[faces.quads["side"][faces.opaque["quad"]] == SIDES.index("up")]
    quad = faces.quads[top["quad"]]
    assert (top["cell"] + faces.origin).tolist() == [12, 6, 0]
    assert faces.palette[top["state"]] == "minecraft:oak_slab"
    assert (quad["low"].tolist(), quad["high"].tolist()) == ([0, 0.5, 0], [1, 0.5, 1])
    assert quad["colour"].tolist() == [*colour_of("minecraft:oak_slab"), 255]
    assert (FACE.itemsize, QUAD.itemsize) == (12, 32)


@needs_corpus
def test_a_large_map_is_a_few_megabytes_in_layer_order():
    volume = read_schematic(CORPUS / "schematics/stealth_map.schem").volume
    faces = visible_faces(volume)
    x, y, z = faces.opaque["cell"].T
    assert 1e6 < faces.opaque.nbytes + faces.clear.nbytes + faces.quads.nbytes < 5e6
    assert np.array_equal(volume.cells[y, z, x], faces.opaque["state"])
    assert (y[1:] >= y[:-1]).all()
