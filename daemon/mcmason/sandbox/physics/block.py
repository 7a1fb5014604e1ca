"""A block state with all that physics asks of it, and the rules by which it reacts."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from mcmason.blocks import parse_state
from mcmason.sandbox.physics.shapes import CUBE, FULL_FACE, Shape, collision_shape, faces, support_shape
from mcmason.sandbox.world.directions import BY_NAME
from mcmason.sandbox.world.states import LAVA, NO_FLUID, WATER, States
from mcmason.volume import Mask, Position

if TYPE_CHECKING:
    from mcmason.sandbox.physics.level import Level

_ALWAYS_SOLID = re.compile(
    r"""\w+_(sign|banner|pressure_plate|fence_gate)|dead_\w+|(\w+_)?(lantern|chain|lightning_rod|cake)|bell
    |cobweb|conduit|bamboo_sapling|amethyst_cluster|turtle_egg|sculk_vein|moving_piston|dried_ghast""",
    re.VERBOSE,
)
_NEVER_SOLID = re.compile(
    r"(flowering_)?azalea|big_dripleaf|chorus_\w+|end_rod|ladder|snow|scaffolding|dead_bush"
)
_SMALLEST_SOLID = 35
"""The sum of a shape's three extents."""


class Rule:
    """One way in which a block reacts. The game calls each method at a different moment."""

    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        """What `block` becomes now that `other` is beside it. Air means that it breaks."""
        return block

    def notified(self, level: Level, at: Position, block: Block) -> None:
        """A neighbour has announced a change."""

    def placed(self, level: Level, at: Position, block: Block, old: Block) -> None:
        """It has just replaced `old`."""

    def reshape_diagonals(self, level: Level, at: Position, block: Block) -> None:
        """It has come or gone, and may tell blocks that it does not touch."""

    def tick(self, level: Level, at: Position, block: Block) -> None:
        """A tick that it scheduled is due."""


class Block:
    def __init__(self, blocks: Blocks, number: int) -> None:
        states = blocks.states
        self._blocks = blocks
        self._variants: dict[tuple[tuple[str, str], ...], Block] = {}
        self.number = number
        self.id, self.properties = parse_state(states.texts[number])
        self.name = name = self.id.removeprefix("minecraft:")
        known = states.registry.knows(states.texts[number])
        self.shape = collision_shape(name, self.properties) if known else CUBE
        self.walls = faces(self.shape)
        """By direction, the part of the face that stops a fluid."""
        self.faces = faces(support_shape(name, self.properties) if known else CUBE)
        """By direction, the part of the face that can carry a block."""
        self.sturdy = tuple(each == FULL_FACE for each in self.faces)
        self.is_air = bool(states.is_air[number])
        self.is_solid = _is_solid(name, self.shape)
        self.is_liquid = name in ("water", "lava")
        self.is_source = bool(states.source_fluid[number])
        self.fluid = LAVA if name == "lava" else WATER if name == "water" or self.is_source else NO_FLUID
        self.takes_water = bool(states.takes_water[number])
        self.entity_kind = states.entity_kinds[number]
        self.rules = blocks.rules_for(self) if known else ()

    def __getitem__(self, key: str) -> str:
        """A property's value, or nothing if the block has no such property."""
        return self.properties.get(key, "")

    @property
    def facing(self) -> int:
        return BY_NAME[self["facing"]]

    def having(self, **changes: str) -> Block:
        key = tuple(changes.items())
        if key not in self._variants:
            self._variants[key] = self._blocks.named(self.name, **{**self.properties, **changes})
        return self._variants[key]


class Blocks(dict[int, Block]):
    """By state number, each made when first asked for."""

    def __init__(self, states: States, rules_for: Callable[[Block], tuple[Rule, ...]]) -> None:
        self.states = states
        self.rules_for = rules_for
        self._reactive = np.zeros(len(states.is_air), np.bool_)
        self._classified = 0

    def __missing__(self, number: int) -> Block:
        block = self[number] = Block(self, number)
        return block

    def named(self, name: str, /, **properties: str) -> Block:
        return self[self.states.of(f"minecraft:{name}", properties)]

    def reactive(self) -> Mask:
        """By state number: whether it has any rule."""
        for number in range(self._classified, len(self.states.texts)):
            self._reactive[number] = bool(self[number].rules)
        self._classified = len(self.states.texts)
        return self._reactive


def text_of(flag: bool) -> str:
    return "true" if flag else "false"


@cache
def _is_solid(name: str, shape: Shape) -> bool:
    """The game's loose old notion, which decides what carries a sign or frame, and what stops water."""
    if _NEVER_SOLID.fullmatch(name):
        return False
    if _ALWAYS_SOLID.fullmatch(name):
        return True
    extents = [
        max((each[axis + 3] for each in shape), default=0) - min((each[axis] for each in shape), default=0)
        for axis in range(3)
    ]
    return sum(extents) >= _SMALLEST_SOLID or extents[1] >= 16
