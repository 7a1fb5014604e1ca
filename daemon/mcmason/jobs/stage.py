"""A live server and its files, brought into step: chunks held, world saved, save checked."""

import shutil
import time
from collections.abc import Callable, Sequence

from mcmason.errors import UnavailableError
from mcmason.jobs.config import Timing
from mcmason.jobs.journal import Journal
from mcmason.jobs.tiles import Tile, chunks_of
from mcmason.server import Marks, Session
from mcmason.server.census import disagreements
from mcmason.server.log import SaveLog
from mcmason.volume import Box, Volume
from mcmason.world import BuiltinReader, WorldFolder, WorldReader

LEAST_FREE_BYTES = 64 << 20

_LOOKS = 4
_FRESH_SECONDS = 2
_POLL_SECONDS = 0.05


class Stage:
    def __init__(
        self,
        session: Session,
        world: WorldFolder,
        log: SaveLog,
        journal: Journal,
        timing: Timing,
        while_waiting: Callable[[], None],
    ) -> None:
        """`while_waiting` is called often during a wait, and may raise to end it."""
        self.session, self.world, self.timing = session, world, timing
        self._log, self._journal, self._while_waiting = log, journal, while_waiting
        self._marks = Marks(session, journal)
        self._fresh_until = 0.0
        self.flushes = 0

    @property
    def data_version(self) -> int:
        return self.session.dialect.data_version

    def hold(self, tiles: Sequence[Tile]) -> None:
        if self._marks.hold(chunks_of(tiles)):
            self._fresh_until = 0

    def release(self) -> None:
        """Let go of every chunk, for good."""
        self.hold([])
        if self._marks.unsaved:
            self.flush()

    def abandon(self) -> None:
        """Let go of every chunk after a failure, saving that only if it takes no waiting."""
        self.hold([])
        if self._marks.unsaved and not self.session.players_online and not self._log.saving_is_off():
            self.flush()

    def read(self, tile: Tile, reader: WorldReader) -> Volume:
        return reader.read(tile.key.dimension, tile.with_margin, self.data_version)

    def look(
        self, tiles: Sequence[Tile], reader: WorldReader | None = None, flush: bool = True
    ) -> list[Volume]:
        """The tiles with their margins, from files that the live server agrees with."""
        self.hold(tiles)
        reader = reader or BuiltinReader(self.world)
        earlier: Sequence[Volume | None] = [None] * len(tiles)
        for attempt in range(_LOOKS):
            doubtful = attempt > 0 or self._log.has_failed()
            if doubtful:  # the game counts a chunk as saved even if writing it failed, and never retries
                for key, box in tiles:
                    for command in self.session.dialect.touches(box):
                        self.session.run(command, key.dimension)
            if doubtful or (flush and time.monotonic() > self._fresh_until):
                self.flush()
            views = [self.read(tile, reader) for tile in tiles]
            stale = next(filter(None, map(self._stale_part, tiles, views, earlier)), None)
            if stale is None:
                return views
            earlier = views
        raise UnavailableError(
            f"After saving, the files in {self.world.path} still do not match the live server at {stale}.",
            "Check the server's log and disk, and that this folder belongs to the server on that RCON port.",
        )

    def flush(self) -> None:
        self._wait_for_turn()
        if (free := shutil.disk_usage(self.world.path).free) < LEAST_FREE_BYTES:
            raise UnavailableError(
                f"Only {free >> 20} MB are free on the world's disk, so a save could fail unnoticed.",
                "Free some disk space.",
            )
        self.flushes += 1
        worked = self.session.ask(_save_outcome, "save-all flush")
        self._journal.set_note("flushed_at", time.time())
        if (failure := self._log.new_failure()) or not worked:
            raise UnavailableError(
                f"The server could not save the world{f' ({failure})' if failure else ''}.",
                "Check its log, its disk space and the world folder's permissions.",
            )
        self._marks.saved()
        self._fresh_until = time.monotonic() + _FRESH_SECONDS

    def wait(self, seconds: float, until: Callable[[], bool] = lambda: False) -> bool:
        """Returns whether `until` came true in time."""
        deadline = time.monotonic() + seconds
        while not until():
            if (remaining := deadline - time.monotonic()) <= 0:
                return False
            self._while_waiting()
            time.sleep(min(remaining, _POLL_SECONDS))
        return True

    def _wait_for_turn(self) -> None:
        if self.session.count_players():
            since = max(0, time.time() - (self._journal.note("flushed_at") or 0))
            self.wait(self.timing.flush_interval_seconds - since)
        if not self.wait(self.timing.patience_seconds, until=lambda: not self._log.saving_is_off()):
            raise UnavailableError(
                "Saving is turned off on the server, probably by a backup, and a save now would write under it.",
                "Wait for the backup to end, or run `save-on`.",
            )

    def _stale_part(self, tile: Tile, view: Volume, earlier: Volume | None) -> Box | None:
        if unknown := view.bounds(~view.is_set):
            return unknown
        for part in disagreements(self.session, tile.key.dimension, view, tile.box):
            # Where players or water keep changing things, files that move with each save are as good as it gets.
            if (
                earlier is None
                or not earlier.is_set.all()
                or view.within(part).same_states(earlier.within(part)).all()
            ):
                return part
        return None


def _save_outcome(reply: str) -> bool | None:
    return False if "Unable to save" in reply else True if "Saved the game" in reply else None
