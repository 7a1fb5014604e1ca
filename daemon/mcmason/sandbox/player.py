"""A player who is online, and what their screen has shown."""

import uuid
from dataclasses import dataclass, field

from mcmason.sandbox.entities.entity import Point, standing_bounds
from mcmason.sandbox.entities.hanging import Bounds
from mcmason.sandbox.entities.kinds import PLAYER
from mcmason.sandbox.nbt.tags import Array, Byte, Compound, Float
from mcmason.sandbox.versions import COMPONENTS
from mcmason.sandbox.world.dimension import Dimension

GAME_MODES = ("survival", "creative", "adventure", "spectator")
FULL_HEALTH = 20.0
STACK = 64
_SLOTS = 36

Rotation = tuple[float, float]
"""Yaw and pitch. Yaw 0 looks south and 90 west; pitch 90 looks down."""


@dataclass
class Screen:
    """As plain text, oldest first."""

    chat: list[str] = field(default_factory=list)
    actionbar: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    particles: list[tuple[str, Point]] = field(default_factory=list)


@dataclass
class Player:
    name: str
    position: Point
    dimension: Dimension
    gamemode: str
    screen: Screen
    rotation: Rotation = (0, 0)
    health: float = FULL_HEALTH
    stacks: list[tuple[str, int]] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    kind = PLAYER

    @property
    def bounds(self) -> Bounds:
        return standing_bounds(PLAYER, self.position)

    @property
    def data(self) -> Compound:
        is_modern = self.dimension.states.data_version >= COMPONENTS
        inventory = [
            {"Slot": Byte(slot), "id": item} | ({"count": count} if is_modern else {"Count": Byte(count)})
            for slot, (item, count) in enumerate(self.stacks)
        ]
        return {
            "Pos": [float(each) for each in self.position],
            "Rotation": [Float(each) for each in self.rotation],
            "Dimension": self.dimension.name,
            "playerGameType": GAME_MODES.index(self.gamemode),
            "UUID": Array(int, uuid.uuid3(uuid.NAMESPACE_OID, self.name).bytes),
            "Health": Float(self.health),
            "foodLevel": 20,
            "XpLevel": 0,
            "SelectedItemSlot": 0,
            "Inventory": inventory,
            **({"SelectedItem": {k: v for k, v in inventory[0].items() if k != "Slot"}} if inventory else {}),
            **({"Tags": list(self.tags)} if self.tags else {}),
        }

    def receive(self, item: str, count: int) -> None:
        """What does not fit is lost."""
        for slot, (held, had) in enumerate(self.stacks):
            if held == item:
                added = min(count, STACK - had)
                self.stacks[slot], count = (item, had + added), count - added
        while count and len(self.stacks) < _SLOTS:
            self.stacks.append((item, min(count, STACK)))
            count -= min(count, STACK)
