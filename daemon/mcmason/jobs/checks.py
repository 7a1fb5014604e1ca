"""Everything that can be checked before a job touches the world."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from mcmason.blocks import registry, release_name, short_name
from mcmason.errors import InputError, RefusedError, SetupError
from mcmason.jobs import policy
from mcmason.jobs.config import Area, Policy
from mcmason.jobs.goals import goal_of
from mcmason.jobs.journal import Journal
from mcmason.jobs.queue import Job
from mcmason.jobs.stage import Stage
from mcmason.server import Dialect, Placer, Session, queries
from mcmason.volume import Box, Volume

_WORLD_EDGE = 29_999_984


def check_job(job: Job, journal: Journal, stage: Stage, placer: Placer, own_policy: Policy) -> list[str]:
    """Raises if the job must be refused. Returns warnings."""
    order, dialect = job.order, stage.session.dialect
    if order.placer == "template" and placer.templates is None:
        cause = (
            "the world's `generated` folder is not writable"
            if dialect.has_templates
            else "it is older than 1.19"
        )
        raise SetupError(f"The template placer cannot work on this server: {cause}.", "Use --placer auto.")
    policies = (own_policy, order.policy)
    if job.root is None or not order.by_operator:
        for each in policies:
            _check_protection(job, journal, stage.data_version, each)
    warnings = (
        []
        if dialect.has_strict
        else ["Before 1.21.5 placing sets off physics, so some blocks may pop or reshape."]
    )
    if job.root is not None or job.revision_after is None:
        return warnings  # what was there before can always be put back
    revision = journal.builds.revision(job.revision_after)
    if not stage.world.has_data_packs():  # with them, the server's own answer decides, still before any write
        check_height(dialect, revision.details.dimension, _around(tile.box for tile in revision.tiles))
    cells, states, lost = 0, set[str](), Counter[str]()
    for digest in revision.tiles.values():
        (part,) = journal.blobs.get(digest, stage.data_version)
        cells += int(np.count_nonzero(part.cells))
        states.update(part.palette[1:])
        lost.update(short_name(e.id) for e in part.block_entities.values() if not placer.can_carry(e))
        if order.kind == "build":
            check_content(part, revision.details.dimension, policies, order.allow_commands)
    check_size(cells, policies)
    check_states(stage.session, states)
    return warnings + check_data(
        lost, order.drop_data, order.placer == "fill" and placer.templates is not None, dialect
    )


def check_height(dialect: Dialect, dimension: str, box: Box) -> None:
    lowest, highest = dialect.usual_heights(dimension)
    height = box.size[1]
    if box.low[1] < lowest or box.high[1] > highest:
        side = "below the bottom" if box.low[1] < lowest else "above the build limit"
        fits = f"Give a y from {lowest} to {highest - height + 1}." if height <= highest - lowest + 1 else ""
        raise InputError(
            f"The box from y={box.low[1]} to y={box.high[1]} reaches {side} of {dimension} ({lowest} to {highest}).",
            fits or f"At {height} blocks it is taller than that dimension.",
        )
    if max(abs(each) for corner in box for each in corner) >= _WORLD_EDGE:
        raise InputError(f"The box {box} reaches past the edge of the world.", "Give a position further in.")


def check_content(volume: Volume, dimension: str, policies: Sequence[Policy], allow_commands: bool) -> None:
    for each in policies:
        policy.check_allowed(each, dimension, volume)
        policy.check_blocks(each, volume)
    if not allow_commands and not any(each.allow_commands for each in policies):
        policy.check_runs_no_commands(volume)


def check_size(cells: int, policies: Sequence[Policy]) -> None:
    for each in policies:
        if each.max_cells is not None and cells > each.max_cells:
            raise RefusedError(
                f"The build has {cells:,} cells, and a job may have {each.max_cells:,}.",
                "Split it, use --air skip, or raise policy.max_cells.",
            )


def check_states(session: Session, states: Iterable[str]) -> None:
    """A newer or modded server knows more than our table, so it has the last word."""
    blocks = registry(session.dialect.data_version)
    for state in sorted(states):
        if not blocks.knows(state) and not queries.knows_state(session, state):
            blocks.complete(state)


def check_data(lost: Counter[str], drop_data: bool, auto_would_help: bool, dialect: Dialect) -> list[str]:
    if not lost:
        return []
    kinds = ", ".join(f"{count} {kind}" for kind, count in lost.most_common())
    what = f"the data of {kinds} to Minecraft {release_name(dialect.data_version)}"
    if drop_data:
        return [f"This placer cannot carry {what}; those blocks are placed empty."]
    instead = "Use --placer auto, which has the server upgrade it, or pass" if auto_would_help else "Pass"
    raise RefusedError(
        f"This placer cannot carry {what}: it is in another version's format, or too long for a command.",
        f"{instead} --drop-data to place those blocks empty.",
    )


def _check_protection(job: Job, journal: Journal, data_version: int, rules: Policy) -> None:
    if job.build in rules.protected_builds and job.order.kind != "reset" and job.revision_before is not None:
        raise RefusedError(
            f"The build {job.build!r} is protected.", "Take it out of policy.protected_builds first."
        )
    zones = list(_protected_zones(job, journal, rules))
    if not zones:
        return
    goal = goal_of(job, journal, data_version)
    for tile in goal.tiles():
        target = goal.aim(tile, journal.builds.holding(job.build or "", tile.key)).target
        for what, areas in zones:
            policy.check_unprotected(areas, what, tile.key.dimension, target)


def _protected_zones(job: Job, journal: Journal, rules: Policy) -> Iterator[tuple[str, tuple[Area, ...]]]:
    if rules.protected_areas:
        yield "a protected area", rules.protected_areas
    for name in rules.protected_builds:
        if name != job.build and (head := journal.builds.head(name)):
            (low, high), dimension = head.details.box, head.details.dimension
            yield f"the protected build {name!r}", (Area(start=low, end=high, dimension=dimension),)


def _around(boxes: Iterable[Box]) -> Box:
    first, *others = boxes
    for box in others:
        first = first.joined(box)
    return first
