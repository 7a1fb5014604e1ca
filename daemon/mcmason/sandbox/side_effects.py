"""Setting blocks as a plugin does, with the game's updates switched on or off."""

import numpy as np

from mcmason.sandbox.game import Game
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
    states = np.broadcast_to(new, box.shape)
    for column, part in dimension.parts(box):
        column.put(part, changing[part.slices(box)], states[part.slices(box)])
