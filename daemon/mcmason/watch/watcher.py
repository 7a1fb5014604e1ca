"""One look at the folder: which files are whole, whose builds they are, and what to tell their owners."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from mcmason.errors import InputError, MasonError, RefusedError, SetupError, UnavailableError
from mcmason.formats import IncompleteFileError
from mcmason.service.front import FrontMason
from mcmason.watch import status
from mcmason.watch.folder import Drop, Folder
from mcmason.watch.ledger import Ledger, Notes
from mcmason.watch.names import printable
from mcmason.watch.numbering import named
from mcmason.watch.placement_file import Options, read_options
from mcmason.watch.status import FileStatus
from mcmason.watch.status_files import StatusFiles

logger = logging.getLogger(__name__)

_QUIET_SECONDS = 1
"""How long a file must be unchanged before it is read, or gone before it is forgotten."""
_STALLED_UPLOAD_SECONDS = 30
_REHASH_SECONDS = 600
"""Some mounts keep times too coarsely to show every change."""


@dataclass
class _Tracked:
    """One version of a file. Any change to it or its placement file starts a new one."""

    drop: Drop
    changed_at: float
    missing_since: float | None = None
    hashed_at: float | None = None
    content: str | None = None
    placements: list[Options] | None = None
    """None until it has been read, and if it cannot be."""
    builds: list[str] | None = None
    """The builds that it asks for. None until they are its own."""
    submitted: tuple[str, ...] = ()
    error: MasonError | None = None


class Watcher:
    def __init__(self, mason: FrontMason, clock: Callable[[], float] = time.monotonic) -> None:
        self.folder = Folder(mason.settings.folder)
        self._clock, self._guard = clock, mason.settings.guard
        self._notes = Notes(mason)
        self._ledger = Ledger(mason, self._notes, self.folder)
        self._statuses = StatusFiles(self.folder, self._notes)
        self._tracked: dict[str, _Tracked] = {}
        self._complaints: set[str] = set()

    def poll(self, carry_on: Callable[[], bool] = lambda: True) -> bool:
        """Returns whether something is under way. `carry_on` is asked between files."""
        now = self._clock()
        self._track(self.folder.scan(), now)
        complaints = {f"{self.folder.root / each} cannot be listed." for each in self.folder.unreadable}
        busy = False
        for tracked in self._tracked.values():
            if not carry_on():
                break
            try:
                busy |= tracked.missing_since is not None or self._attend(tracked, now)
            except MasonError as error:  # the journal's trouble, not the file's, so it is tried again
                complaints.add(f"{error.message} {error.hint}")
        for complaint in complaints - self._complaints:
            logger.warning("%s", printable(complaint))
        self._complaints = complaints
        return busy

    def _track(self, drops: dict[str, Drop], now: float) -> None:
        # Editors save by deleting and creating; in that gap a file must not lose its builds to another.
        for file, tracked in list(self._tracked.items()):
            if file in drops:
                tracked.missing_since = None
            elif tracked.missing_since is None:
                tracked.missing_since = now
            elif now - tracked.missing_since >= _QUIET_SECONDS:
                del self._tracked[file]
                self._statuses.withdraw(file)
                with suppress(MasonError):
                    self._notes.set("had_options", printable(file), None)
        for file, drop in drops.items():
            if file not in self._tracked or self._tracked[file].drop != drop:
                self._tracked[file] = _Tracked(drop, now)

    def _attend(self, tracked: _Tracked, now: float) -> bool:
        name = tracked.drop.name
        try:
            report = status.ARRIVING if now - tracked.changed_at < _QUIET_SECONDS else self._act(tracked, now)
        except (UnavailableError, SetupError) as error:
            held_up = FileStatus("waiting", error.message, error.hint, error_type=error.kind)
            self._statuses.publish(name, held_up, self._tracked)
            raise
        except Exception as error:
            logger.exception("%s met a bug", printable(name.file))
            tracked.error = MasonError(f"Unexpected {type(error).__name__}.", "Please report the log.")
            tracked.hashed_at, tracked.submitted = now, ()
            report = status.of_error(tracked.error, [])
        self._statuses.publish(name, report, self._tracked)
        return report == status.ARRIVING or _is_under_way(report)

    def _act(self, tracked: _Tracked, now: float) -> FileStatus:
        name = tracked.drop.name
        if tracked.hashed_at is None or now - tracked.hashed_at > _REHASH_SECONDS:
            self._read(tracked, now)
        if tracked.error is None and tracked.builds is None:
            if not tracked.placements:
                return status.without_position(name)
            if self._lost_its_placement_file(tracked):
                return status.without_placement_file(name)
            try:
                builds = self._claim(tracked, tracked.placements)
            except (InputError, RefusedError) as clash:  # not remembered: it ends when the other file goes
                return status.of_error(clash, [])
            self._submit(tracked, builds)
        if (
            isinstance(tracked.error, IncompleteFileError)
            and now - tracked.changed_at < _STALLED_UPLOAD_SECONDS
        ):
            return status.ARRIVING
        outcomes = [self._ledger.outcome(build) for build in tracked.submitted]
        if tracked.error:
            return status.of_error(tracked.error, [job for _, job in outcomes if job])
        return status.of_outcomes(outcomes)

    def _read(self, tracked: _Tracked, now: float) -> None:
        tracked.hashed_at = now
        try:
            content = self.folder.digest(tracked.drop.name.file)
            placements = read_options(self.folder, tracked.drop, self._guard)
        except MasonError as error:
            tracked.error, tracked.content, tracked.placements = error, None, None
            return
        if (content, placements) != (tracked.content, tracked.placements):
            tracked.content, tracked.placements = content, placements
            tracked.error, tracked.builds, tracked.submitted = None, None, ()

    def _lost_its_placement_file(self, tracked: _Tracked) -> bool:
        """Deleting one must not turn a build back, copy it under another name, or carry out a dry run."""
        file = printable(tracked.drop.name.file)
        if not tracked.drop.placement_files and self._notes.get("had_options", file) == tracked.content:
            return True
        self._notes.set("had_options", file, tracked.content if tracked.drop.placement_files else None)
        return False

    def _claim(self, tracked: _Tracked, placements: list[Options]) -> dict[str, Options]:
        """All of a file's builds, or none. Raises RefusedError if one is another file's."""
        name = tracked.drop.name
        builds, slots = named(name.build, placements, self._notes.get("slots", name.build) or [])
        # Numbered builds go with the plain name, whether or not that one is still listed.
        claims = [name.build, *builds] if any(each.name is None for each in placements) else list(builds)
        for build in claims:
            owner = self._tracked.get(self._notes.get("owner", build))
            if owner and owner is not tracked and self._keeps(owner, build):
                raise RefusedError(
                    f"The build {build!r} already comes from {owner.drop.name.file}.",
                    "Rename this file to build a second one, or delete the other to replace its build.",
                )
        for build in claims:
            self._notes.set("owner", build, name.file)
        self._notes.set("slots", name.build, slots or None)
        return builds

    def _keeps(self, owner: _Tracked, build: str) -> bool:
        """A file lets go of a name only once it no longer asks for it and nothing stands under it."""
        if owner.placements is None or build in (owner.builds or ()):
            return True
        asked = {each.name or owner.drop.name.build for each in owner.placements}
        return build in asked or self._ledger.stands(build)

    def _submit(self, tracked: _Tracked, builds: dict[str, Options]) -> None:
        submitted = []
        for build, options in builds.items():
            try:
                self._ledger.submit_if_new(build, tracked.drop, tracked.content or "", options)
            except (InputError, RefusedError) as error:
                tracked.error = error
                break
            submitted.append(build)
        tracked.builds, tracked.submitted = list(builds), tuple(submitted)


def _is_under_way(report: FileStatus) -> bool:
    """A job that carries an error waits for the server, which can take days."""
    return any(job.state in status.PENDING and job.error is None for job in report.jobs)
