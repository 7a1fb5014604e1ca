"""One tile of one job, from its snapshot to its record."""

from dataclasses import dataclass, field, replace

import numpy as np

from mcmason.blocks import AIRS, block_name
from mcmason.jobs.changes import Change, Phase
from mcmason.jobs.goals import Goal, Outcome
from mcmason.jobs.holdings import as_left
from mcmason.jobs.journal import Journal
from mcmason.jobs.queue import Job
from mcmason.jobs.results import Cells, Findings
from mcmason.jobs.tiles import Tile
from mcmason.plan import Sweep, Verdict, compare, decide, item_cells, judge, same_blocks, touching
from mcmason.server import Delivery, Placer
from mcmason.volume import Box, Mask, Volume


@dataclass
class Context:
    """What all tiles of a job share."""

    job: Job
    goal: Goal
    journal: Journal
    placer: Placer
    boxes: dict[str, list[Box]] = field(default_factory=dict)
    """Every tile's box, by dimension."""


class Work:
    def __init__(self, context: Context, tile: Tile, view: Volume, begun: Change | None) -> None:
        """`view` is the tile with its margin as it is now. If the job has `begun` here, "before" is older."""
        self.tile, self._context, self._change = tile, context, begun
        journal, version = context.journal, view.data_version
        self._held = begun.held_before if begun else journal.builds.holding(context.job.build or "", tile.key)
        self._snapshot = journal.blobs.get(begun.before, version)[0] if begun and begun.before else view
        self.before = self._snapshot.within(tile.box)
        aim = context.goal.aim(tile, self._held)
        self.wanted = aim.target
        if context.job.order.drop_data:
            carried = {at: e for at, e in aim.target.block_entities.items() if context.placer.can_carry(e)}
            self.wanted = replace(aim.target, block_entities=carried)
        decision = decide(self.wanted, aim.expected, self.before, context.goal.overwrite)
        self._written, self._kept = decision.write, decision.kept
        self._target = self.wanted.only(~self._kept)
        self._landed = np.zeros_like(self._written)
        if begun and begun.phase == "stopped" and begun.after:
            self._landed = journal.blobs.get(begun.after)[0].within(tile.box).is_set
        self._sweeps: list[Sweep] = []
        self._sent, self._resent = np.zeros_like(self._written), np.zeros_like(self._written)
        self._alone = begun is None
        self.watched = False
        self.view, self.verdict = view, self._judge(view)

    @property
    def to_send(self) -> Volume:
        return self._target.only(self.verdict.faults)

    @property
    def in_doubt(self) -> bool:
        """Whether a cell that we wrote is not as written, which a failed save would also explain."""
        return bool((self._written & (self.verdict.faults | self.verdict.conflicts)).any())

    def see(self, view: Volume, players_online: bool) -> None:
        if players_online:
            self._alone = False
            # A chest that is gone may have been broken for its items, so it is not sent twice.
            self._landed |= self._sent & item_cells(self._target)
        self.view, self.verdict = view, self._judge(view)

    def delivery(self) -> Delivery:
        self._resent |= self._sent & self.verdict.faults
        self._sent |= self.verdict.faults
        return Delivery(self.tile.key.dimension, self.to_send, self.view, self.watched, self._sweeps)

    def open(self) -> None:
        """Store the before-image. No command for this tile may go out until this is committed."""
        if self._change is None and self._written.any():
            blobs = self._context.journal.blobs
            before, intent = blobs.put(self._snapshot), blobs.put(self._target.only(self._written))
            self._save(Change(self._context.job.id, self.tile, "open", before, intent, self._held))
        elif self._change is not None and self._change.phase == "stopped":
            self._save(
                replace(
                    self._change,
                    phase="open",
                    after=self._context.journal.blobs.put(self._target.only(self._written)),
                )
            )

    def record_plan(self) -> None:
        materials: dict[str, int] = {}
        for state, count in self.to_send.counts().items():
            if state not in AIRS:
                materials[block_name(state)] = materials.get(block_name(state), 0) + count
        conflicts = Cells.of(self.wanted, self.before, self._kept)
        findings = Findings(changed=_count(self._written), conflicts=conflicts, materials=materials)
        before = self._context.journal.blobs.put(self.before.only(self.wanted.is_set))
        self._save(
            Change(self._context.job.id, self.tile, "planned", before, None, self._held, None, findings)
        )

    def record(self, phase: Phase) -> None:
        context, verdict = self._context, self.verdict
        seen = self.view.within(self.tile.box)
        left, ours = as_left(self._target, seen, verdict), self._our_changes(seen)
        holding = context.goal.holding_after(
            self.tile, self._held, Outcome(self.before, self._kept, ours, verdict, left)
        )
        findings = Findings(
            changed=_count(ours),
            repaired=_count(self._resent & ~verdict.faults & ~verdict.conflicts),
            drift=_count(verdict.drift),
            conflicts=Cells.of(self.wanted, seen, self._kept | verdict.conflicts),
            faults=Cells.of(self.wanted, seen, verdict.faults) if phase == "done" else Cells(),
            damage=self._damage(),
        )
        held_after = context.journal.builds.set_holding(
            context.job.build or "", self.tile.key, holding.cropped()
        )
        before = self._change.before if self._change else None
        after = context.journal.blobs.put(left.only(ours)) if ours.any() else None
        self._save(Change(context.job.id, self.tile, phase, before, after, self._held, held_after, findings))

    def _save(self, change: Change) -> None:
        self._context.journal.changes.save(change)
        self._change = change

    def _judge(self, view: Volume) -> Verdict:
        seen = view.within(self.tile.box)
        return judge(
            self._target,
            self._written,
            self.before,
            seen,
            sweeps=self._sweeps,
            landed=self._landed,
            alone=self._alone,
        )

    def _our_changes(self, seen: Volume) -> Mask:
        """The cells that reverting this job has to consider."""
        verdict = self.verdict
        surprises = self._written & verdict.conflicts
        # Still the old block, though changed: the guard held, so we took nothing that could be given back.
        guarded = same_blocks(self.before, seen, surprises) & ~same_blocks(self._target, seen, surprises)
        ours = self._written & ~verdict.untouched & ~guarded
        if self._context.job.root is not None:
            # What an undo did not finish stays open to a second one, unless that could copy items.
            ours &= ~(verdict.faults | (surprises & ~item_cells(self._target)))
        return ours

    def _damage(self) -> Cells:
        if not self._written.any():
            return Cells()
        box = self.tile.with_margin
        beside = touching(self._target.only(self._written).within(box).is_set)
        inner = beside[self.tile.box.slices(box)] & ~self.wanted.is_set
        for other in self._context.boxes[self.tile.key.dimension]:
            if shared := other.overlap(box):
                beside[shared.slices(box)] = False
        beside[self.tile.box.slices(box)] = inner
        return Cells.of(self._snapshot, self.view, compare(self._snapshot.only(beside), self.view).wrong)


def _count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))
