"""`fill` and `setblock` without `strict`.

Each cell in turn, x fastest and z slowest, is fitted to its neighbours, set, and reshapes them. Only after
the last cell are the neighbours notified.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from mcmason.sandbox.nbt.tags import Compound
from mcmason.sandbox.physics.block import Block
from mcmason.sandbox.physics.level import Level
from mcmason.sandbox.physics.sifting import INNER, in_order, touching, value_at
from mcmason.sandbox.versions import NAMED_PROPERTIES_KEPT, STRICT_PLACING
from mcmason.sandbox.world.column import FILL_ORDER, Column
from mcmason.sandbox.world.placing import LoadEntity
from mcmason.volume import Box, Mask, Position

Filter = Callable[[Column, Box], Mask]


@dataclass(frozen=True)
class Filling:
    level: Level
    block: Block
    named: Mapping[str, str]
    """The properties that the command spelled out."""
    data: Compound | None
    only: Filter | None
    load_entity: LoadEntity

    def run(self, box: Box) -> int:
        """Returns how many cells changed."""
        level, block, states = self.level, self.block, self.level.dimension.states
        around = level.cells(box.grown(1))
        before = around[INNER]
        chosen = np.ones(box.shape, np.bool_)
        if self.only:
            for column, part in level.dimension.parts(box):
                chosen[part.slices(box)] = self.only(column, part)
        reactive = level.blocks.reactive()[around]
        if block.rules or block.entity_kind:
            visited = chosen | reactive[INNER]
        else:  # a cell that the filter refuses may break, and match by its turn
            visited = chosen & (touching(reactive) | (states.entity_owner[before] != 0)) | reactive[INNER]
        count = self._write_quietly(box, chosen & ~visited & (before != block.number))
        changed = []
        for at in in_order(box, visited, FILL_ORDER):
            if self.only and level[at].number != value_at(before, box, at):
                wanted = bool(self.only(level.column(at), Box(at, at)).item())
            else:
                wanted = bool(value_at(chosen, box, at))
            if wanted and self._place(at):
                changed.append(at)
        for at in changed:
            level.notify_around(at)
        return count + len(changed)

    def _write_quietly(self, box: Box, changing: Mask) -> int:
        count = 0
        for column, part in self.level.dimension.parts(box) if changing.any() else ():
            mask = changing[part.slices(box)]
            if self.block.is_air:
                mask = column.without_ignored_air(part, mask, FILL_ORDER)
            if changed := int(np.count_nonzero(mask)):
                column.put(part, mask, self.block.number)
                count += changed
        return count

    def _place(self, at: Position) -> bool:
        level, old_game = self.level, self.level.data_version < STRICT_PLACING
        if old_game:
            level.empty_container(at)
        block = level.fitted(at, self.block)
        if block.is_air:  # what cannot stay is placed all the same, and breaks at a later update
            block = self.block
        elif block is not self.block and level.data_version >= NAMED_PROPERTIES_KEPT:
            block = block.having(**self.named)
        changed = level.set(at, block, spill=False)
        if self.data is not None and (changed or not old_game):
            changed |= self.load_entity(level.column(at), at, self.data)
        return changed
