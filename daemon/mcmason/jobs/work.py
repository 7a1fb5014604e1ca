"""One tile of one job, from its snapshot to its record."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mcmason.blocks import AIRS, block_name
from mcmason.jobs.changes import Change, Phase
from mcmason.jobs.entity_work import Entities, EntityWork, HeldEntities, carrying
from mcmason.jobs.goals import Goal, Outcome
from mcmason.jobs.holdings import as_left
from mcmason.jobs.journal import Journal
from mcmason.jobs.queue import Job
from mcmason.jobs.results import Cells, Findings
from mcmason.jobs.sweeps import Sweeps
from mcmason.jobs.tiles import Tile
from mcmason.plan import Overwrite, Verdict, decide, item_cells, judge, reasons, same_blocks, touching
from mcmason.plan.entities import cells_needed, would_drop
from mcmason.plan.surroundings import bearing_sand, harmed, losing_support
from mcmason.server import Delivery, Routes
from mcmason.server.summoning import can_summon
from mcmason.volume import Box, Mask, Volume


@dataclass
class Context:
    """What all tiles of a job share."""

    job: Job
    goal: Goal
    journal: Journal
    routes: Routes
    boxes: dict[str, list[Box]] = field(default_factory=dict)
    """Every tile's box, by dimension."""


class Work:
    def __init__(self, context: Context, tile: Tile, view: Volume, begun: Change | None) -> None:
        """`view` is the tile with its margin as it is now. If the job has `begun` here, "before" is older."""
        self.tile, self._context, self._change = tile, context, begun
        journal, build = context.journal, context.job.build or ""
        self._physics = not context.routes.session.dialect.has_strict
        self._held = begun.held_before if begun else journal.builds.holding(build, tile.key)
        self._snapshot = (
            journal.blobs.get(begun.before, view.data_version)[0] if begun and begun.before else view
        )
        self._before = self._snapshot.within(tile.box)
        held = HeldEntities(*journal.blobs.entities(self._held))
        aim = context.goal.entity_aim(tile, held)
        if context.job.order.drop_data:
            aim = aim._replace(target=tuple(each for each in aim.target if can_summon(context.routes, each)))
        self.entities = EntityWork(
            tile.key.dimension, aim, held, self._snapshot.entities, context.goal.overwrite
        )
        self._decide()
        self._landed = np.zeros_like(self._written)
        if begun and begun.phase == "stopped" and begun.after:
            self._landed = journal.blobs.get(begun.after)[0].within(tile.box).is_set
        self._sweeps = Sweeps(journal.database, context.job, tile.key)
        self._sent, self._resent = np.zeros_like(self._written), np.zeros_like(self._written)
        self._alone = begun is None
        self.watched = False
        self.see(view, players_online=False)

    @property
    def to_send(self) -> Volume:
        return self._target.only(self._verdict.faults)

    @property
    def is_pending(self) -> bool:
        return bool(self._verdict.faults.any() or self.entities.to_dismiss or self.entities.to_summon)

    @property
    def is_open(self) -> bool:
        return self._change is not None and self._change.phase == "open"

    @property
    def in_doubt(self) -> bool:
        """Whether a cell that we wrote is not as written, which a failed save would also explain."""
        return self.is_pending or bool((self._written & self._verdict.conflicts).any())

    def see(self, view: Volume, players_online: bool) -> None:
        if players_online:
            self._alone = False
            # A chest that is gone may have been broken for its items, so it is not sent twice.
            self._landed |= self._sent & item_cells(self._target)
        self.entities.see(view.entities, players_online)
        self._view, self._verdict = view, self._judge(view)

    def delivery(self) -> Delivery:
        self._sweeps.forget_unsent(self._target, self._before, self._view)
        self._resent |= self._sent & self._verdict.faults
        self._sent |= self._verdict.faults
        write = self.to_send
        if self._doomed is not None:
            standing = self._snapshot.same_states(self._view)
            write = write.within(self._view.box).under(self._doomed.only(standing))
        return Delivery(self.tile.key.dimension, write, self._view, self._sweeps.add, self.watched)

    def open(self) -> None:
        """Store the before-image. No command for this tile may go out until this is committed."""
        if self.is_open or not (self._written.any() or any(self.entities.planned)):
            return
        intent = self._store_after(self._target.only(self._written), self._doomed, *self.entities.planned)
        before = (self._change and self._change.before) or self._context.journal.blobs.put(self._snapshot)
        self._save(Change(self._context.job.id, self.tile, "open", before, intent, self._held))

    def record_plan(self) -> None:
        materials = Counter[str]()
        for state, count in self.to_send.counts().items():
            materials[block_name(state)] += count * (state not in AIRS)
        doomed = self._doomed and Cells.of(self._snapshot, self._doomed, self._doomed.is_set, reasons.POPPED)
        findings = Findings(
            changed=_count(self._written),
            entities=sum(map(len, self.entities.planned)),
            conflicts=self._conflicts(self._before),
            damage=(doomed or Cells()) + self.entities.damage(),
            materials=+materials,
        )
        before = self._context.journal.blobs.put(self._before.only(self._wanted.is_set))
        self._save(
            Change(self._context.job.id, self.tile, "planned", before, None, self._held, None, findings)
        )

    def record(self, phase: Phase) -> None:
        context, verdict = self._context, self._verdict
        seen = self._view.within(self.tile.box)
        left, ours = as_left(self._target, seen, verdict), self._our_changes(seen)
        holding = context.goal.holding_after(
            self.tile, self._held, Outcome(self._before, self._kept, ours, verdict, left)
        )
        damage, popped = self._damage()
        findings = Findings(
            changed=_count(ours),
            entities=sum(map(len, self.entities.done)),
            repaired=_count(self._resent & ~verdict.faults & ~verdict.conflicts),
            drift=_count(verdict.drift),
            conflicts=self._conflicts(seen),
            faults=self._faults(seen) if phase == "done" else Cells(),
            damage=damage + self.entities.damage(),
        )
        stored = holding.stored(self.entities.held_after(), self.tile.box)
        held_after = context.journal.builds.set_holding(context.job.build or "", self.tile.key, stored)
        before = self._change.before if self._change else None
        changed = ours.any() or popped is not None or any(self.entities.done)
        after = self._store_after(left.only(ours), popped, *self.entities.done) if changed else None
        self._save(Change(context.job.id, self.tile, phase, before, after, self._held, held_after, findings))
        if phase == "done":
            self._sweeps.clear()

    def _decide(self) -> None:
        context, box, snapshot = self._context, self.tile.box, self._snapshot
        aim = context.goal.aim(self.tile, self._held)
        self._wanted = aim.target
        if context.job.order.drop_data:
            carried = {at: e for at, e in aim.target.block_entities.items() if context.routes.can_carry(e)}
            self._wanted = replace(aim.target, block_entities=carried)
        decision = decide(self._wanted, aim.expected, self._before, context.goal.overwrite)
        write, self._bearing, self._doomed = decision.write, np.zeros_like(decision.write), None
        # A frame that someone has made their own keeps its wall.
        staying = (
            each
            for each in self.entities.kept
            if each in snapshot.entities and would_drop(each, self._wanted)
        )
        write = write & ~self._wanted.mask_of(
            at for each in staying for at in cells_needed(each) if box.holds(at)
        )
        if self._physics:
            foreign = self._foreign.copy()
            foreign[box.slices(snapshot.box)] |= decision.kept
            if context.goal.overwrite is not Overwrite.ANYTHING:
                self._bearing = bearing_sand(self._padded(write), snapshot, foreign)[box.slices(snapshot.box)]
                write = write & ~self._bearing
            doomed = losing_support(self._padded(write), snapshot, foreign)
            self._doomed = doomed if doomed.cells.any() else None
        self._written, self._kept = write, decision.kept | (decision.write & ~write)
        self._target = self._wanted.only(~self._kept)
        if snapshot.entities or any(self.entities.planned):
            known = self._foreign | self._padded(self._wanted.is_set).is_set  # not what other tiles will hold
            outcome = snapshot.only(known).under(self._padded(write))
            self.entities.fit_to(self._padded(write), outcome, context.job.build or "")

    def _padded(self, mask: Mask) -> Volume:
        return self._wanted.only(mask).within(self._snapshot.box)

    @cached_property
    def _foreign(self) -> Mask:
        """Over the tile with its margin, the cells about which the job wants nothing."""
        box = self.tile.with_margin
        foreign = np.ones(box.shape, np.bool_)
        for other in self._context.boxes[self.tile.key.dimension]:
            if shared := other.overlap(box):
                foreign[shared.slices(box)] = False
        foreign[self.tile.box.slices(box)] = ~self._wanted.is_set
        return foreign

    def _store_after(self, cells: Volume, beside: Volume | None, added: Entities, removed: Entities) -> str:
        if beside is not None and (box := beside.bounds(beside.is_set)):
            cells = cells.within(box.joined(cells.box)).under(beside)
        holder = Volume.unset(Box(cells.origin, cells.origin), cells.data_version)
        return self._context.journal.blobs.put(
            carrying(cells, added), *[carrying(holder, removed)] * bool(removed)
        )

    def _save(self, change: Change) -> None:
        self._context.journal.changes.save(change)
        self._change = change

    def _judge(self, view: Volume) -> Verdict:
        return judge(
            self._target,
            self._written,
            self._before,
            view.within(self.tile.box),
            sweeps=self._sweeps.sent,
            landed=self._landed,
            alone=self._alone,
            physics=self._physics,
        )

    def _our_changes(self, seen: Volume) -> Mask:
        """The cells that reverting this job has to consider."""
        verdict = self._verdict
        surprises = self._written & verdict.conflicts
        # Still the old block, though changed: the guard held, so we took nothing that could be given back.
        guarded = same_blocks(self._before, seen, surprises) & ~same_blocks(self._target, seen, surprises)
        ours = (self._written | verdict.faults) & ~verdict.untouched & ~guarded
        if self._context.job.root is not None:
            # What an undo did not finish stays open to a second one, unless that could copy items.
            ours &= ~(verdict.faults | (surprises & ~item_cells(self._target)))
        return ours

    def _conflicts(self, seen: Volume) -> Cells:
        others = (self._kept | self._verdict.conflicts) & ~self._bearing
        return (
            Cells.of(self._wanted, seen, others, reasons.KEPT)
            + Cells.of(self._wanted, seen, self._bearing, reasons.BEARS_SAND)
            + self.entities.conflicts()
        )

    def _faults(self, seen: Volume) -> Cells:
        causes = reasons.explained(self._wanted, seen, self._verdict.faults, self._physics).items()
        return sum((Cells.of(self._wanted, seen, mask, why) for why, mask in causes), self.entities.faults())

    def _damage(self) -> tuple[Cells, Volume | None]:
        """What changed beside the job's cells and, as it is now, the part of that which undo mends."""
        if not self._written.any():
            return Cells(), None
        beside = touching(self._padded(self._written).is_set) & self._foreign
        if self._doomed is not None:
            beside |= self._doomed.is_set
        changed, popped = harmed(self._snapshot, self._view, beside, self._physics)
        cells = Cells.of(self._snapshot, self._view, popped, reasons.POPPED)
        cells += Cells.of(self._snapshot, self._view, changed & ~popped, reasons.CHANGED_BESIDE)
        return cells, self._view.only(popped) if popped.any() else None


def _count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))
