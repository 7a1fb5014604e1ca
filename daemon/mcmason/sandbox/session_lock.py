"""session.lock, held the way Java holds it, so that the sandbox and a real server keep each other out."""

import struct
import sys
from pathlib import Path
from typing import BinaryIO

from mcmason.errors import SetupError

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl


def lock_world(world: Path) -> BinaryIO:
    """The lock lasts until the file returned is closed."""
    world.mkdir(parents=True, exist_ok=True)
    file = (world / "session.lock").open("ab", buffering=0)
    try:
        _lock(file.fileno())
    except OSError:
        file.close()
        raise SetupError(
            f"Another server is using the world in {world}.", "Stop it, or give the sandbox a copy."
        ) from None
    file.truncate(0)
    file.write("\N{SNOWMAN}".encode())
    return file


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    elif sys.platform == "linux":
        # Unlike a plain POSIX lock, this kind also keeps out a second sandbox in the same process.
        fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", fcntl.F_WRLCK, 0, 0, 0, 0))
    else:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
