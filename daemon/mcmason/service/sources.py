"""What can be built: a file, or an object of the mcschematic package."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from mcmason.formats import Schematic, from_mcschematic, read_schematic
from mcmason.service.names import printable


class MCSchematicLike(Protocol):
    def getStructure(self) -> Any: ...  # noqa: N802 - that package's spelling


Source = Path | str | MCSchematicLike


@dataclass(frozen=True)
class Loaded:
    schematic: Schematic
    origin: str
    """Where it came from, as the journal keeps it."""
    name: str
    """For its build, unless one is given."""


def load(source: Source) -> Loaded:
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        return Loaded(read_schematic(path), printable(str(path.absolute())), printable(path.stem))
    return Loaded(from_mcschematic(source), "an MCSchematic", "mcschematic")
