"""The one writer: whoever holds its lock runs the journal's jobs over the single RCON connection."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock

from mcmason.errors import MasonError, SetupError, UnavailableError
from mcmason.jobs.admission import resolve
from mcmason.jobs.checks import check_height, check_job
from mcmason.jobs.config import Policy, Retention, Timing
from mcmason.jobs.control import CancelledError, Control, SuspendedError
from mcmason.jobs.engine import Engine, placer_for
from mcmason.jobs.journal import Journal
from mcmason.jobs.prune import prune
from mcmason.jobs.queue import Job
from mcmason.jobs.results import JobState, Problem, Progress
from mcmason.jobs.stage import Stage
from mcmason.jobs.tiles import Tile, batches
from mcmason.server import ConnectionLostError, ServerFolder, Session, TemplateFolder
from mcmason.server.log import SaveLog
from mcmason.world import verifying_reader

logger = logging.getLogger(__name__)

_RETRIES_WHILE_CONNECTED = 2
_PRUNE_SECONDS = 3600


class Writer:
    def __init__(
        self, journal: Journal, server: ServerFolder, policy: Policy, timing: Timing, retention: Retention
    ) -> None:
        self._journal, self._server = journal, server
        self._policy, self._timing, self._retention = policy, timing, retention
        self._log = SaveLog(server.log)
        self.lock = FileLock(journal.database.folder / "writer.lock")
        self.stopping = threading.Event()

    def step(self, listener: Callable[[Progress], None] = lambda _: None) -> bool:
        """Do the next thing that waits, with the lock held. Returns whether there was one.

        Raises if the server cannot be used now. Jobs that could not wait have then been refused.
        """
        if errands := self._journal.errands.pending():
            for errand, tiles in errands.items():
                self._journal.errands.finish(errand, self._run_errand(tiles))
            return True
        job = None if self._journal.paused else self._journal.jobs.next_pending()
        if job is None:
            return False
        try:
            self._run(job, Control(self._journal, job.id, self.stopping, listener))
        except (UnavailableError, SetupError) as error:
            self._put_off(error)
            raise
        self._prune_when_due()
        return True

    def tidy(self) -> None:
        """Take back marks that a crash or an absent server made us leave."""
        if self._journal.marks():
            with self._stage() as stage:
                stage.release()

    def _run(self, job: Job, control: Control) -> None:
        jobs = self._journal.jobs
        with self._journal.transaction():
            if jobs.get(job.id).state == "cancelled":
                return
            jobs.update(job.id, state="running", error=None)
        try:
            self._persist(
                lambda stage: self._attempt(jobs.get(job.id), stage, control), control.while_waiting
            )
            self._finish(jobs.get(job.id))
        except SuspendedError:
            jobs.update(job.id, state="queued", progress=None)
        except CancelledError:
            jobs.finish(job.id, "cancelled")
        except (UnavailableError, SetupError):
            raise
        except MasonError as error:
            jobs.finish(
                job.id, "failed" if self._journal.changes.begun(job.id) else "refused", Problem.of(error)
            )
        except Exception as error:
            logger.exception("job %d met a bug", job.id)
            hint = f"Please report it. `mcmason undo {job.id}` takes back what the job did."
            jobs.finish(job.id, "failed", Problem(type="bug", message=f"Unexpected {error!r}.", hint=hint))

    def _attempt(self, job: Job, stage: Stage, control: Control) -> None:
        journal, engine = self._journal, None
        try:
            if not job.admitted:
                control.report("checking")
                job = resolve(job, journal)
                warnings = job.order.warnings + check_job(
                    job, journal, stage, placer_for(job, stage), self._policy
                )
                journal.jobs.update(
                    job.id, admitted=True, effort=job.effort.model_copy(update={"warnings": warnings})
                )
                job = journal.jobs.get(job.id)
            engine = Engine(job, journal, stage, control, verifying_reader(stage.world))
            engine.run()
            stage.release()
        finally:
            effort = engine.effort(job.effort) if engine else job.effort
            spent = {
                "commands": effort.commands + stage.session.sent,
                "flushes": effort.flushes + stage.flushes,
            }
            journal.jobs.update(job.id, effort=effort.model_copy(update=spent))

    def _finish(self, job: Job) -> None:
        result = self._journal.jobs.result(job.id)
        state: JobState = (
            "failed" if result.faults.count else "conflicts" if result.conflicts.count else "verified"
        )
        error = None
        if result.faults.count:
            message = f"{result.faults.count:,} cells did not land, even after repair."
            error = Problem(
                type="not_verified", message=message, hint=f"`mcmason undo {job.id}` takes the job back."
            )
        with self._journal.transaction():
            self._journal.jobs.finish(job.id, "planned" if job.order.dry_run else state, error)
            if job.root and state != "failed":
                self._journal.jobs.update(job.root, undone=job.backward)

    def _put_off(self, error: MasonError) -> None:
        jobs = self._journal.jobs
        with self._journal.transaction():
            for job in jobs.pending():
                if self._journal.changes.begun(job.id):
                    jobs.update(job.id, state="interrupted", error=Problem.of(error), progress=None)
                elif job.order.patient:
                    jobs.update(
                        job.id, state="queued", admitted=False, error=Problem.of(error), progress=None
                    )
                else:
                    jobs.finish(job.id, "refused", Problem.of(error))

    def _run_errand(self, tiles: list[Tile]) -> Problem | None:
        def freshen(stage: Stage) -> None:
            for tile in () if stage.world.has_data_packs() else tiles:
                check_height(stage.session.dialect, tile.key.dimension, tile.box)
            for batch in batches(tiles):
                stage.look(batch)
            stage.release()

        try:
            self._persist(freshen, self._check_stopping)
        except MasonError as error:
            return Problem.of(error)
        except SuspendedError:
            return Problem.of(
                UnavailableError("The daemon stopped before the world was saved.", "Try again.")
            )
        return None

    def _check_stopping(self) -> None:
        if self.stopping.is_set():
            raise SuspendedError

    def _persist(self, attempt: Callable[[Stage], None], while_waiting: Callable[[], None]) -> None:
        """Run `attempt`, and again from the start if the server goes away or cannot save for a while."""
        deadline, retries, delay = None, 0, 0.05
        while True:
            connected = False
            try:
                with self._stage(while_waiting) as stage:
                    connected = True
                    return attempt(stage)
            except UnavailableError as error:
                lost = isinstance(error, ConnectionLostError)
                if connected and lost and deadline is not None and stage.flushes > 1:
                    deadline = None  # it got somewhere, so this is a new outage
                retries += connected and not lost
                if deadline is None and (lost or connected):
                    deadline, delay = time.monotonic() + self._timing.patience_seconds, 0.05
                if deadline is None or time.monotonic() >= deadline or retries > _RETRIES_WHILE_CONNECTED:
                    raise
                logger.warning("%s Trying again.", error.message)
            while_waiting()
            self.stopping.wait(delay)
            delay = min(delay * 2, 2)

    @contextmanager
    def _stage(self, while_waiting: Callable[[], None] | None = None) -> Iterator[Stage]:
        address, world = self._server.address(), self._server.world()
        with Session(address, world.data_version()) as session:
            facts = {"flavor": session.dialect.flavor, "data_version": session.dialect.data_version}
            self._journal.set_note("server", facts)
            TemplateFolder(world.path, session.dialect).clear()
            stage = Stage(
                session, world, self._log, self._journal, self._timing, while_waiting or self._check_stopping
            )
            try:
                yield stage
            except Exception:
                with suppress(MasonError):  # the ledger keeps them for the next try
                    stage.abandon()
                raise

    def _prune_when_due(self) -> None:
        due = time.time() - (self._journal.note("pruned_at") or 0) > _PRUNE_SECONDS
        if due and self._retention != Retention():
            prune(self._journal, self._retention)
            self._journal.set_note("pruned_at", time.time())
