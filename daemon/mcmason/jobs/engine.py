"""Running an admitted job: snapshot, journal, place, verify, repair, batch by batch.

A job that was cut short runs through the same steps. Tiles that it had opened keep their
before-image, and only cells that are still as they were before get sent.
"""

import time
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mcmason.blocks import AIRS
from mcmason.errors import RefusedError
from mcmason.jobs.changes import Phase
from mcmason.jobs.control import CancelledError, Control
from mcmason.jobs.goals import goal_of
from mcmason.jobs.journal import Journal
from mcmason.jobs.queue import Job
from mcmason.jobs.results import Effort, Findings
from mcmason.jobs.stage import Stage
from mcmason.jobs.tiles import Tile, batches
from mcmason.jobs.work import Context, Work
from mcmason.plan import compare
from mcmason.server import REACH, Placer, TemplateFolder, queries
from mcmason.volume import Box, format_position
from mcmason.world import WorldReader

_REPAIR_ROUNDS = 2
_TICK_SECONDS = 0.05
_PLAYER_POLL_SECONDS = 0.25


class Engine:
    def __init__(
        self, job: Job, journal: Journal, stage: Stage, control: Control, verifier: WorldReader
    ) -> None:
        self._job, self._journal, self._stage, self._control = job, journal, stage, control
        self._session, self._verifier = stage.session, verifier
        self._placer = placer_for(job, stage)
        self._placer.send, self._placer.advance = self._send, self._advance
        self._context = Context(job, goal_of(job, journal, stage.data_version), journal, self._placer)
        self._begun = {
            key: each for key, each in journal.changes.of_job(job.id).items() if each.phase != "planned"
        }
        tiles = {tile.key: tile for tile in self._context.goal.tiles()}
        self._tiles = sorted((tiles | {key: change.tile for key, change in self._begun.items()}).values())
        for tile in self._tiles:
            self._context.boxes.setdefault(tile.key.dimension, []).append(tile.box)
        self._fraction = self._fraction_per_cell = 0.0
        self._verified_with: str | None = None
        self._server_paused = False

    def run(self) -> None:
        """Raises `CancelledError` once a cancelled job has recorded what it did."""
        unfinished = [
            tile
            for tile in self._tiles
            if tile.key not in self._begun or self._begun[tile.key].phase != "done"
        ]
        # Open tiles go first, so that a job that was cancelled meanwhile closes them before it ends.
        opened = [tile for tile in unfinished if tile.key in self._begun]
        groups = [*batches(opened), *batches(tile for tile in unfinished if tile.key not in self._begun)]
        if self._job.order.plan and not self._begun:
            self._check_plan(self._job.order.plan, groups)
        for index, batch in enumerate(groups):
            self._fraction = index / len(groups)
            self._control.committed = batch[0] in opened
            if not self._control.committed:
                self._control.before_writing(at_once=True)
            following = groups[index + 1] if index + 1 < len(groups) else []
            self._run_batch(batch, following, share=1 / len(groups))

    def effort(self, earlier: Effort) -> Effort:
        placing = self._placer.used + Counter({} if self._job.order.dry_run else earlier.placing_commands)
        return earlier.model_copy(
            update={
                "placing_commands": dict(placing),
                "verified_with": self._verified_with or earlier.verified_with,
                "server_paused": self._server_paused or earlier.server_paused,
            }
        )

    def _run_batch(self, batch: list[Tile], following: list[Tile], share: float) -> None:
        works = self._snapshot(batch)
        if self._job.order.dry_run:
            self._placer.place([work.delivery() for work in works])
            with self._journal.transaction():
                for work in works:
                    work.record_plan()
                self._sum_findings()
            return
        cells = sum(int(np.count_nonzero(work.verdict.faults)) for work in works)
        self._fraction_per_cell = 0.8 * share / max(cells, 1)
        try:
            for round_number in range(1 + _REPAIR_ROUNDS):
                if not any(work.verdict.faults.any() for work in works):
                    break
                works = self._when_nobody_is_in_the_way(works)
                self._placer.salt = f"{self._job.id}.{time.time()}" if round_number else ""
                self._place_and_verify(works, following)
                self._fraction_per_cell = 0
        except (CancelledError, RefusedError):
            if self._control.committed:
                self._record(works, "stopped")
            raise
        self._record(works, "done")

    def _snapshot(self, batch: list[Tile]) -> list[Work]:
        self._control.report("reading", self._fraction)
        views = self._stage.look(batch)
        self._verified_with = "built-in"
        works = [
            Work(self._context, tile, view, self._begun.get(tile.key))
            for tile, view in zip(batch, views, strict=True)
        ]
        self._note_watchers(works)
        return works

    def _note_watchers(self, works: list[Work]) -> None:
        for work in works if self._session.players_online else ():
            work.watched |= queries.anyone_in(
                self._session, work.tile.key.dimension, work.tile.box.grown(REACH)
            )

    def _place_and_verify(self, works: list[Work], following: list[Tile]) -> None:
        self._control.before_writing(at_once=True)
        with self._journal.transaction():
            self._begin()
            for work in works:
                work.open()
            self._note_activity()
        self._control.committed = True
        players_before = self._session.players_online
        started, game_time = time.monotonic(), queries.game_time(self._session)
        cancelled = False
        try:
            self._placer.place([work.delivery() for work in works])
        except CancelledError:
            cancelled = True
        self._control.report("verifying", self._fraction)
        time.sleep(self._stage.timing.settle_seconds)
        if time.monotonic() - started > 2 * _TICK_SECONDS:
            self._server_paused |= queries.game_time(self._session) == game_time
        # One save serves to read this batch back, to store the removal of its marks, and to snapshot the next.
        self._stage.hold(following)
        self._stage.flush()
        online = bool(players_before or self._session.players_online)
        for work in works:
            work.see(self._stage.read(work.tile, self._verifier), online)
        self._verified_with = self._verifier.name
        if any(work.in_doubt for work in works):
            views = self._stage.look([work.tile for work in works], self._verifier, flush=False)
            for work, view in zip(works, views, strict=True):
                work.see(view, online)
            self._note_watchers(works)
        if cancelled:
            raise CancelledError

    def _when_nobody_is_in_the_way(self, works: list[Work]) -> list[Work]:
        deadline = time.monotonic() + self._stage.timing.player_wait_seconds
        while blocking := self._player_in_the_way(works):
            while blocking:
                if time.monotonic() >= deadline:
                    raise RefusedError(
                        f"{blocking[0]} is standing at {format_position(blocking[1].low)}, where a block will go.",
                        "Ask them to step aside, then try again.",
                    )
                self._control.before_writing()
                self._stage.wait(_PLAYER_POLL_SECONDS)
                blocking = self._player_in_the_way(works)
            batch = [work.tile for work in works]
            self._stage.flush()  # the snapshot has aged while we waited
            if self._control.committed:
                for work, view in zip(works, self._stage.look(batch), strict=True):
                    work.see(view, players_online=True)
            else:
                works = self._snapshot(batch)
        return works

    def _player_in_the_way(self, works: list[Work]) -> tuple[str, Box] | None:
        for work in works if self._session.players_online else ():
            to_send = work.to_send
            for name, body in queries.bodies_in(
                self._session, work.tile.key.dimension, work.tile.with_margin
            ).items():
                if to_send.within(body).where(lambda state: state not in AIRS).any():
                    return name, body
        return None

    def _check_plan(self, plan: int, groups: Sequence[list[Tile]]) -> None:
        planned = self._journal.changes.of_job(plan)
        for batch in groups:
            for tile, view in zip(batch, self._stage.look(batch), strict=True):
                change = planned.get(tile.key)
                if change and change.before:
                    (then,) = self._journal.blobs.get(change.before, view.data_version)
                    if moved := then.bounds(compare(then, view).changed):
                        raise RefusedError(
                            f"The world has changed at {moved} since plan {plan} was made.",
                            "Make a new plan with `build --dry-run`.",
                        )

    def _begin(self) -> None:
        """From its first write on, a job's revision is the build's, so that `reset` can complete it."""
        if not self._journal.changes.begun(self._job.id):
            self._journal.builds.set_head(self._job.build or "", self._job.revision_after)

    def _record(self, works: list[Work], phase: Phase) -> None:
        with self._journal.transaction():
            self._begin()
            for work in works:
                work.record(phase)
            self._sum_findings()
            if self._job.root:
                self._note_activity()
        self._control.committed = False

    def _note_activity(self) -> None:
        """Makes this job, or its root, the one that a plain `undo` or `redo` means."""
        self._journal.jobs.update(self._job.root or self._job.id, last_in_family=self._job.id)

    def _sum_findings(self) -> None:
        changes = self._journal.changes.of_job(self._job.id).values()
        findings = sum((change.findings for change in changes if change.findings), Findings())
        self._journal.jobs.update(self._job.id, findings=findings)

    def _send(self, command: str, dimension: str, condition: str) -> str:
        self._control.before_writing()
        return "" if self._job.order.dry_run else self._session.run(command, dimension, condition)

    def _advance(self, cells: int) -> None:
        self._fraction += cells * self._fraction_per_cell
        self._control.report("placing", self._fraction)


def placer_for(job: Job, stage: Stage) -> Placer:
    session, order = stage.session, job.order
    templates = TemplateFolder(stage.world.path, session.dialect, order.dry_run)
    return Placer(
        session.dialect,
        order.placer,
        order.guard,
        templates if session.dialect.has_templates and templates.writable else None,
        send=session.run,
        anyone_in=lambda dimension, box: queries.anyone_in(session, dimension, box),
        advance=lambda _: None,
    )
