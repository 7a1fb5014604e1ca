"""Items that fall out of blocks and entities."""

from mcmason.sandbox.contents.items import SLOT_COUNTS
from mcmason.sandbox.entities.entity import Entity
from mcmason.sandbox.entities.loading import load_entity_data
from mcmason.sandbox.nbt.tags import Byte, Compound, child, compounds
from mcmason.sandbox.versions import COMPONENTS
from mcmason.sandbox.world.dimension import Dimension
from mcmason.volume import Position

HOLDS_ITEMS = frozenset({*SLOT_COUNTS, "decorated_pot", "jukebox", "lectern"})
"""The block entities that can be emptied."""


def new_stack(name: str, data_version: int) -> Compound:
    return {"id": name, "count": 1} if data_version >= COMPONENTS else {"id": name, "Count": Byte(1)}


def stacks_in(data: Compound) -> list[Compound]:
    single = (child(data, key, dict) for key in ("Item", "item", "Book", "RecordItem"))
    return [*compounds(data, "Items"), *filter(None, single)]


def drop_stacks(dimension: Dimension, at: Position, stacks: list[Compound]) -> None:
    middle = (at[0] + 0.5, at[1] + 0.5, at[2] + 0.5)
    for stack in stacks:
        data = load_entity_data(
            {"id": "minecraft:item", "Item": stack}, dimension.states.data_version, middle
        )
        dimension.add(Entity(data, dimension.name))
