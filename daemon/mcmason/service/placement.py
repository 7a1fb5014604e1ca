"""Where and how a file goes into the world."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from mcmason.blocks import AIRS, Mirror, foreign_properties
from mcmason.errors import InputError
from mcmason.formats import Schematic
from mcmason.jobs.config import Coordinates, Dimension, Table
from mcmason.plan import turned, with_true_version
from mcmason.server import OVERWORLD
from mcmason.service.user_files import explained
from mcmason.volume import UNSET, Position, Volume, shifted


class Placement(Table):
    at: Coordinates
    """The lowest corner after turning or, with `anchor="origin"`, the file's own paste point."""
    dimension: Dimension = OVERWORLD
    rotate: Literal[0, 90, 180, 270] = 0
    """Clockwise, seen from above."""
    mirror: Mirror | None = None
    """The axis that is negated, before rotating."""
    air: Literal["place", "skip"] = "place"
    anchor: Literal["corner", "origin"] = "corner"

    @classmethod
    def checked(cls, **values: Any) -> "Placement":
        """Like the constructor, but any mistake raises InputError."""
        with explained(cls, "Placement"):
            return cls(**values)


Where = Placement | Position | str
"""A placement, or just its position."""


def as_placement(where: Where) -> Placement:
    return where if isinstance(where, Placement) else Placement.checked(at=where)


def placed(schematic: Schematic, placement: Placement, file: Path) -> Volume:
    volume = with_true_version(replace(schematic.volume, entities=())).moved_to(schematic.offset)
    volume = turned(volume, placement.rotate // 90, placement.mirror)
    volume = volume.moved_to(
        shifted(volume.origin, placement.at) if placement.anchor == "origin" else placement.at
    )
    if placement.air == "skip":
        volume = volume.mapped(lambda state: UNSET if state in AIRS else state)
    if not volume.cells.any():
        raise InputError(f"{file.name} has no blocks to place.", "Check that the right selection was saved.")
    return volume


def warnings_of(schematic: Schematic) -> list[str]:
    """What the file holds that will not be placed."""
    warnings, volume = list(schematic.warnings), schematic.volume
    if schematic.entity_count:
        warnings.append(f"Entities are not placed; the file has {schematic.entity_count}.")
    if keys := {
        key for state in volume.palette[1:] for key in foreign_properties(state, volume.data_version)
    }:
        warnings.append(
            f"Properties that the game does not have are ignored: {', '.join(sorted(keys)[:12])}."
        )
    return warnings
