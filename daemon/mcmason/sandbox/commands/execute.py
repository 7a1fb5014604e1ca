"""`execute` chains, and `return run`."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mcmason.sandbox.commands.conditions import Condition, read_condition
from mcmason.sandbox.commands.positions import looking_at, read_point, read_rotation
from mcmason.sandbox.commands.selectors import Body, Selector, dimension_of, read_selector, rotation_of
from mcmason.sandbox.commands.source import Action, Parser, Source
from mcmason.sandbox.game import Game
from mcmason.sandbox.reader import CommandError, Reader

_NETHER_SCALE = 8

_Change = Callable[[Source], Source]


def parse_execute(parse_command: Parser, reader: Reader, game: Game) -> Action:
    def rest() -> Action:
        return parse_execute(parse_command, reader, game)

    word = reader.next().literal("run", "in", "as", "at", "if", "unless", *_CHANGES)
    if word == "run":
        return parse_command(reader.next(), game)
    if word == "in":
        return partial(_in, reader.next().identifier(), rest())
    if word in ("positioned", "rotated") and reader.text.startswith(" as ", reader.at):
        reader.next().literal("as")
        word += " as"
    if word in _FORKS:
        return partial(_fork, partial(_each, _FORKS[word], read_selector(reader.next())), rest())
    if word in _CHANGES:
        change, then = _CHANGES[word](reader.next()), rest()
        return lambda source: then(change(source))
    condition, wanted = read_condition(reader.next(), game), word == "if"
    if reader.done:
        return partial(_report, condition, wanted)
    return partial(_fork, lambda source: [source] if condition(source)[0] == wanted else [], rest())


def parse_return(parse_command: Parser, reader: Reader, game: Game) -> Action:
    if reader.next().word() == "run":
        reader.literal("run")
        return parse_command(reader.next(), game)
    if reader.word() == "fail":
        reader.literal("fail")
    else:
        reader.integer()
    return lambda source: None


def _in(name: str, rest: Action, source: Source) -> None:
    dimension = source.game.dimensions.get(name)
    if dimension is None:
        raise CommandError(f"Unknown dimension '{name}'")
    old, new = (
        _NETHER_SCALE if each.name.endswith("nether") else 1 for each in (source.dimension, dimension)
    )
    x, y, z = source.position
    rest(replace(source, dimension=dimension, position=(x * old / new, y, z * old / new)))


def _each(change: Callable[[Source, Body], Source], selector: Selector, source: Source) -> list[Source]:
    return [change(source, body) for body in selector.select(source)]


def _positioned(reader: Reader) -> _Change:
    point = read_point(reader)
    return lambda source: replace(source, position=point(source), eyes=False)


def _rotated(reader: Reader) -> _Change:
    rotation = read_rotation(reader)
    return lambda source: replace(source, rotation=rotation(source))


def _facing(reader: Reader) -> _Change:
    point = read_point(reader)
    return lambda source: replace(source, rotation=looking_at(source.anchor, point(source)))


def _anchored(reader: Reader) -> _Change:
    eyes = reader.literal("eyes", "feet") == "eyes"
    return lambda source: replace(source, eyes=eyes)


def _aligned(reader: Reader) -> _Change:
    start, axes = reader.at, reader.string()
    if not axes or len(set(axes) & set("xyz")) != len(axes):
        raise CommandError("Invalid swizzle, expected combination of 'x', 'y' and 'z'", start)

    def align(source: Source) -> Source:
        x, y, z = (
            math.floor(at) if axis in axes else at for axis, at in zip("xyz", source.position, strict=True)
        )
        return replace(source, position=(x, y, z))

    return align


def _fork(branches: Callable[[Source], list[Source]], rest: Action, source: Source) -> None:
    """From a fork on, the game reports no failure at all: not the test's, and not the command's."""
    with contextlib.suppress(CommandError):
        for branch in branches(source):
            with contextlib.suppress(CommandError):
                rest(branch)


def _report(condition: Condition, wanted: bool, source: Source) -> None:
    holds, count = condition(source)
    suffix = f"{source.worded(', count', '. Count')}: {count}" if holds and count is not None else ""
    if holds != wanted:
        raise CommandError(f"Test failed{suffix}")
    source.tell(f"Test passed{suffix}")


_FORKS: dict[str, Callable[[Source, Body], Source]] = {
    "as": lambda source, body: replace(source, entity=body, name=body.name),
    "at": lambda source, body: replace(
        source, dimension=dimension_of(body, source.game), position=body.position, rotation=rotation_of(body)
    ),
    "positioned as": lambda source, body: replace(source, position=body.position),
    "rotated as": lambda source, body: replace(source, rotation=rotation_of(body)),
}
_CHANGES = {
    "positioned": _positioned,
    "rotated": _rotated,
    "facing": _facing,
    "anchored": _anchored,
    "align": _aligned,
}
