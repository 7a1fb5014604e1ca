"""Coordinates in commands."""

import math
import re
from collections.abc import Callable

from mcmason.sandbox.commands.source import Source
from mcmason.sandbox.entities.entity import Point
from mcmason.sandbox.reader import CommandError, Reader, not_modelled
from mcmason.sandbox.world.dimension import chunk_of
from mcmason.volume import Position

NOT_LOADED = "That position is not loaded"
OUT_OF_WORLD = "That position is out of this world!"

Place = Callable[[Source], Position]
_ABSOLUTE = re.compile(r"(-?[0-9]{1,9}) (-?[0-9]{1,9}) (-?[0-9]{1,9})(?= |\Z)")


def read_place(reader: Reader) -> Place:
    if found := _ABSOLUTE.match(reader.text, reader.at):
        reader.at = found.end()
        position = (int(found[1]), int(found[2]), int(found[3]))
        return lambda _: position
    return _read_axes(reader, (0, 1, 2))


def read_column_place(reader: Reader) -> Place:
    """An x and a z. The y of the result is 0."""
    return _read_axes(reader, (0, 2))


def read_point(reader: Reader) -> Callable[[Source], Point]:
    """A whole x or z means the middle of that block."""
    start = reader.at
    given: list[tuple[bool, float]] = []
    for axis in range(3):
        if axis and not reader.skip(" "):
            raise CommandError("Incomplete (expected 3 coordinates)", start)
        if reader.peek() == "^":
            raise not_modelled("local coordinates", reader.at)
        if reader.skip("~"):
            given.append((True, 0 if reader.peek() in ("", " ") else reader.decimal()))
        else:
            centred = axis != 1 and "." not in reader.word()
            given.append((False, reader.decimal() + 0.5 * centred))

    def resolve(source: Source) -> Point:
        x, y, z = (
            value + base * relative for (relative, value), base in zip(given, source.position, strict=True)
        )
        return (x, y, z)

    return resolve


def loaded(place: Place, source: Source) -> Position:
    position = place(source)
    if not source.game.is_loaded(source.dimension, chunk_of(position)):
        raise CommandError(NOT_LOADED)
    if not source.dimension.bounds.holds(position):
        raise CommandError(OUT_OF_WORLD)
    return position


def _read_axes(reader: Reader, axes: tuple[int, ...]) -> Place:
    start = reader.at
    given: list[tuple[bool, float]] = [(False, 0)] * 3
    for axis in axes:
        if axis and not reader.skip(" "):
            raise CommandError(f"Incomplete (expected {len(axes)} coordinates)", start)
        if reader.peek() == "^":
            raise not_modelled("local coordinates", reader.at)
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
