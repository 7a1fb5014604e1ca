"""logs/latest.log, in the game's line format."""

import time
from pathlib import Path


class Log:
    def __init__(self, server_folder: Path) -> None:
        path = server_folder / "logs" / "latest.log"
        path.parent.mkdir(exist_ok=True)
        path.unlink(
            missing_ok=True
        )  # the game starts a new file, so a reader that keeps it open sees no more
        self._file = path.open("ab", buffering=0)

    def write(self, message: str, level: str = "INFO", thread: str = "Server thread") -> None:
        line = f"[{time.strftime('%H:%M:%S')}] [{thread}/{level}]: {message}\n"
        try:
            self._file.write(line.encode(errors="replace"))
        except OSError:  # a full disk does not stop the game
            return

    def close(self) -> None:
        self._file.close()
