"""A copy of a world's files, and putting it back."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mcmason.sandbox.layout import Layout

# Named one by one, as a bare world shares its folder with the server's settings, logs and other tools' state.
_PARTS = ("level.dat", "region", "entities", "poi", "data", "generated", "DIM-1", "DIM1", "dimensions")


@dataclass(frozen=True)
class Backup:
    files: Mapping[Path, bytes] = field(repr=False)
    """By their paths within the server's folder."""


def take_backup(layout: Layout) -> Backup:
    files = (each for part in _parts(layout) for each in (part, *part.rglob("*")) if each.is_file())
    return Backup({each.relative_to(layout.folder): each.read_bytes() for each in files})


def restore_backup(layout: Layout, backup: Backup) -> None:
    for part in _parts(layout):
        if part.is_dir():
            shutil.rmtree(part)
        else:
            part.unlink(missing_ok=True)
    for name, contents in backup.files.items():
        path = layout.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)


def _parts(layout: Layout) -> list[Path]:
    return [world / name for world in layout.level_folders() for name in _PARTS]
