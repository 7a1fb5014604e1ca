"""The few facts that mcmason takes from `level.dat`."""

from pathlib import Path
from typing import NamedTuple

from mcmason.nbt import NbtError, loads
from mcmason.nbt.inflate import inflate

_MOST_BYTES = 64 << 20


class Level(NamedTuple):
    data_version: int | None
    enabled_packs: tuple[str, ...]
    saved_by_bukkit: bool


def read_level(world: Path) -> Level | None:
    # The game saves by renaming level.dat to level.dat_old, so for a moment only that one exists.
    for name in ("level.dat", "level.dat_old"):
        try:
            data = loads(inflate((world / name).read_bytes(), _MOST_BYTES)).get("Data")
        except (OSError, NbtError):
            continue
        if isinstance(data, dict):
            version, packs = data.get("DataVersion"), data.get("DataPacks")
            enabled = packs.get("Enabled") if isinstance(packs, dict) else None
            return Level(
                int(version) if isinstance(version, int) else None,
                tuple(map(str, enabled)) if isinstance(enabled, list) else (),
                "Bukkit.Version" in data,
            )
    return None
