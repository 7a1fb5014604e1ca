"""`tp` and `tag`, which work on players and entities alike."""

import re
from dataclasses import replace

from mcmason.sandbox.commands.positions import looking_at, read_point, read_rotation
from mcmason.sandbox.commands.selectors import (
    Body,
    Selector,
    dimension_of,
    read_one,
    read_selector,
    rotation_of,
)
from mcmason.sandbox.commands.source import Action, Source
from mcmason.sandbox.entities.entity import Entity, Point
from mcmason.sandbox.entities.loading import load_entity_data
from mcmason.sandbox.game import Game
from mcmason.sandbox.nbt.tags import Compound, Float
from mcmason.sandbox.player import Rotation
from mcmason.sandbox.reader import CommandError, Reader
from mcmason.sandbox.world.dimension import WORLD_BORDER, Dimension

_HIGHEST = 20_000_000
_COORDINATE = re.compile(r"[~^](?:-?[0-9.]+)?|-?[0-9.]+")


def parse_tp(reader: Reader, game: Game) -> Action:
    targets = Selector("s")
    if not _is_at_point(reader.next()):
        start, targets = reader.at, read_selector(reader)
        if not reader.more():
            reader.at, targets = start, Selector("s")
        if not _is_at_point(reader):
            return _to_entity(targets, read_one(reader))
    point, focus, turn = read_point(reader), None, None
    if reader.more():
        if reader.word() == "facing":
            reader.literal("facing")
            focus = read_point(reader.next())
        else:
            turn = read_rotation(reader)

    def teleport(source: Source) -> None:
        bodies, (x, y, z) = targets.bodies(source), point(source)
        if max(abs(x), abs(z)) >= WORLD_BORDER or abs(y) >= _HIGHEST:
            raise CommandError("Invalid position for teleport")
        rotation = turn(source) if turn else looking_at((x, y, z), focus(source)) if focus else None
        for body in bodies:
            _move(source, body, source.dimension, (x, y, z), rotation or rotation_of(body))
        source.announce(f"Teleported {_who(bodies)} to {x:f}, {y:f}, {z:f}")

    return teleport


def parse_tag(reader: Reader, game: Game) -> Action:
    selector, verb = read_selector(reader.next()), reader.next().literal("add", "remove", "list")
    name = "" if verb == "list" else reader.next().string()

    def list_tags(source: Source) -> None:
        bodies = selector.bodies(source)
        tags = sorted({tag for body in bodies for tag in body.data.get("Tags", ())})
        if len(bodies) == 1:
            heading, none = f"{bodies[0].name} has {len(tags)}", f"{bodies[0].name} has no tags"
        else:
            heading = f"The {len(bodies)} entities have {len(tags)} total"
            none = f"There are no tags on the {len(bodies)} entities"
        source.tell(f"{heading} tags: {', '.join(tags)}" if tags else none)

    def change(source: Source) -> None:
        bodies, adding = selector.bodies(source), verb == "add"
        changed = [body for body in bodies if (name in body.data.get("Tags", ())) != adding]
        if not changed:
            full = "Target either already has the tag or has too many tags"
            raise CommandError(full if adding else "Target does not have this tag")
        for body in () if source.pretending else changed:
            tags = sorted(set(body.data.get("Tags", ())) ^ {name})
            if isinstance(body, Entity):
                _replace(game, body, game.dimensions[body.dimension], {"Tags": tags})
            else:
                body.tags = tags
        done = f"Added tag '{name}' to" if adding else f"Removed tag '{name}' from"
        source.announce(f"{done} {_who(bodies)}")

    return list_tags if verb == "list" else change


def _is_at_point(reader: Reader) -> bool:
    """A name or a UUID can start with a digit too."""
    return bool(_COORDINATE.fullmatch(reader.word()))


def _to_entity(targets: Selector, destination: Selector) -> Action:
    def teleport(source: Source) -> None:
        bodies, goal = targets.bodies(source), destination.bodies(source)[0]
        for body in bodies:
            _move(source, body, dimension_of(goal, source.game), goal.position, rotation_of(goal))
        source.announce(f"Teleported {_who(bodies)} to {goal.name}")

    return teleport


def _move(source: Source, body: Body, dimension: Dimension, position: Point, rotation: Rotation) -> None:
    if source.pretending:
        return
    rotation = ((rotation[0] + 180) % 360 - 180, min(max(rotation[1], -90), 90))
    if isinstance(body, Entity):
        changes = {"Pos": [float(each) for each in position], "Rotation": [Float(each) for each in rotation]}
        _replace(source.game, body, dimension, changes)
    else:
        body.dimension, body.position, body.rotation = dimension, position, rotation


def _replace(game: Game, entity: Entity, dimension: Dimension, changes: Compound) -> None:
    game.dimensions[entity.dimension].remove(entity)
    data = load_entity_data(entity.data | changes, game.data_version)
    dimension.add(replace(entity, data=data, dimension=dimension.name))


def _who(bodies: list[Body]) -> str:
    return bodies[0].name if len(bodies) == 1 else f"{len(bodies)} entities"
