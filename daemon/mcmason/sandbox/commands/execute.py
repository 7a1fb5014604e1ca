"""`execute` chains."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mcmason.sandbox.commands.conditions import Condition, read_condition
from mcmason.sandbox.commands.selectors import Selector, read_selector
from mcmason.sandbox.commands.source import Action, Parser, Source
from mcmason.sandbox.game import Game
from mcmason.sandbox.reader import CommandError, Reader

_NETHER_SCALE = 8


def parse_execute(parse_command: Parser, reader: Reader, game: Game) -> Action:
    def rest() -> Action:
        return parse_execute(parse_command, reader, game)

    word = reader.next().literal("run", "in", "as", "if", "unless")
    if word == "run":
        return parse_command(reader.next(), game)
    if word == "in":
        return partial(_in, reader.next().identifier(), rest())
    if word == "as":
        return partial(_fork, partial(_as, read_selector(reader.next())), rest())
    condition, wanted = read_condition(reader.next(), game), word == "if"
    if reader.done:
        return partial(_report, condition, wanted)
    return partial(_fork, lambda source: [source] if condition(source)[0] == wanted else [], rest())


def _in(name: str, rest: Action, source: Source) -> None:
    dimension = source.game.dimensions.get(name)
    if dimension is None:
        raise CommandError(f"Unknown dimension '{name}'")
    old, new = (
        _NETHER_SCALE if each.name.endswith("nether") else 1 for each in (source.dimension, dimension)
    )
    x, y, z = source.position
    rest(replace(source, dimension=dimension, position=(x * old / new, y, z * old / new)))


def _as(selector: Selector, source: Source) -> list[Source]:
    return [replace(source, entity=body, name=body.name) for body in selector.select(source)]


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
