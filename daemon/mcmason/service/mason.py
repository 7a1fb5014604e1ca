"""The Python API. The command line, the MCP server and the daemon all go through it."""

import getpass
import os
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from mcmason.blocks import data_version_of
from mcmason.errors import InputError, RefusedError
from mcmason.formats import read_schematic
from mcmason.jobs.blind import BlindResult, place_blind
from mcmason.jobs.config import Retention, parse_position
from mcmason.jobs.orders import Front, Order, RevisionDetails
from mcmason.jobs.prune import prune
from mcmason.jobs.results import PENDING_STATES, JobKind, JobResult
from mcmason.jobs.tiles import tiles_of
from mcmason.server import Guard, PlacerName, ServerFolder, Session, dimension_id
from mcmason.service import looking
from mcmason.service.difference import Difference
from mcmason.service.files import capture_box, save_capture
from mcmason.service.placement import Where, as_placement, placed, warnings_of
from mcmason.service.reports import Blame, Capture, Status
from mcmason.service.runtime import Listener, Runtime
from mcmason.service.settings import Settings
from mcmason.service.user_files import explained
from mcmason.volume import Position, Volume
from mcmason.world import BuiltinReader

_LONGEST_NAME = 240


class Mason:
    """One server. Safe to share between threads, and to use beside other processes and the daemon.

    A call that changes the world is a job. It returns the job's result, whose `state` says how it
    went, or raises a `MasonError` if the job was refused, in which case nothing was written.
    These calls share some arguments:

    - `force` overwrites conflicts. The job can itself be undone.
    - `key` makes a retry return the first job instead of running another.
    - `wait=False` only queues the job, for the daemon or a later `wait` to run.
    - `progress` is called as the job advances.
    """

    _front: Front = "api"

    def __init__(
        self, server: Path | str | None = None, *, config: Path | str | None = None, **settings: Any
    ) -> None:
        """`settings` are the keys of mcmason.toml, and win over it and over `MCMASON_*` variables."""
        self.settings = Settings.load(config, server=server, **settings)
        self._user = _user_name()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "_runtime" in vars(self):
            self._runtime.journal.database.close()

    @cached_property
    def _runtime(self) -> Runtime:
        return Runtime(self.settings)

    def build(
        self,
        file: Path | str,
        at: Where,
        *,
        name: str | None = None,
        placer: PlacerName = "auto",
        guard: Guard | None = None,
        move: bool = False,
        force: bool = False,
        dry_run: bool = False,
        drop_data: bool = False,
        allow_commands: bool = False,
        key: str | None = None,
        wait: bool = True,
        progress: Listener | None = None,
    ) -> JobResult:
        """Make the world match `file`. Under a known name this is a new revision of that build."""
        if (earlier := self._job_with_key(key, "build")) is not None:
            return self._follow(earlier, wait, progress)  # even if the file has gone since
        path, placement = Path(file), as_placement(at)
        schematic = read_schematic(path)
        volume = placed(schematic, placement, path)
        order = self._order(
            "build",
            build=_checked_name(_printable(path.stem) if name is None else name),
            named=name is not None and self._front != "folder",
            warnings=warnings_of(schematic),
            placer=placer,
            guard=guard,
            move=move,
            force=force,
            dry_run=dry_run,
            drop_data=drop_data,
        )
        order.allow_commands = allow_commands and order.by_operator
        details = RevisionDetails(
            source=_printable(str(path.absolute())),
            front=self._front,
            dimension=placement.dimension,
            at=placement.at,
            box=volume.box,
            drop_data=drop_data,
        )
        return self._submit(order, key, wait, progress, (details, volume))

    def apply(
        self, plan: int, *, key: str | None = None, wait: bool = True, progress: Listener | None = None
    ) -> JobResult:
        """Carry out a dry run, unless the world or the build has changed beneath it."""
        planned = self._runtime.journal.jobs.get(plan)
        if planned.state != "planned":
            raise InputError(f"Job {plan} is not a plan.", "Make one with `build --dry-run`.")
        asker = self._order("build")
        changes = asker.model_dump(include={"front", "user"}) | {
            "policy": asker.policy,
            "plan": plan,
            "dry_run": False,
        }
        changes["allow_commands"] = planned.order.allow_commands and asker.by_operator
        return self._submit(planned.order.model_copy(update=changes), key, wait, progress)

    def undo(
        self,
        job: int | None = None,
        *,
        force: bool = False,
        placer: PlacerName = "auto",
        key: str | None = None,
        wait: bool = True,
        progress: Listener | None = None,
    ) -> JobResult:
        """Take back any past job, by default the latest. Cells changed since are kept, as conflicts."""
        return self._submit(self._order("undo", job=job, force=force, placer=placer), key, wait, progress)

    def redo(
        self,
        job: int | None = None,
        *,
        force: bool = False,
        placer: PlacerName = "auto",
        key: str | None = None,
        wait: bool = True,
        progress: Listener | None = None,
    ) -> JobResult:
        """Put back what an undo took away, by default the latest."""
        return self._submit(self._order("redo", job=job, force=force, placer=placer), key, wait, progress)

    def reset(
        self,
        name: str,
        *,
        force: bool = False,
        key: str | None = None,
        wait: bool = True,
        progress: Listener | None = None,
    ) -> JobResult:
        """Make a build exact again: overwrite damage and refill its chests."""
        head = self._runtime.journal.builds.head(_checked_name(name))
        order = self._order("reset", build=name, force=force, drop_data=bool(head and head.details.drop_data))
        return self._submit(order, key, wait, progress)

    def remove(
        self,
        name: str,
        *,
        force: bool = False,
        key: str | None = None,
        wait: bool = True,
        progress: Listener | None = None,
    ) -> JobResult:
        """Put back what was there before a build, through all its revisions."""
        return self._submit(
            self._order("remove", build=_checked_name(name), force=force), key, wait, progress
        )

    def build_blind(
        self, file: Path | str, at: Where, *, drop_data: bool = False, allow_commands: bool = False
    ) -> BlindResult:
        """For hosts with RCON but no files: place by fill and spot-check. There is no undo."""
        path, placement, settings = Path(file), as_placement(at), self.settings
        schematic = read_schematic(path)
        volume = placed(schematic, placement, path)
        address = (
            ServerFolder(settings.server_folder, settings.rcon).address()
            if settings.server
            else settings.rcon.alone()
        )
        with Session(address, data_version_of(settings.game) if settings.game else None) as session:
            result = place_blind(
                session, volume, placement.dimension, settings.policy, allow_commands, drop_data
            )
        result.warnings += warnings_of(schematic)
        return result

    def job(self, job: int) -> JobResult:
        """A job as it stands now."""
        return self._runtime.journal.jobs.result(job)

    def wait(self, job: int, progress: Listener | None = None) -> JobResult:
        """Wait for a job, running the queue in this process if nothing else does."""
        result = self._runtime.wait(job, progress)
        if result.state == "refused" and result.error:
            raise result.error.as_error()
        return result

    def cancel(self, job: int) -> JobResult:
        """Stop a job after its present command. What it has placed stays, to be undone or resumed."""
        journal = self._runtime.journal
        with journal.transaction():
            found = journal.jobs.get(job)
            if found.state not in PENDING_STATES:
                raise InputError(
                    f"Job {job} has already ended as {found.state}.", f"`mcmason undo {job}` takes it back."
                )
            if found.state == "running" or journal.changes.begun(job):
                journal.jobs.update(job, cancelling=True)
            else:
                journal.jobs.finish(job, "cancelled")
        return self.job(job)

    def resume_job(self, job: int, *, wait: bool = True, progress: Listener | None = None) -> JobResult:
        """Go on with a job that was cancelled, interrupted or stopped by an error."""
        journal = self._runtime.journal
        with journal.transaction():
            found, begun = journal.jobs.get(job), journal.changes.begun(job)
            if found.state not in (*PENDING_STATES, "cancelled", "failed") or self.job(job).faults.count:
                raise InputError(
                    f"Job {job} has run to its end ({found.state}).", "Build or reset again instead."
                )
            if found.state not in PENDING_STATES and begun and journal.jobs.overtaken(found):
                raise RefusedError(
                    f"A later job has worked on {found.build} since job {job}.", "Build or reset it instead."
                )
            if found.state != "running":
                journal.jobs.update(
                    job, state="queued", admitted=begun, cancelling=False, error=None, finished_at=None
                )
        return self._follow(job, wait, progress)

    def pause(self) -> None:
        """Stop all writing, in every process, after the present command."""
        self._runtime.journal.set_note("paused", True)

    def resume(self) -> None:
        """Allow writing again. A job that was under way reads the world afresh and goes on."""
        self._runtime.journal.set_note("paused", None)

    def prune(self, keep_days: float | None = None, max_megabytes: float | None = None) -> int:
        """Forget old jobs now, by these limits or else the configured ones. Returns how many went."""
        with explained(Retention, "Prune"):
            given = Retention(keep_days=keep_days, max_megabytes=max_megabytes)
        if given == self.settings.history == Retention():
            raise InputError("No limit is set to prune by.", "Pass --keep-days or --max-megabytes.")
        return prune(self._runtime.journal, self.settings.history if given == Retention() else given)

    def diff(self, name: str, *, flush: bool = True) -> Difference:
        """How the world differs from a build. Without `flush`, by the files as they are."""
        revision = self._runtime.journal.builds.standing(_checked_name(name))
        return looking.revision_against_world(self._runtime, revision, flush)

    def diff_file(self, file: Path | str, at: Where, *, flush: bool = True) -> Difference:
        """How the world differs from a file at a position."""
        path, placement = Path(file), as_placement(at)
        volume = placed(read_schematic(path), placement, path)
        tiles = tiles_of(placement.dimension, volume.box)
        return looking.against_world(self._runtime, tiles, lambda tile: volume.within(tile.box), flush)

    def capture(
        self,
        out: Path | str,
        start: Position | str,
        end: Position | str,
        dimension: str = "overworld",
        *,
        flush: bool = True,
    ) -> Capture:
        """Save a box of the live world as a `.schem`."""
        box, dimension, runtime = capture_box(Path(out), start, end), dimension_id(dimension), self._runtime
        if flush:
            runtime.freshen(tiles_of(dimension, box))
        volume = BuiltinReader(runtime.server.world()).read(dimension, box, looking.known_version(runtime))
        return save_capture(volume, Path(out))

    def status(self, name: str | None = None, limit: int = 20) -> Status:
        """The queue and the newest builds, or one. It reads the files as they are and sends no command."""
        return looking.status(self._runtime, name and _checked_name(name), max(limit, 0))

    def history(
        self, limit: int = 20, *, build: str | None = None, before: int | None = None
    ) -> list[JobResult]:
        """Jobs, newest first. `before` is a job id, for paging."""
        return self._runtime.journal.jobs.history(max(limit, 0), build and _checked_name(build), before)

    def blame(self, at: Position | str, dimension: str = "overworld", limit: int = 10) -> Blame:
        """The jobs that changed a cell, and who asked for them."""
        return looking.blame(self._runtime, parse_position(at), dimension_id(dimension), limit)

    def _order(self, kind: JobKind, guard: Guard | None = None, **fields: Any) -> Order:
        with explained(Order, kind):
            asker = {"front": self._front, "user": self._user, "policy": self.settings.policy}
            return Order.model_validate(
                {"kind": kind, "guard": guard or self.settings.guard, **asker, **fields}
            )

    def _submit(
        self,
        order: Order,
        key: str | None,
        wait: bool,
        progress: Listener | None,
        revision: tuple[RevisionDetails, Volume] | None = None,
    ) -> JobResult:
        journal, order.patient = self._runtime.journal, not wait
        with journal.transaction():
            job = self._job_with_key(key, order.kind)
            if job is None:
                if wait and journal.paused:
                    raise RefusedError("Writing is paused on this server.", "Run `mcmason resume` first.")
                if revision:
                    order.revision = journal.builds.add_revision(order.build or "", *revision)
                job = journal.jobs.add(order, key)
        return self._follow(job, wait, progress)

    def _follow(self, job: int, wait: bool, progress: Listener | None) -> JobResult:
        return self.wait(job, progress) if wait else self.job(job)

    def _job_with_key(self, key: str | None, kind: JobKind) -> int | None:
        job = None if key is None else self._runtime.journal.jobs.with_key(_checked_name(key, "key"))
        if job and job.order.kind != kind:
            raise InputError(
                f"The key {key!r} belongs to job {job.id}, a {job.order.kind}.",
                "Give each request its own key.",
            )
        return job.id if job else None


def _checked_name(name: str, what: str = "name") -> str:
    if not name.strip() or len(name) > _LONGEST_NAME or name != _printable(name):
        raise InputError(
            f"{name[:60]!r} cannot be a {what}.",
            f"Use 1 to {_LONGEST_NAME} characters, none of them control codes.",
        )
    return name


def _printable(text: str) -> str:
    """File names can hold line breaks, terminal codes and bytes that are no text at all."""
    return "".join("?" if unicodedata.category(each) in ("Cc", "Cs") else each for each in text)


def _user_name() -> str:
    try:
        return _printable(getpass.getuser())
    except (KeyError, OSError):  # a container's user often has no name
        return str(os.getuid())
