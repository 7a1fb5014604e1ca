"""A plugin's change to the world."""

from dataclasses import dataclass, replace

import numpy as np

from mcmason.sandbox.game import Game
from mcmason.sandbox.nbt.tags import Compound
from mcmason.sandbox.side_effects import put_with_side_effects
from mcmason.sandbox.world.dimension import Dimension, chunk_of
from mcmason.volume import Box, Cells, Mask, Position, relative


@dataclass(frozen=True)
class Edit:
    world: Dimension
    box: Box
    cells: Cells
    chosen: Mask
    data: dict[Position, Compound]

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.chosen))

    def inside_world(self) -> "Edit | None":
        """Cells beyond the world's height are dropped without a word."""
        box = self.box.overlap(self.world.bounds)
        if box is None:
            return None
        index = box.slices(self.box)
        return replace(self, box=box, cells=self.cells[index], chosen=self.chosen[index])

    def first(self, count: int) -> "Edit":
        reached = np.cumsum(self.chosen).reshape(self.chosen.shape) <= count
        return replace(self, chosen=self.chosen & reached)

    def apply(self, game: Game, neighbors: bool, update: bool) -> "Edit":
        """Loads the chunks that it needs. Returns the edit that takes this one back."""
        old = {}
        game.load_chunks(self.world, self.box.chunks())
        before = self.world.cells(self.box)
        game.meter.cells(self.count, int(np.count_nonzero(self.chosen & (before != self.cells))))
        for column, _ in self.world.parts(self.box):
            for position in filter(self._sets, list(column.entities)):
                old[position] = data = column.entities[position]
                if data.get("Items"):  # emptied first, so nothing spills, even if the same block comes back
                    game.load_entity(column, position, data | {"Items": []})
        put_with_side_effects(
            game, self.world, self.box, self.chosen, self.cells, neighbors=neighbors, update=update
        )
        for position in filter(self._sets, self.data):
            game.load_entity(self.world.load(chunk_of(position)), position, self.data[position])
        return replace(self, cells=before, data=old)

    def _sets(self, position: Position) -> bool:
        x, y, z = relative(position, self.box.low)
        return self.box.holds(position) and bool(self.chosen[y, z, x])
