"""Finding what is wrong with a set-up, and saying how to mend it."""

import os
import platform
import shutil
import time
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

from filelock import Timeout
from pydantic import BaseModel

from mcmason.blocks import release_name
from mcmason.errors import MasonError, SetupError
from mcmason.jobs.stage import LEAST_FREE_BYTES
from mcmason.jobs.tiles import tiles_of
from mcmason.server import (
    OVERWORLD,
    Dialect,
    PlacerName,
    RconOverrides,
    ServerFolder,
    TemplateFolder,
    dimension_id,
)
from mcmason.server.log import SaveLog
from mcmason.service.front import FrontMason
from mcmason.service.placement import Placement
from mcmason.service.runtime import Runtime
from mcmason.service.self_test import try_placer
from mcmason.volume import Box, Position
from mcmason.world import WorldFolder, verifying_reader

Outcome = Literal["ok", "warning", "problem", "skipped"]

_AMPLE_FREE_BYTES = 1 << 30
_LEVEL_LAG_SECONDS = 1
_AS_SERVER_USER = "Run mcmason as the server's user."


class Check(BaseModel):
    name: str
    outcome: Outcome
    message: str
    hint: str = ""


class Checkup(BaseModel):
    checks: list[Check]
    healthy: bool
    """No check found a problem. Warnings do not count."""
    versions: dict[str, str]


def examine(
    mason: FrontMason, self_test_at: Position | str | None = None, dimension: str = "overworld"
) -> Checkup:
    """Makes the server save, and changes no block unless `self_test_at` is given.

    Raises only InputError, for a position or dimension that makes no sense.
    """
    placement = None if self_test_at is None else Placement.checked(at=self_test_at, dimension=dimension)
    examination = _Examination(mason, dimension_id(dimension))
    try:
        examination.check_set_up()
        if placement:
            examination.self_test(placement)
    finally:
        examination.close()
    checks = list(examination.checks.values())
    return Checkup(checks=checks, healthy=not examination.has_problems, versions=examination.versions)


class _Finding(NamedTuple):
    outcome: Outcome
    message: str
    hint: str = ""


class _Examination:
    def __init__(self, mason: FrontMason, dimension: str) -> None:
        self._mason, self._settings, self._dimension = mason, mason.settings, dimension
        self.checks: dict[str, Check] = {}
        self.versions = {
            "mcmason": version("mcmason"),
            "python": platform.python_version(),
            "os": platform.platform(),
        } | dict.fromkeys(("game", "flavor", "reader"), "unknown")

    @property
    def has_problems(self) -> bool:
        return any(check.outcome == "problem" for check in self.checks.values())

    def check_set_up(self) -> None:
        self._run("server folder", self._server_folder)
        self._run("rcon settings", self._rcon_settings, "server folder")
        self._run("broadcast", self._broadcast, "server folder")
        self._run("world", self._world_folder, "server folder")
        self._run("region files", self._region_files, "world")
        self._run("templates", self._templates, "world")
        self._run("state folder", self._state_folder, "server folder")
        self._run("free space", self._free_space, "world")
        self._run("saving", self._saving, "server folder")
        self._run("writing", self._writing, "state folder")
        self._run("jobs", self._jobs, "state folder")
        self._run("connection", self._connection, "rcon settings", "world", "state folder")
        self._run("same server", self._same_server, "connection", "region files", "free space", "saving")
        self._run("game version", self._game_version, "connection")
        self._run("reader", self._reader, "same server")

    def self_test(self, placement: Placement) -> None:
        placers: list[PlacerName] = ["fill", "template"]
        if self._settings.server and any(self._settings.server_folder.glob("plugins/*WorldEdit/")):
            placers.append("worldedit")
        for placer in placers:
            self._run(f"self-test {placer}", partial(self._try_placer, placement, placer))

    def close(self) -> None:
        if "_runtime" in vars(self):
            self._runtime.journal.database.close()

    def _run(self, name: str, probe: Callable[[], _Finding], *needs: str) -> None:
        unmet = [need for need in needs if self.checks[need].outcome in ("problem", "skipped")]
        try:
            finding = _Finding("skipped", f"Needs the {unmet[0]} check to pass.") if unmet else probe()
        except MasonError as error:
            finding = _Finding("problem", error.message, error.hint)
        except OSError as error:
            finding = _Finding(
                "problem", f"{error.filename} cannot be used: {error.strerror}.", _AS_SERVER_USER
            )
        self.checks[name] = Check(name=name, **finding._asdict())

    @cached_property
    def _runtime(self) -> Runtime:
        """A job waits for a server that is away; a doctor says so at once."""
        timing = self._settings.timing.model_copy(update={"patience_seconds": 0})
        changes: dict[str, object] = {"timing": timing}
        if self.checks["rcon settings"].outcome == "problem":  # the journal can be checked without them
            changes["rcon_password_file"] = None
        return Runtime(self._settings.model_copy(update=changes))

    @cached_property
    def _server(self) -> ServerFolder:
        return ServerFolder(self._settings.server_folder, RconOverrides())

    @cached_property
    def _world(self) -> WorldFolder:
        return self._server.world()

    @property
    def _dialect(self) -> Dialect:
        """As the writer found it when it last connected."""
        return Dialect(**self._runtime.journal.note("server"))

    @property
    def _sample_box(self) -> Box:
        """Inside one chunk, margin and all, and tall enough to hold the ground of most worlds."""
        bottom = 0 if self._world.has_data_packs() else self._dialect.usual_heights(OVERWORLD)[0]
        return Box((1, bottom + 1, 1), (14, 100, 14))

    def _server_folder(self) -> _Finding:
        self._server.properties()
        return _Finding("ok", f"{self._server.path} has a server.properties.")

    def _rcon_settings(self) -> _Finding:
        address = ServerFolder(self._server.path, self._settings.rcon).address()
        return _Finding("ok", f"RCON is turned on, at {address.host}:{address.port}.")

    def _broadcast(self) -> _Finding:
        if self._server.properties().get("broadcast-rcon-to-ops", "true").lower() != "true":
            return _Finding("ok", "RCON commands are not shown to operators.")
        return _Finding(
            "warning",
            "Every command that mcmason sends will show in the chat of each operator online.",
            "Set broadcast-rcon-to-ops=false in server.properties, then restart the server.",
        )

    def _world_folder(self) -> _Finding:
        saved_by = self._world.data_version()
        if saved_by is None:
            raise SetupError(
                f"{self._world.path / 'level.dat'} is missing, damaged or not readable.",
                f"Start the server once so that it saves. {_AS_SERVER_USER}",
            )
        self.versions["game"] = release_name(saved_by)
        return _Finding("ok", f"{self._world.path} was saved by Minecraft {release_name(saved_by)}.")

    def _region_files(self) -> _Finding:
        dimensions = {OVERWORLD, dimension_id("nether"), dimension_id("end"), self._dimension}
        folders = filter(Path.is_dir, map(self._world.region_folder, sorted(dimensions)))
        files = [file for folder in folders for file in folder.iterdir() if file.suffix in (".mca", ".mcc")]
        if closed := [file for file in files if not os.access(file, os.R_OK)]:
            raise SetupError(
                f"{len(closed)} of {len(files)} region files cannot be read, such as {closed[0]}.",
                _AS_SERVER_USER,
            )
        return _Finding("ok", f"Every region file can be read ({len(files)} found).")

    def _templates(self) -> _Finding:
        dialect, folder = Dialect("vanilla", self._world.data_version() or 0), self._world.path / "generated"
        if not dialect.has_templates:
            return _Finding("skipped", "Templates need Minecraft 1.19, so every build goes as fills.")
        if TemplateFolder(self._world.path, dialect).writable:
            return _Finding("ok", f"Templates can be written to {folder}.")
        return _Finding(
            "warning",
            f"Templates cannot be written to {folder}, so every build goes as fills, which is slower.",
            f"{_AS_SERVER_USER} Under systemd, the folder must be within ReadWritePaths.",
        )

    def _state_folder(self) -> _Finding:
        folder = self._runtime.journal.database.folder
        # SQLite's side files come and go, so one that has vanished is no fault.
        for path in (folder, *folder.iterdir()):
            if not os.access(path, os.R_OK | os.W_OK) and path.exists():
                raise SetupError(
                    f"{path} cannot be written.", f"Give it to the server's user. {_AS_SERVER_USER}"
                )
        if os.name == "posix" and folder.stat().st_mode & 0o002:
            return _Finding(
                "warning",
                f"Anyone on this machine can write to {folder}, and so act as an operator.",
                f"Run: chmod 700 {folder}",
            )
        return _Finding("ok", f"The journal is in {folder}.")

    def _free_space(self) -> _Finding:
        folders = filter(os.path.isdir, (self._world.path, self._settings.state_folder))
        free, folder = min((shutil.disk_usage(each).free, each) for each in folders)
        message = f"{free >> 20:,} MB are free at {folder}."
        if free >= _AMPLE_FREE_BYTES:
            return _Finding("ok", message)
        hint = (
            f"Free some disk space. Jobs need {LEAST_FREE_BYTES >> 20} MB, since a save can fail unnoticed."
        )
        return _Finding("problem" if free < LEAST_FREE_BYTES else "warning", message, hint)

    def _saving(self) -> _Finding:
        log = self._server.log
        if not os.access(log, os.R_OK):
            return _Finding(
                "warning",
                f"{log} cannot be read, so a backup's `save-off` would go unnoticed.",
                f"Let the server write its log there. {_AS_SERVER_USER}",
            )
        if SaveLog(log).saving_is_off():
            return _Finding(
                "problem",
                "Saving is turned off on the server, and jobs do not run meanwhile.",
                "Wait for the backup to end, or run `save-on`.",
            )
        return _Finding("ok", "Saving is on, as far as the log shows.")

    def _writing(self) -> _Finding:
        if self._runtime.journal.paused:
            return _Finding("warning", "Writing is paused, so no job runs.", "Run `mcmason resume`.")
        daemon = "A daemon is running" if self._runtime.daemon_running else "No daemon is running"
        return _Finding("ok", f"Writing is not paused. {daemon}.")

    def _jobs(self) -> _Finding:
        pending = self._runtime.journal.jobs.pending()
        if not pending:
            return _Finding("ok", "No job is unfinished.")
        listed = ", ".join(f"job {job.id} ({job.state})" for job in pending[:5])
        more = f" and {len(pending) - 5} more" if len(pending) > 5 else ""
        return _Finding(
            "warning",
            f"Unfinished: {listed}{more}.",
            "The daemon, or the next command that builds, finishes them. `mcmason cancel JOB` stops one.",
        )

    def _connection(self) -> _Finding:
        if self._writer_is_busy():
            return _Finding(
                "skipped", "A job is using the connection.", "Run doctor again when it has ended."
            )
        self._runtime.freshen([])  # logs in, and saves nothing
        dialect = self._dialect
        self.versions |= {"game": release_name(dialect.data_version), "flavor": dialect.flavor}
        whose = "the daemon's" if self._runtime.daemon_running else "the"
        return _Finding("ok", f"A {dialect.flavor} server answers and accepts {whose} password.")

    def _writer_is_busy(self) -> bool:
        try:
            with self._runtime.writer.lock.acquire(timeout=0):
                return False
        except Timeout:
            return any(job.state == "running" for job in self._runtime.journal.jobs.pending())

    def _same_server(self) -> _Finding:
        """Two worlds can be alike block for block, but a save rewrites only its own level.dat."""
        level = self._world.path / "level.dat"
        before, last_save = _stamp(level), self._runtime.journal.note("flushed_at")
        try:
            self._runtime.freshen(tiles_of(OVERWORLD, self._sample_box))
        except MasonError:
            saved = self._runtime.journal.note("flushed_at") != last_save
            if not saved or _changes(level, before):
                raise
        else:
            if _changes(level, before):
                return _Finding("ok", "A save reaches this folder, and its files agree with the live world.")
        return _Finding(
            "problem",
            f"The server saved, but {level} was not rewritten: this folder belongs to a different server.",
            "Give each server its own rcon.port, and check --server, rcon_host and rcon_port. "
            "If they are right, look in the server's log for a failed save.",
        )

    def _game_version(self) -> _Finding:
        game = f"Minecraft {release_name(self._dialect.data_version)}"
        if self._dialect.has_strict:
            return _Finding("ok", f"{game} places blocks exactly as given.")
        return _Finding(
            "warning",
            f"{game} has no `strict`, so placing sets off physics and some blocks may pop or reshape.",
            "Verification reports any that do. From 1.21.5 on, blocks are placed exactly.",
        )

    def _reader(self) -> _Finding:
        reader = verifying_reader(self._world)
        reader.read(OVERWORLD, self._sample_box)
        self.versions["reader"] = reader.name
        if find_spec("amulet") and "amulet" not in reader.name:
            return _Finding(
                "warning",
                "amulet-core is installed but cannot read this world, so the built-in reader verifies.",
                "Install it through the amulet extra, which pins versions that work together.",
            )
        return _Finding("ok", f"Builds are verified by the {reader.name} reader.")

    def _try_placer(self, placement: Placement, placer: PlacerName) -> _Finding:
        if self.has_problems:
            return _Finding("skipped", "Nothing is built until the problems above are mended.")
        if self.checks["same server"].outcome != "ok":
            return _Finding(
                "problem", "A job kept the self-test from starting.", "Try again when it has ended."
            )
        if placer == "template" and self.checks["templates"].outcome != "ok":
            return _Finding("skipped", self.checks["templates"].message)
        summary, caveats = try_placer(self._mason, placement, placer, self._dialect.data_version)
        return _Finding("warning" if caveats else "ok", " ".join([summary, *caveats]))


def _stamp(file: Path) -> tuple[int, int]:
    """The game replaces level.dat by renaming, so for a moment there is none."""
    for _ in _polls():
        try:
            status = file.stat()
        except FileNotFoundError:
            continue
        return status.st_ino, status.st_mtime_ns
    raise SetupError(f"{file} is missing.", "Start the server once so that it saves.")


def _changes(file: Path, earlier: tuple[int, int]) -> bool:
    return any(_stamp(file) != earlier for _ in _polls())


def _polls() -> Iterator[None]:
    deadline = time.monotonic() + _LEVEL_LAG_SECONDS
    yield
    while time.monotonic() < deadline:
        time.sleep(0.05)
        yield
