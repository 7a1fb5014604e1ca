"""The three dimensions: their heights, and the flat land that is generated in them."""

from dataclasses import dataclass

import numpy as np

from mcmason.sandbox.world.column import Column
from mcmason.sandbox.world.states import States
from mcmason.volume import Chunk


@dataclass(frozen=True)
class Terrain:
    name: str
    bottom: int
    height: int
    biome: str
    layers: tuple[str, ...]

    def empty(self, chunk: Chunk, states: States) -> Column:
        return Column(chunk, self.bottom, np.zeros((self.height, 16, 16), np.uint16), states)

    def generate(self, chunk: Chunk, states: States) -> Column:
        column = self.empty(chunk, states)
        for y, block in enumerate(self.layers):
            column.cells[y] = states.of(f"minecraft:{block}", {})
        return column


TERRAINS = (
    Terrain("overworld", -64, 384, "minecraft:plains", ("bedrock", "dirt", "dirt", "grass_block")),
    Terrain("the_nether", 0, 256, "minecraft:nether_wastes", ("bedrock", *["netherrack"] * 3)),
    Terrain("the_end", 0, 256, "minecraft:the_end", ("end_stone",) * 4),
)
