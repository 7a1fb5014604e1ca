"""What each kind of job wants the world to be, tile by tile, and what that does to its build."""

from dataclasses import dataclass
from typing import Protocol

from mcmason.jobs.changes import Change
from mcmason.jobs.entity_work import EntityAim, HeldEntities
from mcmason.jobs.holdings import Holding
from mcmason.jobs.journal import Journal
from mcmason.jobs.queue import Job
from mcmason.jobs.tiles import Tile, merged
from mcmason.plan import Overwrite, Verdict, compare, item_cells
from mcmason.plan.entities import label
from mcmason.volume import Entity, Mask, Volume


@dataclass(frozen=True)
class Aim:
    target: Volume
    expected: Volume
    """What we last left there, unset where nothing."""


@dataclass(frozen=True)
class Outcome:
    """How a tile ended. Everything covers the tile's box."""

    before: Volume
    kept: Mask
    written: Mask
    verdict: Verdict
    left: Volume


class Goal(Protocol):
    overwrite: Overwrite

    def tiles(self) -> list[Tile]: ...

    def aim(self, tile: Tile, held: str | None) -> Aim:
        """`held` is the build's holding as the job found it."""

    def entity_aim(self, tile: Tile, held: HeldEntities) -> EntityAim: ...

    def has_entities(self) -> bool: ...

    def holding_after(self, tile: Tile, held: str | None, outcome: Outcome) -> Holding: ...


def goal_of(job: Job, journal: Journal, data_version: int) -> Goal:
    if job.root is None:
        return _Standing(job, journal, data_version)
    return _Reverted(job, journal.jobs.get(job.root), journal, data_version)


class _Standing:
    """Build, reset and remove: one revision, or none, stands, and the ground is back everywhere else."""

    def __init__(self, job: Job, journal: Journal, data_version: int) -> None:
        self._job, self._journal, self._version = job, journal, data_version
        self._parts = journal.builds.revision(job.revision_after).tiles if job.revision_after else {}
        self._digests = {tile.key: digest for tile, digest in self._parts.items()}
        usual = Overwrite.DAMAGE if job.order.kind == "reset" else Overwrite.OURS
        self.overwrite = Overwrite.ANYTHING if job.order.force else usual

    def tiles(self) -> list[Tile]:
        return merged([*self._parts, *self._journal.builds.holdings(self._job.build or "")])

    def aim(self, tile: Tile, held: str | None) -> Aim:
        ground, left = Holding.load(self._journal.blobs, held, tile.box, self._version)
        return Aim(ground.under(self._claim(tile)), left)

    def entity_aim(self, tile: Tile, held: HeldEntities) -> EntityAim:
        claimed = self._claim(tile).entities if self.has_entities() else ()
        return EntityAim((*claimed, *held.displaced), held.placed)

    def has_entities(self) -> bool:
        return _has_entities(self._job, self._journal)

    def holding_after(self, tile: Tile, held: str | None, outcome: Outcome) -> Holding:
        ground, left = Holding.load(self._journal.blobs, held, tile.box, self._version)
        claimed = self._claim(tile).is_set
        taken, faults = claimed & ~outcome.kept, outcome.verdict.faults
        holding = Holding(
            outcome.before.only(taken).under(ground), left.under(outcome.left.only(taken | faults))
        )
        return holding.without(~(claimed | outcome.kept | faults | outcome.verdict.conflicts))

    def _claim(self, tile: Tile) -> Volume:
        if tile.key not in self._digests:
            return Volume.unset(tile.box, self._version)
        return self._journal.blobs.get(self._digests[tile.key], self._version)[0].within(tile.box)


class _Reverted:
    """Undo and redo: each cell goes back to what it was before the family last wrote it the other way.

    So a redo puts back what its undo took away, not what the file says, and no chest is refilled.
    """

    def __init__(self, job: Job, root: Job, journal: Journal, data_version: int) -> None:
        self._job, self._root, self._journal, self._version = job, root, journal, data_version
        self._changes = journal.changes.of_job(root.id)
        self.overwrite = Overwrite.ANYTHING if job.order.force else Overwrite.OURS
        self._scope = journal.blobs.get(job.order.scope)[0] if job.order.scope else None
        # Naming a job again looks at all its cells, which a restored backup may have brought back.
        # With --force after conflicts, only those conflicts are meant.
        last = journal.jobs.latest_run(job.id, root.id)
        self._again = job.order.job is not None and not (
            job.order.force and last and last.state != "verified"
        )

    def tiles(self) -> list[Tile]:
        return merged(map(self._reach, self._changes.values()))

    def aim(self, tile: Tile, held: str | None) -> Aim:
        target = expected = Volume.unset(tile.box, self._version)
        reverted, latest = target.is_set, self._root.id
        for change, backward in self._journal.changes.of_family(self._root.id, tile.key):
            if change.job == self._job.id or not change.before or not change.after:
                continue
            after, latest = self._load(change.after, tile), change.job
            if backward == self._job.backward:
                reverted |= after.is_set
            else:
                reverted &= ~after.is_set
                target = target.under(self._load(change.before, tile).only(after.is_set))
                expected = expected.under(after)
        if not self._again:
            target, expected = target.only(~reverted), expected.only(~reverted)
        if self._scope:
            inside = self._scope.within(tile.box).is_set
            target, expected = target.only(inside), expected.only(inside)
        containers = item_cells(target)
        given_back = (containers & reverted) | self._given_back(tile, containers, latest)
        return Aim(target, expected.under(target.only(given_back)))

    def entity_aim(self, tile: Tile, held: HeldEntities) -> EntityAim:
        target: dict[str, Entity] = {}
        expected: dict[str, Entity] = {}
        for change, backward in self._journal.changes.of_family(self._root.id, tile.key):
            if change.job == self._job.id:
                continue
            added, removed = self._journal.blobs.entities(change.after)
            for tag in map(label, (*added, *removed)):
                target.pop(tag, None)  # put back once only, or its items could be copied
                if backward != self._job.backward or not self._again:
                    expected.pop(tag, None)
            if backward != self._job.backward:
                target |= {label(each): each for each in removed}
                expected |= {label(each): each for each in added}
        scope = self._scope
        return EntityAim(
            *(
                tuple(e for e in each.values() if not scope or scope.state_at(e.cell))
                for each in (target, expected)
            )
        )

    def has_entities(self) -> bool:
        return _has_entities(self._root, self._journal)

    def holding_after(self, tile: Tile, held: str | None, outcome: Outcome) -> Holding:
        change, blobs = self._changes[tile.key], self._journal.blobs
        source, destination = change.held_before, change.held_after
        if self._job.backward:
            source, destination = destination, source
        present = Holding.load(blobs, held, tile.box, self._version)
        if self._scope or (held != source and self._job.revision_before == self._job.revision_after):
            # The build stands on, as later jobs have left it. It only lets go of ground that is back.
            box = present.ground.box
            written = outcome.left.only(outcome.written).within(box)
            back = written.is_set & ~compare(written, present.ground).inexact & present.ground.is_set
            left = present.left.under(written.only(present.left.is_set)) if self._scope else present.left
            return Holding(present.ground, left).without(back)
        ground, left = Holding.load(blobs, destination, tile.box, self._version)
        # A container that has been out in the world is held only as it was when taken back in.
        was_out = item_cells(ground) & ~present.ground.within(ground.box).is_set
        taken_in = outcome.before.only(outcome.written).within(ground.box)
        return Holding(ground.only(~was_out).under(taken_in.only(was_out)), left)

    def _given_back(self, tile: Tile, containers: Mask, since_job: int) -> Mask:
        """Containers that a later job has already put back. Doing it again would copy their items."""
        given, open_question = containers & False, containers
        for change in self._journal.changes.writes_in(tile.key, since_job):
            if not open_question.any():
                break
            if change.job != self._job.id and change.after:
                after = self._load(change.after, tile)
                given |= open_question & item_cells(after)
                open_question = open_question & ~after.is_set
        return given

    def _reach(self, change: Change) -> Tile:
        """With the part of its margin that the job damaged."""
        if change.after and (change.findings is None or change.findings.damage.count):
            return Tile(change.tile.key, self._journal.blobs.get(change.after)[0].box)
        return change.tile

    def _load(self, digest: str, tile: Tile) -> Volume:
        return self._journal.blobs.get(digest, self._version)[0].within(tile.box)


def _has_entities(job: Job, journal: Journal) -> bool:
    revisions = filter(None, (job.revision_before, job.revision_after))
    return any(journal.builds.revision(each).details.has_entities for each in revisions)
