"""Commands that change nothing in the world."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from mcmason.cli import wording
from mcmason.cli.context import Given, How, OptionalXyz, Replacements, Saving, Xyz, replacements
from mcmason.cli.output import DONE, NOT_AS_WANTED, show
from mcmason.errors import InputError

_USUAL, _AS_IT_IS = How(), Saving()


def diff(
    source: str,
    other: Path | None = None,
    /,
    *,
    at: OptionalXyz = None,
    how: How = _USUAL,
    no_flush: bool = False,
    context: Given,
) -> int:
    """Compare a build with the world, a file with the world, or two files.

    Args:
        source: A build's name, or a file.
        other: A second file.
        at: X,Y,Z at which to compare the file with the world.
        no_flush: Use the world's files as they are, without making the server save.
    """
    from mcmason.service import diff_files

    if (at is None and how != _USUAL) or (at is not None and other):
        raise InputError(
            "Those options do not go together.", "Use diff NAME, diff FILE --at X,Y,Z or diff FILE FILE."
        )
    if other:
        result = diff_files(source, other)
    elif at is not None:
        result = context.mason().diff_file(source, how.at(at), flush=not no_flush)
    elif source.lower().endswith((".schem", ".schematic", ".litematic", ".nbt")) and Path(source).exists():
        raise InputError(
            f"{source} is a file, so it needs a position.", "Add --at X,Y,Z, or give the build's name."
        )
    else:
        result = context.mason().diff(source, flush=not no_flush)
    show(result, wording.difference(result), context.json)
    return DONE if result.identical else NOT_AS_WANTED


def status(name: str | None = None, /, *, limit: int = 20, context: Given) -> None:
    """Show the queue, and which builds have been changed in the game as of the last save."""
    result = context.mason().status(name, limit)
    show(result, wording.status(result), context.json)


def history(*, limit: int = 20, build: str | None = None, before: int | None = None, context: Given) -> None:
    """List jobs, newest first.

    Args:
        build: Only this build's.
        before: Only jobs older than this one.
    """
    results = context.mason().history(limit, build=build, before=before)
    show(results, wording.history(results), context.json)


def blame(at: Xyz, /, *, dimension: str = "overworld", context: Given) -> None:
    """Say which jobs changed the cell at X,Y,Z, and who asked."""
    result = context.mason().blame(at, dimension)
    show(result, wording.blame(result), context.json)


def capture(
    out: Path,
    /,
    *,
    start: Annotated[Xyz, Parameter(name="--from")],
    end: Annotated[Xyz, Parameter(name="--to")],
    dimension: str = "overworld",
    world: Path | None = None,
    entities: bool = False,
    saving: Saving = _AS_IT_IS,
    no_flush: bool = False,
    context: Given,
) -> None:
    """Save a box of the world as .schem, .litematic, .nbt or .mcfunction.

    Args:
        start: X,Y,Z of one corner.
        end: X,Y,Z of the opposite corner.
        world: Read this world folder at rest, with no server.
        entities: Save the entities in the box too.
        no_flush: Use the world's files as they are, without making the server save.
    """
    from mcmason.service import capture_world

    if world:
        result = capture_world(world, out, start, end, dimension, entities=entities, **vars(saving))
    else:
        result = context.mason().capture(
            out, start, end, dimension, flush=not no_flush, entities=entities, **vars(saving)
        )
    show(result, wording.capture(result), context.json)


def convert(
    source: Path,
    out: Path,
    /,
    *,
    rotate: Literal[0, 90, 180, 270] = 0,
    mirror: Literal["x", "z"] | None = None,
    replace: Replacements = (),
    saving: Saving = _AS_IT_IS,
    context: Given,
) -> None:
    """Write a schematic as .schem, .litematic, .nbt or .mcfunction, for any release from 1.13 on.

    Args:
        rotate: Degrees clockwise, seen from above.
        mirror: The axis to flip, before rotating.
        replace: OLD=NEW, to write one block for another. Can be repeated.
    """
    from mcmason import service

    result = service.convert(
        source, out, rotate=rotate, mirror=mirror, replace=replacements(replace), **vars(saving)
    )
    show(result, wording.capture(result), context.json)


def info(file: Path, /, *, context: Given) -> None:
    """Describe a schematic: format, version, size and materials."""
    from mcmason import service

    result = service.info(file)
    show(result, wording.info(result), context.json)


COMMANDS = (diff, status, history, blame, capture, convert, info)
