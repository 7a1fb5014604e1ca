"""Laying a template over the world, and placing it under `strict`, which still waterlogs."""

import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mcmason.sandbox.contents.block_entities import ROLLS_LOOT
from mcmason.sandbox.nbt.tags import Compound, Long
from mcmason.sandbox.world.column import TEMPLATE_ORDER, Column
from mcmason.sandbox.world.dimension import Dimension, chunk_of
from mcmason.sandbox.world.states import NO_FLUID, WATER, States
from mcmason.sandbox.world.template import Template
from mcmason.volume import Box, Cells, Mask, Position, shifted

LoadEntity = Callable[[Column, Position, Compound], bool]


@dataclass(frozen=True)
class Footprint:
    """A template laid over the world. The arrays cover `box` and one cell around it."""

    box: Box
    before: Cells
    after: Cells
    listed: Mask
    with_data: Mask
    data: dict[Position, Compound]

    @property
    def placed(self) -> Mask:
        """A cell with data is first cleared, so it counts even if its state is the same."""
        placed: Mask = (self.after != self.before) | self.with_data
        return placed


def footprint_of(dimension: Dimension, template: Template, origin: Position, seed: int) -> Footprint | None:
    """Cells beyond the world's height are dropped without a word. None if that leaves none."""
    lowest, highest = dimension.bounds
    xs, ys, zs = (template.offsets[:, axis] + np.int64(origin[axis]) for axis in range(3))
    inside = (ys >= lowest[1]) & (ys <= highest[1])
    if not inside.any():
        return None
    xs, ys, zs = xs[inside], ys[inside], zs[inside]
    box = Box((int(xs.min()), int(ys.min()), int(zs.min())), (int(xs.max()), int(ys.max()), int(zs.max())))
    data = {at: each for offset, each in template.data.items() if box.holds(at := shifted(offset, origin))}

    around = box.grown(1)
    x0, y0, z0 = around.low
    before = dimension.cells(around)
    after = before.copy()
    listed, with_data = np.zeros(around.shape, np.bool_), np.zeros(around.shape, np.bool_)
    cells = (ys - y0, zs - z0, xs - x0)
    after[cells], listed[cells] = template.states[inside], True
    loot = random.Random(seed or None)
    for x, y, z in data:
        with_data[y - y0, z - z0, x - x0] = True
        if dimension.states.entity_kinds[after[y - y0, z - z0, x - x0]] in ROLLS_LOOT:
            data[x, y, z] = data[x, y, z] | {"LootTableSeed": Long(loot.getrandbits(64) - 2**63)}
    return Footprint(box, before, after, listed, with_data, data)


def place_strictly(dimension: Dimension, footprint: Footprint, load_entity: LoadEntity) -> None:
    before, after, with_data = footprint.before, footprint.after, footprint.with_data
    placed = footprint.placed
    _waterlog(dimension.states, before, after, placed)
    around = footprint.box.grown(1)
    for column, part in dimension.parts(footprint.box):
        index = part.slices(around)
        write_part(column, part, after[index], placed[index], with_data[index])
    for position, each in footprint.data.items():
        column = dimension.load(chunk_of(position))
        column.reset_entity(position)
        load_entity(column, position, each)


def write_part(column: Column, part: Box, new: Cells, placed: Mask, with_data: Mask) -> None:
    """Blocks, then air, then block entities: the order decides which air the game ignores."""
    airing = placed & column.states.is_air[new] & ~with_data
    if (blocks := placed & ~airing & ~with_data).any():
        column.put(part, blocks, new)
    if (airing := column.without_ignored_air(part, airing, TEMPLATE_ORDER)).any():
        column.put(part, airing, new)
    if with_data.any():
        column.put(part, with_data, new)


def _waterlog(states: States, before: Cells, after: Cells, placed: Mask) -> None:
    """Soak each dry block placed into a water source, then those that a source touches, and so on.

    Sources that the template itself placed do not spread, and none spreads upwards.
    """
    dry = np.flatnonzero(placed & states.takes_water[after])
    if not len(dry):
        return
    sources = np.where(placed, NO_FLUID, states.source_fluid[after]).ravel()
    _, length, width = after.shape
    up_north_east_south_west = (length * width, -width, 1, width, -1)
    reached = states.source_fluid[before.ravel()[dry]]
    while True:
        wet = dry[reached == WATER]
        sources[wet] = WATER
        numbers, inverse = np.unique(after.flat[wet], return_inverse=True)
        after.flat[wet] = np.array([states.waterlogged(each) for each in numbers.tolist()], np.uint16)[
            inverse
        ]
        dry = dry[reached == NO_FLUID]
        reached = np.zeros(len(dry), np.uint8)
        for step in up_north_east_south_west:
            reached = np.where(reached == NO_FLUID, sources[dry + step], reached)
        if not reached.any():
            return
