"""Coordinates in commands."""

import math
import re
from collections.abc import Callable

from mcmason.sandbox.commands.source import Source
from mcmason.sandbox.entities.entity import Point, cell_of
from mcmason.sandbox.player import Rotation
from mcmason.sandbox.reader import CommandError, Reader
from mcmason.sandbox.world.dimension import chunk_of
from mcmason.volume import Position

NOT_LOADED = "That position is not loaded"
OUT_OF_WORLD = "That position is out of this world!"
_MIXED = "Cannot mix world & local coordinates (everything must either use ^ or not)"

Place = Callable[[Source], Position]
_ABSOLUTE = re.compile(r"(-?[0-9]{1,9}) (-?[0-9]{1,9}) (-?[0-9]{1,9})(?= |\Z)")


def read_place(reader: Reader) -> Place:
    if found := _ABSOLUTE.match(reader.text, reader.at):
        reader.at = found.end()
        position = (int(found[1]), int(found[2]), int(found[3]))
        return lambda _: position
    if reader.peek() == "^":
        point = _read_local(reader)
        return lambda source: cell_of(point(source))
    return _read_axes(reader, (0, 1, 2))


def read_column_place(reader: Reader) -> Place:
    """An x and a z. The y of the result is 0."""
    return _read_axes(reader, (0, 2))


def read_point(reader: Reader, centred: bool = True) -> Callable[[Source], Point]:
    """A whole x or z means the middle of that block."""
    if reader.peek() == "^":
        return _read_local(reader)
    start = reader.at
    given: list[tuple[bool, float]] = []
    for axis in range(3):
        if axis and not reader.skip(" "):
            raise CommandError("Incomplete (expected 3 coordinates)", start)
        if reader.peek() == "^":
            raise CommandError(_MIXED, reader.at)
        if reader.skip("~"):
            given.append((True, 0 if reader.peek() in ("", " ") else reader.decimal()))
        else:
            is_whole = centred and axis != 1 and "." not in reader.word()
            given.append((False, reader.decimal() + 0.5 * is_whole))

    def resolve(source: Source) -> Point:
        x, y, z = (
            value + base * relative for (relative, value), base in zip(given, source.position, strict=True)
        )
        return (x, y, z)

    return resolve


def read_rotation(reader: Reader) -> Callable[[Source], Rotation]:
    start, given = reader.at, []
    for axis in range(2):
        if axis and not reader.skip(" "):
            raise CommandError("Incomplete (expected 2 coordinates)", start)
        relative = reader.skip("~")
        given.append((relative, 0 if relative and reader.peek() in ("", " ") else reader.decimal()))
    (by_yaw, yaw), (by_pitch, pitch) = given
    return lambda source: (yaw + by_yaw * source.rotation[0], pitch + by_pitch * source.rotation[1])


def looking_at(eye: Point, focus: Point) -> Rotation:
    x, y, z = (far - near for near, far in zip(eye, focus, strict=True))
    return (math.degrees(math.atan2(-x, z)), math.degrees(math.atan2(-y, math.hypot(x, z))))


def loaded(place: Place, source: Source) -> Position:
    position = place(source)
    if not source.game.is_loaded(source.dimension, chunk_of(position)):
        raise CommandError(NOT_LOADED)
    if not source.dimension.bounds.holds(position):
        raise CommandError(OUT_OF_WORLD)
    return position


def _read_local(reader: Reader) -> Callable[[Source], Point]:
    start, given = reader.at, []
    for axis in range(3):
        if axis and not reader.skip(" "):
            raise CommandError("Incomplete (expected 3 coordinates)", start)
        if not reader.skip("^"):
            raise CommandError(_MIXED, start)
        given.append(0 if reader.peek() in ("", " ") else reader.decimal())
    left, up, forward = given

    def resolve(source: Source) -> Point:
        (x, y, z), (yaw, pitch) = source.anchor, map(math.radians, source.rotation)
        ahead = forward * math.cos(pitch) + up * math.sin(pitch)
        return (
            x - ahead * math.sin(yaw) + left * math.cos(yaw),
            y - forward * math.sin(pitch) + up * math.cos(pitch),
            z + ahead * math.cos(yaw) + left * math.sin(yaw),
        )

    return resolve


def _read_axes(reader: Reader, axes: tuple[int, ...]) -> Place:
    start = reader.at
    given: list[tuple[bool, float]] = [(False, 0)] * 3
    for axis in axes:
        if axis and not reader.skip(" "):
            raise CommandError(f"Incomplete (expected {len(axes)} coordinates)", start)
        if reader.peek() == "^":
            raise CommandError(_MIXED, reader.at)
        if reader.skip("~"):
            given[axis] = (True, 0 if reader.peek() in ("", " ") else reader.decimal())
        elif reader.done:
            raise CommandError("Expected a block position", reader.at)
        else:
            given[axis] = (False, reader.integer())

    def resolve(source: Source) -> Position:
        x, y, z = (
            math.floor(value + (base if relative else 0))
            for (relative, value), base in zip(given, source.position, strict=True)
        )
        return (x, y, z)

    return resolve
