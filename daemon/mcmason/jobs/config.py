"""The settings that jobs obey: the `[policy]`, `[timing]`, `[load]` and `[history]` tables."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from mcmason.errors import InputError
from mcmason.server import OVERWORLD, Speed, dimension_id
from mcmason.volume import Box, Position

_WORLD_EDGE = 30_000_000
_WHOLE_NUMBER = re.compile(r"[+-]?\d{1,10}")


def parse_position(value: Any) -> Position:
    """x, y, z from a sequence, a mapping, or text such as `100, 64, -20` or `100 64 -20`."""
    if isinstance(value, str):
        parts = re.split(
            r"\s*[,;/]\s*|\s+", value.replace("\N{MINUS SIGN}", "-").strip().strip("[]()").strip()
        )
    elif isinstance(value, dict) and value.keys() == set("xyz"):
        parts = [str(value[axis]) for axis in "xyz"]
    else:
        parts = [str(each).removesuffix(".0") for each in value] if isinstance(value, list | tuple) else []
    if len(parts) != 3 or not all(map(_WHOLE_NUMBER.fullmatch, parts)):
        raise InputError(
            f"{str(value)[:60]!r} is not a position.", "Give three whole numbers, as in 100,64,-20."
        )
    x, y, z = map(int, parts)
    if max(abs(x), abs(y), abs(z)) >= _WORLD_EDGE:
        raise InputError(f"{x},{y},{z} is outside the world.", f"Coordinates stay within {_WORLD_EDGE:,}.")
    return (x, y, z)


Coordinates = Annotated[Position, BeforeValidator(parse_position)]
Dimension = Annotated[str, AfterValidator(dimension_id)]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, populate_by_name=True)


class Area(Table):
    start: Coordinates = Field(alias="from")
    end: Coordinates = Field(alias="to")
    dimension: Dimension = OVERWORLD

    @property
    def box(self) -> Box:
        return Box.between(self.start, self.end)


class Policy(Table):
    allowed_areas: tuple[Area, ...] = ()
    """If there are any, builds must lie inside them."""
    protected_areas: tuple[Area, ...] = ()
    protected_builds: tuple[str, ...] = ()
    max_cells: int | None = Field(None, gt=0)
    forbidden_blocks: tuple[str, ...] = ()
    """Names, in which `*` matches anything."""
    allow_commands: bool = False


class Timing(Table):
    flush_interval_seconds: float = Field(5, ge=0)
    """The least time between two of our saves while players are online."""
    settle_seconds: float = Field(0.15, ge=0)
    """Between the last write and reading back, on a server that places with physics."""
    patience_seconds: float = Field(60, ge=0)
    """How long a job waits for a restarting server, or for another tool's `save-on`."""
    player_wait_seconds: float = Field(10, ge=0)
    """How long a job waits for a player to step out of its way, before it is refused."""


class Load(Table):
    speed: Speed = "normal"
    """How much of each tick a job may take while players are online."""
    template_budget_cells: int = Field(4_000_000, ge=0)
    """The cells of templates that one run of the server may be given to cache."""
    paused_chunks: int = Field(4096, ge=512)
    """The chunks that a paused server may be made to load, since it unloads none."""


class Retention(Table):
    keep_days: float | None = Field(None, ge=0)
    max_megabytes: float | None = Field(None, ge=0)


@dataclass(frozen=True)
class Rules:
    policy: Policy
    timing: Timing
    load: Load
    retention: Retention
