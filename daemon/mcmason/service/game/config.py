"""The `[ai]` table."""

from typing import Annotated

from pydantic import Field, StringConstraints

from mcmason.jobs.config import Table

_USUAL_APPROVAL_CELLS = 50_000

Beginning = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"\w")]
"""The first words of a command, such as `time set`."""


class Ai(Table):
    tools: bool = False
    """Offer MCP clients the tools for events, chat, world state, commands, look-ups and agents."""
    allow: tuple[Beginning, ...] = ()
    """Commands that need no approval. Those that are always blocked stay so."""
    block: tuple[Beginning, ...] = ()
    approval_cells: int | None = Field(None, ge=0)
    """A client's job with more cells waits for a person. By default 50,000 with `tools`, else no limit."""
    approval_minutes: float = Field(10, gt=0, le=1440)
    """How long a request stays open, and how long an approval then waits to be used."""
    max_grant_minutes: float = Field(240, ge=0, le=10_080)
    max_agents: int = Field(8, ge=0, le=24)

    @property
    def largest_free_job(self) -> int | None:
        usual = _USUAL_APPROVAL_CELLS if self.tools else None
        return usual if self.approval_cells is None else self.approval_cells
