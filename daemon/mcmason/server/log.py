"""What the server's log says about saving, which RCON does not tell."""

import os
import re
from pathlib import Path

# Anchored on the whole prefix, since a player can type a line that looks like one of these.
_SAVING = re.compile(
    rb"^\[[^\]]+\] \[[^\]]+/INFO\]: (?:\[[\w@]+: )?Automatic saving is now (enabled|disabled)\]?\r?$",
    re.MULTILINE,
)
_FAILURE = re.compile(
    rb"^\[[^\]]+\] \[[^\]]+/ERROR\]: (?:\[\w+\] )?(Failed to (?:save|store|write) chunk.*)", re.MULTILINE
)
_FIRST_LOOK_BYTES = 8 << 20


class SaveLog:
    """Follows `latest.log`, across rotation. A missing or unreadable log says nothing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: tuple[int, bytes] | None = None
        self._offset = 0
        self._saving_is_off = self._has_failed = False

    def has_failed(self) -> bool:
        """Whether a chunk has failed to save since this log began."""
        self._read_on()
        return self._has_failed

    def saving_is_off(self) -> bool:
        self._read_on()
        return self._saving_is_off

    def new_failure(self) -> str | None:
        """The first chunk that failed to save since any method was last called."""
        found = _FAILURE.search(self._read_on())
        return found[1].decode(errors="replace").strip() if found else None

    def _read_on(self) -> bytes:
        try:
            with self._path.open("rb") as log:
                status = os.fstat(log.fileno())
                identity = (status.st_ino, log.readline(200))  # a new file can reuse the inode
                if identity != self._file or status.st_size < self._offset:
                    self._file, self._saving_is_off, self._has_failed = identity, False, False
                    self._offset = max(0, status.st_size - _FIRST_LOOK_BYTES)
                log.seek(self._offset)
                lines = log.read().rpartition(b"\n")
        except OSError:
            return b""
        self._offset += len(lines[0]) + len(lines[1])
        self._has_failed |= bool(_FAILURE.search(lines[0]))
        for switch in _SAVING.findall(lines[0]):
            self._saving_is_off = switch == b"disabled"
        return lines[0]
