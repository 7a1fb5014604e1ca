"""Blocks and masks in a command: a list of blocks, `#existing`, and `!` before either."""

import re
from dataclasses import dataclass

import numpy as np

from mcmason.blocks import AIRS, parse_state
from mcmason.errors import InputError
from mcmason.sandbox.plugin.messages import RefusalError, not_modelled
from mcmason.sandbox.world.states import States
from mcmason.volume import Cells, Mask

_COMMA_BETWEEN_BLOCKS = re.compile(r",(?![^\[]*\])")


@dataclass(frozen=True)
class BlockMask:
    blocks: tuple[str, ...]
    negated: bool = False

    def test(self, states: States, cells: Cells) -> Mask:
        listed = np.logical_or.reduce([states.matching(*parse_state(each)) for each in self.blocks])
        mask: Mask = (listed != self.negated)[cells]
        return mask


EXISTING = BlockMask(tuple(AIRS), negated=True)
NOT_VOID = BlockMask(("minecraft:structure_void",), negated=True)


def read_mask(text: str, states: States) -> BlockMask:
    if text.startswith("!"):
        inner = read_mask(text[1:], states)
        return BlockMask(inner.blocks, not inner.negated)
    if text == "#existing":
        return EXISTING
    return BlockMask(tuple(read_block(each, states) for each in _COMMA_BETWEEN_BLOCKS.split(text)))


def read_block(text: str, states: States) -> str:
    try:
        known = states.registry.knows(text)
    except InputError:
        raise not_modelled(f"the pattern or mask '{text}'") from None
    if not known:
        raise RefusalError(f"Block name '{text}' was not recognized.")
    return text
