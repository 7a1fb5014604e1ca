"""What `data` and `execute if data` work on: a block entity, a storage or an entity."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from mcmason.sandbox.commands.positions import Place, loaded, read_place
from mcmason.sandbox.commands.selectors import Selector, read_one
from mcmason.sandbox.commands.source import Source
from mcmason.sandbox.entities.entity import Entity
from mcmason.sandbox.entities.loading import load_entity_data
from mcmason.sandbox.nbt.tags import Compound, copied
from mcmason.sandbox.reader import CommandError, Reader
from mcmason.sandbox.world.dimension import chunk_of


@dataclass(frozen=True)
class Holder:
    data: Compound
    """Free to change. Nothing need come of that until `store` is called."""
    heading: str
    store: Callable[[], None]
    """Keep `data` and tell the sender."""


Target = Callable[[Source], Holder]


def read_target(reader: Reader) -> Target:
    kind = reader.literal("block", "storage", "entity")
    if kind == "block":
        return partial(_block, read_place(reader.next()))
    if kind == "storage":
        return partial(_storage, reader.next().identifier())
    return partial(_entity, read_one(reader.next()))


def _block(place: Place, source: Source) -> Holder:
    x, y, z = position = loaded(place, source)
    column = source.dimension.load(chunk_of(position))
    data = copied(source.dimension.entity_at(position))
    if data is None:
        raise CommandError("The target block is not a block entity")

    def store() -> None:
        if not source.pretending:
            source.game.load_entity(column, position, data)
            column.unsaved = True
        source.announce(f"Modified block data of {x}, {y}, {z}")

    return Holder(data, f"{x}, {y}, {z} has the following block data: ", store)


def _storage(name: str, source: Source) -> Holder:
    namespace, _, key = name.partition(":")
    contents = source.game.storage(namespace)
    data = copied(contents.get(key, {})) if source.pretending else contents.get(key, {})

    def store() -> None:
        if not source.pretending:
            contents[key] = data
            if not data:
                del contents[key]
        source.announce(f"Modified storage {name}")

    return Holder(data, f"Storage {name} has the following contents: ", store)


def _entity(selector: Selector, source: Source) -> Holder:
    body = selector.bodies(source)[0]
    data = {key: copied(value) for key, value in body.data.items() if key != "id"}

    def store() -> None:
        if not isinstance(body, Entity):
            raise CommandError("Unable to modify player data")
        if not source.pretending:
            dimension = source.game.dimensions[body.dimension]
            given = data | {"id": body.kind, "UUID": body.data["UUID"]}
            dimension.remove(body)
            dimension.add(replace(body, data=load_entity_data(given, source.game.data_version)))
        source.announce(f"Modified entity data of {body.name}")

    return Holder(data, f"{body.name} has the following entity data: ", store)
