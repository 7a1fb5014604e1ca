"""Reading worlds and files, and expanding blueprints, against peers."""

import itertools
import logging
import shutil
import tempfile
from pathlib import Path

from mcmason import Mason, blueprint
from mcmason.blocks import AIRS
from mcmason.formats import read_schematic
from mcmason.volume import Box
from mcmason.world import BuiltinReader, WorldFolder
from tests.benchmarks.rig import best_of, blocks_in, table
from tests.corpus import CORPUS
from tests.making import VERSION

_WORLDS = ("1.17.1", "1.18.1", "1.21.3")


def world_reading():
    import amulet

    logging.disable(logging.WARNING)
    rows = []
    for name in _WORLDS:
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(
                CORPUS / "worlds" / name, Path(scratch) / "w", copy_function=shutil.copyfile
            )
            world, level = WorldFolder(copy), amulet.load_level(str(copy))
            chunks = world.known_chunks("minecraft:overworld", level.all_chunk_coords("minecraft:overworld"))
            box = _largest_square(chunks)

            def with_amulet(level=level, box=box):
                level.purge()
                return [level.get_chunk(x, z, "minecraft:overworld") for x, z in box.chunks()]

            theirs, found = best_of(3, with_amulet)
            ours, volume = best_of(5, lambda w=world, b=box: BuiltinReader(w).read("minecraft:overworld", b))
            solid = [block.base_name not in ("air", "cave_air") for block in found[0].block_palette]
            counted = sum(
                sum(map(solid.__getitem__, chunk.blocks.get_sub_chunk(y).ravel().tolist()))
                for chunk in found
                for y in chunk.blocks.sub_chunks
            )
            level.close()
        assert counted == blocks_in(volume)
        rows.append((name, len(found), *_compared(theirs, ours)))
    table(("World", "Chunks", "amulet-core, ms", "Built-in, ms", "Ratio"), *rows)


def file_loading():
    import litemapy
    import mcschematic

    fortress, stealth = (CORPUS / "schematics" / n for n in ("dark_fortress.litematic", "stealth_map.schem"))
    theirs, loaded = best_of(1, lambda: litemapy.Schematic.load(str(fortress)))
    ours, schematic = best_of(5, lambda: read_schematic(fortress))
    assert sum(region.count_blocks() for region in loaded.regions.values()) == blocks_in(schematic.volume)
    rows = [(fortress.name, "litemapy", *_compared(theirs, ours))]
    theirs, loaded = best_of(1, lambda: mcschematic.MCSchematic(str(stealth)).getStructure())
    ours, schematic = best_of(5, lambda: read_schematic(stealth))
    palette = loaded.getInternalBlockPalette()
    assert sum(palette[each] not in AIRS for each in loaded.getBlockStates().values()) == blocks_in(
        schematic.volume
    )
    rows.append((stealth.name, "mcschematic", *_compared(theirs, ours)))
    table(("File", "Peer", "Peer, ms", "mcmason, ms", "Ratio"), *rows)


def sphere():
    def cell_by_cell():
        span = range(-60, 61)
        return {at: "stone" for at in itertools.product(span, span, span) if sum(n * n for n in at) <= 3600}

    document = {
        "name": "ball",
        "operations": [{"op": "sphere", "center": [0, 0, 0], "radius": 60, "block": "stone"}],
    }
    theirs, cells = best_of(2, cell_by_cell)
    ours, expansion = best_of(5, lambda: blueprint.expand(blueprint.parse(document), VERSION))
    assert len(cells) == blocks_in(expansion.volume)
    table(("Cells", "Python loop, ms", "mcmason, ms", "Ratio"), (len(cells), *_compared(theirs, ours)))


def drawing():
    """There is no peer that needs neither a browser nor a graphics card."""
    rows = []
    with tempfile.TemporaryDirectory() as state, Mason(state=state) as mason:
        for name in ("small_house.schem", "mansion.litematic"):
            file = CORPUS / "schematics" / name
            seconds, drawn = best_of(3, lambda file=file: mason.design.render(file, size=(800, 600)))
            assert len(drawn.views) == 5
            rows.append((name, f"{seconds:.2f}"))
    table(("File", "Five 800 x 600 views, s"), *rows)


def _compared(theirs, ours):
    return f"{theirs * 1000:,.0f}", f"{ours * 1000:,.1f}", f"{theirs / ours:.0f}x"


def _largest_square(chunks):
    for side in range(12, 0, -1):
        for x, z in sorted(chunks):
            box = Box.sized((x * 16, -64, z * 16), (side * 16, 384, side * 16))
            if chunks.issuperset(box.chunks()):
                return box
    raise AssertionError("the world has no finished chunk")
