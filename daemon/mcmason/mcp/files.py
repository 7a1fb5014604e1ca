"""Which file a tool call means, and whether it may be read."""

import os
from pathlib import Path

from mcmason.errors import InputError, RefusedError
from mcmason.service.settings import Settings


def locate(file: str, settings: Settings) -> Path:
    """The file need not exist: a retry by key is answered even if it has gone since."""
    if not file or not file.isprintable():
        raise InputError(f"{file[:60]!r} is not a file name.", "Give the path of a schematic.")
    given = os.path.expanduser(file)  # noqa: PTH111 - Path.expanduser raises for an unknown user
    places = [_real(folder.expanduser() / given) for folder in (settings.folder, Path.cwd())]
    if settings.mcp_folders:
        allowed = [_real(folder.expanduser()) for folder in (settings.folder, *settings.mcp_folders)]
        places = [place for place in places if any(map(place.is_relative_to, allowed))]
        if not places:
            raise RefusedError(
                f"{file} is outside the folders that tools may read.",
                f"Put it in one of: {', '.join(map(str, allowed))}.",
            )
    return next(filter(os.path.exists, places), places[0])


def _real(path: Path) -> Path:
    """Unlike Path.resolve, it does not raise on a loop of links."""
    return Path(os.path.realpath(path))
