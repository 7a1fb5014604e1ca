"""Setting blocks as a plugin does, with the game's updates switched on or off."""

import numpy as np

from mcmason.sandbox.game import Game
from mcmason.sandbox.physics.sifting import INNER, touching, value_at
from mcmason.sandbox.world.column import positions
from mcmason.sandbox.world.dimension import Dimension
from mcmason.volume import Box, Cells, Mask


def put_with_side_effects(
    game: Game,
    dimension: Dimension,
    box: Box,
    changing: Mask,
    new: Cells | int,
    *,
    neighbors: bool,
    update: bool,
) -> None:
    """Set the `changing` cells of `box`, which must lie within the world's height.

    `neighbors` tells the blocks around each change, and `update` lets a placed block start to fall or flow.
    """
    level, states = game.level(dimension), np.broadcast_to(new, box.shape)
    before = level.cells(box)
    for column, part in dimension.parts(box):
        column.put(part, changing[part.slices(box)], states[part.slices(box)])
    if not (neighbors or update):
        return
    # WorldEdit sets every block first, and applies the side effects afterwards.
    around = level.cells(box.grown(1))
    visited = (before != around[INNER]) & touching(level.blocks.reactive()[around])
    for at in positions(box, visited):
        old, block = level.blocks[value_at(before, box, at)], level[at]
        for rule in block.rules if update else ():
            rule.placed(level, at, block, old)
        if neighbors:
            level.notify_around(at)
            level.reshape_around(at, old, level[at])
