"""What the server logs from one moment on."""

import os
import re
from pathlib import Path

# A message is matched from its start, since a player can type a line that holds one of the plugin's.
_LINE = re.compile(
    r"^\[[^\]]+\] \[[^\]]+/[A-Z]+\]: (?:\[[\w.]+\] (?=Invalid BlockState))?(.*?)\r?$", re.MULTILINE
)
_COLOUR = re.compile(r"§.|\x1b\[[\d;]*m")


class Transcript:
    """A missing or unreadable log says nothing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: tuple[int, bytes] | None = None
        self._offset = 0
        self.messages: list[str] = []
        self.rotations = 0
        """The log is replaced at midnight, and the last lines of the old one may be missed."""
        self._read(skip=True)

    def read_on(self) -> list[str]:
        """All messages so far."""
        self.messages += _LINE.findall(_COLOUR.sub("", self._read(skip=False).decode(errors="replace")))
        return self.messages

    def _read(self, skip: bool) -> bytes:
        try:
            with self._path.open("rb") as log:
                status = os.fstat(log.fileno())
                identity = (status.st_ino, log.readline(200))  # a new file can reuse the inode
                if skip:
                    self._offset = status.st_size
                elif identity != self._file or status.st_size < self._offset:
                    self._offset, self.rotations = 0, self.rotations + 1
                self._file = identity
                log.seek(self._offset)
                lines, end, _ = log.read().rpartition(b"\n")
        except OSError:
            return b""
        self._offset += len(lines) + len(end)
        return lines
