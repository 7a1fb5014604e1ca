"""logs/latest.log, in the game's line format. As there, a line break in a message is written as it is."""

import contextlib
import gzip
import itertools
import time
from pathlib import Path


class Log:
    def __init__(self, server_folder: Path) -> None:
        self._path = server_folder / "logs" / "latest.log"
        self._path.parent.mkdir(exist_ok=True)
        self._open()

    def write(self, message: str, level: str = "INFO", thread: str = "Server thread") -> None:
        line = f"[{time.strftime('%H:%M:%S')}] [{thread}/{level}]: {message}\n"
        with contextlib.suppress(OSError):  # a full disk does not stop the game
            if self._day != _date():  # the first line after midnight starts the new file
                self._file.close()
                self._open()
            self._file.write(line.encode(errors="replace"))

    def end_day(self) -> None:
        self._day = _date(time.time() - 24 * 60 * 60)

    def close(self) -> None:
        self._file.close()

    def _open(self) -> None:
        """The old file is packed and removed, so a reader that keeps it open sees no more."""
        with contextlib.suppress(OSError):
            day = _date(self._path.stat().st_mtime)
            names = (self._path.with_name(f"{day}-{number}.log.gz") for number in itertools.count(1))
            archive = next(each for each in names if not each.exists())
            archive.write_bytes(gzip.compress(self._path.read_bytes(), compresslevel=1))
        self._path.unlink(missing_ok=True)
        self._file, self._day = self._path.open("ab", buffering=0), _date()


def _date(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))
