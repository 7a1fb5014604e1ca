"""Writing a file so that nobody sees it half written."""

import contextlib
import os
import secrets
from pathlib import Path

from mcmason.errors import InputError


def replace_file(path: Path, content: bytes) -> None:
    # Hidden and ending in .tmp, so that a folder watcher passes over it.
    temporary = path.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        with temporary.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        hint = "Check that its folder exists, may be written to and has room."
        raise InputError(f"{path} cannot be written: {str(error.strerror).lower()}.", hint) from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
