"""A template without `strict`.

Full cubes go first, then other blocks, then those with data, each group by y, x and z. Every cell is set as
given and reshapes its neighbours. Then come water, the edges of what changed, and a last fitting of each.
"""

import numpy as np

from mcmason.sandbox.physics.fluids import soak
from mcmason.sandbox.physics.level import Level
from mcmason.sandbox.physics.shapes import CUBE
from mcmason.sandbox.physics.sifting import INNER, in_order, touching, value_at
from mcmason.sandbox.world.column import TEMPLATE_ORDER
from mcmason.sandbox.world.directions import DOWN, HORIZONTAL, NORTH, UP, WEST, beside
from mcmason.sandbox.world.placing import Footprint, LoadEntity, write_part
from mcmason.sandbox.world.states import WATER
from mcmason.volume import Mask, Position


def place_with_physics(level: Level, footprint: Footprint, load_entity: LoadEntity) -> None:
    box, before, after = footprint.box, footprint.before, footprint.after
    states, table = level.dimension.states, level.blocks.reactive()
    reactive = table[before] | table[after]
    if (states.source_fluid[before] == WATER).any():
        reactive |= states.takes_water[after]
    special = footprint.with_data[INNER] | (states.entity_owner[before[INNER]] != 0)
    visited = footprint.listed[INNER] & (touching(reactive) | special)
    quiet = ~visited & (before != after)[INNER]
    for column, part in level.dimension.parts(box):
        index = part.slices(box)
        write_part(column, part, after[INNER][index], quiet[index], np.zeros(part.shape, np.bool_))

    def group(at: Position) -> int:
        block = level.blocks[value_at(after[INNER], box, at)]
        return 2 if at in footprint.data else 0 if block.shape == CUBE else 1

    placed = _set_cells(
        level, footprint, sorted(in_order(box, visited, TEMPLATE_ORDER), key=group), load_entity
    )
    _reshape_edges(level, footprint, placed, quiet)
    for at in placed:
        level.set(at, level.fitted(at, level[at]), reshape=False)  # what breaks here drops nothing
        level.notify_around(at)


def _set_cells(
    level: Level, footprint: Footprint, cells: list[Position], load_entity: LoadEntity
) -> list[Position]:
    """Returns those that changed."""
    placed, dry, own_sources = [], [], set()
    wanted, barrier = footprint.after[INNER], level.blocks.named("barrier")
    for at in cells:
        old, new = level[at], level.blocks[value_at(wanted, footprint.box, at)]
        data = footprint.data.get(at)
        if data is not None:
            level.set(at, barrier, reshape=False, spill=False)
        if not level.set(at, new):
            continue
        placed.append(at)
        if data is not None:
            load_entity(level.column(at), at, data)
        if new.is_source:
            own_sources.add(at)
        elif new.takes_water and not old.is_source:
            dry.append(at)
        elif new.takes_water and old.fluid == WATER:
            soak(level, at)
    _spread_water(level, dry, own_sources)
    return placed


def _spread_water(level: Level, dry: list[Position], own_sources: set[Position]) -> None:
    """Sources that the template itself placed do not spread, and none spreads upwards."""
    left, waiting = set(dry), dry[::-1]
    while waiting:
        at = waiting.pop()
        if at not in left:
            continue
        near = (beside(at, side) for side in (UP, *HORIZONTAL))
        source = next((each for each in near if level[each].is_source and each not in own_sources), None)
        if source and level[source].fluid == WATER and level[at].takes_water:
            left.remove(at)
            soak(level, at)
            waiting += (beside(at, side) for side in (DOWN, *HORIZONTAL))


def _reshape_edges(level: Level, footprint: Footprint, placed: list[Position], quiet: Mask) -> None:
    """Both sides of each face between a changed cell and an unchanged one. What breaks drops nothing."""
    changed, box = set(placed), footprint.box
    for first in (NORTH, DOWN, WEST):
        for at in placed:
            for side in (first, first ^ 1):
                there = beside(at, side)
                if there in changed or (box.holds(there) and value_at(quiet, box, there)):
                    continue
                block, other = level[at], level[there]
                if (new := level.reshaped(at, block, side, other)) is not block:
                    level.set(at, new)
                if (answer := level.reshaped(there, other, side ^ 1, new)) is not other:
                    level.set(there, answer)
