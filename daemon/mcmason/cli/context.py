"""What every command is given, and the option types that they share."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

if TYPE_CHECKING:
    from mcmason.jobs.orders import Front
    from mcmason.service import Placement
    from mcmason.service.front import FrontMason

Xyz = Annotated[str, Parameter(allow_leading_hyphen=True)]
OptionalXyz = Annotated[str | None, Parameter(allow_leading_hyphen=True)]
PlacerChoice = Literal["auto", "fill", "template"]


@dataclass(frozen=True)
class Context:
    server: Path | None
    state: Path | None
    config: Path | None
    json: bool

    def mason(self, front: "Front" = "cli", **settings: Any) -> "FrontMason":
        from mcmason.service.front import FrontMason

        return FrontMason(front, self.server, self.config, state=self.state, **settings)


Given = Annotated[Context, Parameter(parse=False)]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class How:
    """How a file is put at its position.

    Args:
        dimension: overworld, nether, end or namespace:name.
        rotate: Degrees clockwise, seen from above.
        mirror: The axis to flip, before rotating.
        air: Whether the file's air replaces what is there.
        anchor: What goes at the position: the lowest corner, or the file's own paste point.
    """

    dimension: str = "overworld"
    rotate: Literal[0, 90, 180, 270] = 0
    mirror: Literal["x", "z"] | None = None
    air: Literal["place", "skip"] = "place"
    anchor: Literal["corner", "origin"] = "corner"

    def at(self, position: str) -> "Placement":
        from mcmason.service import Placement

        return Placement.checked(at=position, **vars(self))


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Queueing:
    """How a job is handed in.

    Args:
        key: A retry with the same key returns the first job.
        no_wait: Only queue the job, for the daemon to run.
    """

    key: str | None = None
    no_wait: bool = False
