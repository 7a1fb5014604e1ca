"""Entity selectors, player names and UUIDs."""

import math
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from mcmason.sandbox.commands.source import Source
from mcmason.sandbox.entities.entity import Entity
from mcmason.sandbox.entities.hanging import overlaps
from mcmason.sandbox.entities.kinds import PLAYER, entity_kinds
from mcmason.sandbox.game import Game
from mcmason.sandbox.nbt.snbt import read_compound
from mcmason.sandbox.nbt.tags import Array, matches
from mcmason.sandbox.player import GAME_MODES, Player, Rotation
from mcmason.sandbox.reader import CommandError, Reader, namespaced, not_modelled
from mcmason.sandbox.versions import NEAREST_SELECTOR
from mcmason.sandbox.world.dimension import Dimension

_CORNER, _EXTENT = ("x", "y", "z"), ("dx", "dy", "dz")
_REPEATABLE = ("gamemode", "name", "nbt", "tag", "type")
_ORDERS = {"p": "nearest", "n": "nearest", "r": "random"}
_UUID = re.compile(r"-".join(f"([0-9a-fA-F]{{1,{digits}}})" for digits in (8, 4, 4, 4, 12)))
_BOUND = re.compile(r"-?(?:[0-9]|\.(?!\.))*")

Body = Player | Entity
_Test = Callable[[Body], bool]


@dataclass
class Selector:
    kind: str
    """The letter after the `@`. A name counts as `a`, and a UUID as `e`."""
    numbers: dict[str, float] = field(default_factory=dict)
    tests: list[_Test] = field(default_factory=list)
    limit: int | None = None
    distance: tuple[float, float] | None = None
    order: str = "arbitrary"
    only_players: bool = False

    def select(self, source: Source) -> list[Body]:
        """Only in loaded chunks, and in every dimension unless an option names a place."""
        x, y, z = (self.numbers.get(key, base) for key, base in zip(_CORNER, source.position, strict=True))
        found = [body for body in self._candidates(source) if all(test(body) for test in self.tests)]
        if self.numbers.keys() & _EXTENT:
            # The box reaches one block past its far corner, and touching any part of the body counts.
            spans = [(at, self.numbers.get(key, 0)) for at, key in zip((x, y, z), _EXTENT, strict=True)]
            box = (*(at + min(size, 0) for at, size in spans), *(at + max(size, 0) + 1 for at, size in spans))
            found = [body for body in found if overlaps(body.bounds, box)]
        if self.distance:
            least, most = self.distance
            found = [body for body in found if least <= math.dist(body.position, (x, y, z)) <= most]
        if self.order == "random":
            random.shuffle(found)
        elif self.order != "arbitrary":
            found.sort(key=lambda body: math.dist(body.position, (x, y, z)), reverse=self.order == "furthest")
        return found[: self.limit]

    def bodies(self, source: Source) -> list[Body]:
        if not (found := self.select(source)):
            raise CommandError("No entity was found")
        return found

    def players(self, source: Source, needed: bool = True) -> list[Player]:
        found = [each for each in self.select(source) if isinstance(each, Player)]
        if needed and not found:
            raise CommandError("No player was found")
        return found

    def _candidates(self, source: Source) -> list[Body]:
        if self.kind == "s":
            return [source.entity] if source.entity else []
        game = source.game
        dimensions = [source.dimension] if self.numbers or self.distance else list(game.dimensions.values())
        bodies: list[Body] = [each for each in game.players.values() if each.dimension in dimensions]
        for dimension in dimensions if self.kind in "en" else ():
            bodies += game.loaded_entities(dimension)
        return bodies


def dimension_of(body: Body, game: Game) -> Dimension:
    return game.dimensions[body.dimension] if isinstance(body, Entity) else body.dimension


def rotation_of(body: Body) -> Rotation:
    yaw, pitch = body.data["Rotation"]
    return (float(yaw), float(pitch))


def read_one(reader: Reader) -> Selector:
    start, selector = reader.at, read_selector(reader)
    if selector.limit != 1:
        raise CommandError(
            "Only one entity is allowed, but the provided selector allows more than one", start
        )
    return selector


def read_players(reader: Reader) -> Selector:
    start, selector = reader.at, read_selector(reader)
    if selector.kind in "en" and not selector.only_players:
        raise CommandError(
            "Only players may be affected by this command, but the provided selector includes entities", start
        )
    return selector


def read_selector(reader: Reader) -> Selector:
    if not reader.skip("@"):
        return _read_name(reader)
    kind = reader.peek()
    if kind not in ("a", "e", "p", "r", "s", *"n" * (reader.data_version >= NEAREST_SELECTOR)):
        raise CommandError(f"Unknown selector type '@{kind}'", reader.at)
    reader.at += 1
    selector = Selector(kind, limit=None if kind in "ae" else 1, order=_ORDERS.get(kind, "arbitrary"))
    settled = {"type"} if kind in "apr" else set()
    if reader.skip("["):
        while reader.peek() not in ("", "]"):
            _read_option(reader, selector, settled)
            if not reader.skip(","):
                break
        if not reader.skip("]"):
            raise CommandError("Expected end of options", reader.at)
    return selector


def _read_name(reader: Reader) -> Selector:
    start, name = reader.at, reader.string()
    if found := _UUID.fullmatch(name):
        groups = zip(found.groups(), (8, 4, 4, 4, 12), strict=True)
        identity = Array(int, bytes.fromhex("".join(group.zfill(digits) for group, digits in groups)))
        return Selector("e", tests=[lambda body: body.data["UUID"] == identity], limit=1)
    if not 0 < len(name) <= 16:
        raise CommandError("Invalid name or UUID", start)
    return Selector("a", tests=[lambda body: body.name.lower() == name.lower()], limit=1)


def _read_option(reader: Reader, selector: Selector, settled: set[str]) -> None:
    """`settled` gathers the options that may not come again."""
    reader.skip_spaces()
    start, key = reader.at, reader.string()
    if key not in (*_CORNER, *_EXTENT, *_REPEATABLE, "limit", "distance", "sort"):
        raise not_modelled(f"the selector option '{key}'", start)
    if key in settled:
        raise CommandError(f"Option '{key}' isn't applicable here", start)
    reader.skip_spaces()
    if not reader.skip("="):
        raise CommandError(f"Expected value for option '{key}'", start)
    reader.skip_spaces()
    start, negated = reader.at, key in _REPEATABLE and reader.skip("!")
    if not negated and key not in ("tag", "nbt"):
        settled.add(key)
    if key in _REPEATABLE:
        reader.skip_spaces()
        start, test = reader.at, _read_test(reader, key)
        is_player = key == "type" and namespaced(reader.text[start : reader.at]) == PLAYER
        selector.only_players |= is_player and not negated
        selector.tests.append(lambda body: test(body) != negated)
    elif key == "limit":
        selector.limit = reader.integer()
        if selector.limit < 1:
            raise CommandError("Limit must be at least 1", start)
    elif key == "sort":
        selector.order = reader.string()
        if selector.order not in ("nearest", "furthest", "random", "arbitrary"):
            raise CommandError(f"Invalid or unknown sort type '{selector.order}'", start)
    elif key == "distance":
        selector.distance = _read_distance(reader)
    else:
        selector.numbers[key] = reader.decimal()
    reader.skip_spaces()


def _read_test(reader: Reader, key: str) -> _Test:
    start = reader.at
    if key == "nbt":
        pattern = read_compound(reader)
        return lambda body: "id" not in pattern and matches(pattern, body.data)
    if key == "type":
        if reader.peek() == "#":
            raise not_modelled("entity type tags", start)
        kind = reader.identifier()
        if kind not in entity_kinds(reader.data_version):
            raise CommandError(f"Invalid or unknown entity type '{kind}'", start)
        return lambda body: body.kind == kind
    value = reader.string()
    if key == "tag":
        return lambda body: value in body.data.get("Tags", ()) if value else "Tags" not in body.data
    if key == "name":
        return lambda body: body.name == value
    if value not in GAME_MODES:
        raise CommandError(f"Invalid or unknown game mode '{value}'", start)
    return lambda body: isinstance(body, Player) and body.gamemode == value


def _read_distance(reader: Reader) -> tuple[float, float]:
    start, low = reader.at, reader.take(_BOUND)
    high = reader.take(_BOUND) if reader.skip(".") and reader.skip(".") else low
    if not low and not high:
        raise CommandError("Expected value or range of values", start)
    try:
        least, most = float(low or 0), float(high or math.inf)
    except ValueError:
        raise CommandError(f"Invalid double '{reader.text[start : reader.at]}'", start) from None
    if min(least, most) < 0:
        raise CommandError("Distance cannot be negative", start)
    if least > most:
        raise CommandError("Min cannot be bigger than max", start)
    return least, most
