"""Reading the world's files beside the journal: differences, status and blame."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce

from mcmason.blocks import release_name
from mcmason.errors import SetupError
from mcmason.jobs.builds import Revision
from mcmason.jobs.tiles import Tile, tiles_of
from mcmason.plan import at_version, compare
from mcmason.service.authorship import Authorship
from mcmason.service.built_designs import design_of
from mcmason.service.difference import Difference, difference
from mcmason.service.reports import Blame, BuildStatus, CellChange, Status
from mcmason.service.runtime import Runtime
from mcmason.volume import Box, Position, Volume
from mcmason.world import BuiltinReader


def against_world(
    runtime: Runtime,
    tiles: Iterable[Tile],
    wanted: Callable[[Tile], Volume],
    flush: bool,
    authorship: Authorship | None = None,
) -> Difference:
    tiles = list(tiles)
    if flush:
        runtime.freshen(tiles)
    world, version = runtime.server.world(), known_version(runtime)
    reader, dimension = BuiltinReader(world), tiles[0].key.dimension
    result = difference(
        ((at_version(wanted(tile), version), reader.read(dimension, tile.box, version)) for tile in tiles),
        authorship,
    )
    saved_at = world.saved_at(dimension, reduce(Box.joined, (tile.box for tile in tiles)))
    result.files_age_seconds = saved_at and round(max(0, time.time() - saved_at), 1)
    return result


def revision_against_world(runtime: Runtime, revision: Revision, flush: bool) -> Difference:
    design = design_of(runtime.journal, revision)
    return against_world(
        runtime,
        revision.tiles,
        lambda tile: runtime.journal.blobs.get(revision.tiles[tile])[0],
        flush,
        design.authorship if design else None,
    )


def world_box(runtime: Runtime, dimension: str, box: Box, flush: bool, entities: bool = False) -> Volume:
    if flush:
        runtime.freshen(tiles_of(dimension, box))
    reader = BuiltinReader(runtime.server.world())
    volume = reader.read(dimension, box, known_version(runtime))
    return replace(volume, entities=reader.read_entities(dimension, box)) if entities else volume


def known_version(runtime: Runtime) -> int:
    if version := runtime.data_version:
        return version
    raise SetupError("The world has no level.dat that tells its version.", "Start the server once.")


def status(runtime: Runtime, name: str | None, limit: int) -> Status:
    journal = runtime.journal
    names, version = [name] if name else journal.builds.names(), runtime.data_version
    return Status(
        server=str(runtime.server.path),
        flavor=(journal.note("server") or {}).get("flavor"),
        game=release_name(version) if version else None,
        daemon_running=runtime.daemon_running,
        paused=journal.paused,
        queue=[journal.jobs.result(job.id) for job in journal.jobs.pending()],
        builds=[_build_status(runtime, journal.builds.standing(each)) for each in names[:limit]],
        more_builds=max(0, len(names) - limit),
    )


def blame(runtime: Runtime, at: Position, dimension: str, limit: int) -> Blame:
    journal, version, cell = runtime.journal, known_version(runtime), Box(at, at)
    now = BuiltinReader(runtime.server.world()).read(dimension, cell, version)
    changes: list[CellChange] = []
    changed_since = False
    for change in journal.changes.writes_around(dimension, at):
        if len(changes) >= limit:
            break
        if not (change.before and change.after):
            continue
        after = journal.blobs.get(change.after, version)[0].within(cell)
        if after.state_at(at):
            changed_since |= not changes and bool(compare(after, now).changed.any())
            job = journal.jobs.result(change.job)
            changes.append(
                CellChange(
                    **job.model_dump(include={"job", "kind", "build", "requested_by"}),
                    when=job.finished_at or job.created_at,
                    before=journal.blobs.get(change.before, version)[0].state_at(at),
                    after=after.state_at(at),
                )
            )
    return Blame(
        at=at, dimension=dimension, now=now.state_at(at) or None, changed_since=changed_since, changes=changes
    )


def _build_status(runtime: Runtime, revision: Revision) -> BuildStatus:
    details = revision.details
    return BuildStatus(
        name=revision.build,
        revision=revision.number or 0,
        **details.model_dump(include={"source", "dimension", "at"}),
        low=details.box.low,
        high=details.box.high,
        difference=revision_against_world(runtime, revision, flush=False),
    )
