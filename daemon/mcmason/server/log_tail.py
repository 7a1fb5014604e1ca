"""Reading on in `latest.log` from a bookmark, across rotation and truncation."""

import gzip
import io
import os
import zlib
from pathlib import Path
from typing import NamedTuple

_MOST_READ = 4 << 20
_SAMPLED = 256
_ARCHIVES_TRIED = 3


class Bookmark(NamedTuple):
    offset: int = 0
    checksum: int = 0
    """Of the file's start and of what lies before the offset. Inodes are reused, and copies get new ones."""


class Stretch(NamedTuple):
    lines: list[str]
    end: Bookmark
    follows_on: bool
    """It starts exactly at the bookmark. If not, it may be old text, or start within an entry."""


def read_on(path: Path, bookmark: Bookmark | None) -> Stretch | None:
    """Without a bookmark, only the present end. None if the log cannot be read, or ends within a line."""
    try:
        with path.open("rb") as log:
            size = os.fstat(log.fileno()).st_size
            if bookmark is None:
                return Stretch([], _bookmark(log, size), True)
            is_same = _bookmark(log, bookmark.offset) == bookmark
            start = bookmark.offset if is_same else 0
            skipped = max(0, size - start - _MOST_READ)
            log.seek(start + skipped)
            data = log.read(_MOST_READ * 2)
            if data and not data.endswith(b"\n"):
                return None
            end = _bookmark(log, start + skipped + len(data))
    except FileNotFoundError:
        return None if bookmark else Stretch([], Bookmark(), True)
    except OSError:
        return None
    before = b"" if is_same else _archived_after(path.parent, bookmark)
    data = (before or b"") + (data.partition(b"\n")[2] if skipped else data)
    # Only a line feed ends a line: `splitlines` would also cut at characters that players can type.
    lines = [each.removesuffix("\r") for each in data.decode(errors="replace").split("\n")[:-1]]
    return Stretch(lines, end, before is not None and not skipped)


def _bookmark(file: io.BufferedIOBase, offset: int) -> Bookmark:
    length = min(offset, _SAMPLED)
    file.seek(0)
    head = file.read(length)
    file.seek(offset - length)
    return Bookmark(offset, zlib.crc32(head + file.read(length)))


def _archived_after(folder: Path, bookmark: Bookmark) -> bytes | None:
    """The last lines of the file that was rotated away, which is packed a moment after it is renamed."""
    try:
        archives = sorted(folder.glob("[0-9]*.log*"), key=lambda each: each.stat().st_mtime_ns)
    except OSError:
        return None
    for archive in reversed(archives[-_ARCHIVES_TRIED:]):
        try:
            with gzip.open(archive) if archive.suffix == ".gz" else archive.open("rb") as old:
                if _bookmark(old, bookmark.offset) == bookmark:
                    rest = old.read(_MOST_READ)
                    return rest[: rest.rfind(b"\n") + 1]
        except (OSError, EOFError, zlib.error):
            continue
    return None
