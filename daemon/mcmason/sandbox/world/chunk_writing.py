"""Chunks in the running version's format. Light and heightmaps are left for a real game to compute."""

import numpy as np

from mcmason.sandbox.nbt.tags import Array, Byte, Compound, Long
from mcmason.sandbox.world.column import Column
from mcmason.sandbox.world.states import States
from mcmason.volume import Cells, Position


def chunk_nbt(column: Column, default_biome: str, game_time: int) -> Compound:
    sections = column.cells.reshape(-1, 4096)
    uniform = (sections.min(axis=1) == sections.max(axis=1)).tolist()
    lowest, biomes = column.bottom >> 4, {"palette": [default_biome]}
    return {
        "DataVersion": column.states.data_version,
        "xPos": column.chunk[0],
        "yPos": lowest,
        "zPos": column.chunk[1],
        "Status": "minecraft:full",
        "LastUpdate": Long(game_time),
        "InhabitedTime": Long(0),
        "sections": [
            {
                "Y": Byte(lowest + index),
                "block_states": _block_states(cells, uniform[index], column.states),
                "biomes": column.biomes.get(lowest + index, biomes),
            }
            for index, cells in enumerate(sections)
        ],
        "block_entities": [with_metadata(column, at) | {"keepPacked": Byte(0)} for at in column.entities],
        "Heightmaps": {},
        "block_ticks": [],
        "fluid_ticks": [],
        "PostProcessing": [],
        "structures": {"References": {}, "starts": {}},
    }


def with_metadata(column: Column, position: Position) -> Compound:
    """A block entity with its id and position, as commands and files see it."""
    x, y, z = position
    kind = column.states.entity_kinds[column.state_at(position)]
    return {**column.entities[position], "id": f"minecraft:{kind}", "x": x, "y": y, "z": z}


def _block_states(cells: Cells, uniform: bool, states: States) -> Compound:
    if uniform:
        return {"palette": [states.palette_entries[cells[0]]]}
    present = np.bincount(cells) > 0
    numbers = np.flatnonzero(present).tolist()
    bits = max(4, (len(numbers) - 1).bit_length())
    per_long = 64 // bits
    indices = np.zeros(-(-4096 // per_long) * per_long, np.uint64)
    indices[:4096] = (np.cumsum(present) - 1)[cells]
    shifted = indices.reshape(-1, per_long) << np.arange(0, per_long * bits, bits, dtype=np.uint64)
    return {
        "palette": [states.palette_entries[number] for number in numbers],
        "data": Array.of(Long, shifted.sum(axis=1, dtype=np.uint64)),
    }
