"""What a process asks of the writer, as stored with the job."""

from typing import Literal

from pydantic import BaseModel

from mcmason.jobs.config import Policy
from mcmason.jobs.results import JobKind
from mcmason.server import Guard, PlacerName, Speed
from mcmason.volume import Box, Position

Front = Literal["api", "cli", "mcp", "folder", "web", "chat"]


class Order(BaseModel):
    kind: JobKind
    front: Front
    user: str
    build: str | None = None
    revision: int | None = None
    """The row that holds what to build."""
    job: int | None = None
    """The job to undo or redo; None for the latest."""
    scope: str | None = None
    """For an undo of only some cells: the digest of a volume in which those are set."""
    plan: int | None = None
    """The dry run that this job applies."""
    placer: PlacerName = "auto"
    guard: Guard = "auto"
    speed: Speed | None = None
    """None for the writer's own setting."""
    skip_unknown: bool = False
    clear_drops: bool = False
    named: bool = False
    """The name was chosen, not taken from the file's."""
    move: bool = False
    force: bool = False
    dry_run: bool = False
    drop_data: bool = False
    allow_commands: bool = False
    patient: bool = False
    """Stay queued while the server is away, rather than be refused."""
    policy: Policy = Policy()
    """The asker's. The writer applies its own as well."""
    warnings: list[str] = []

    @property
    def by_operator(self) -> bool:
        """Whoever runs the command line or the Python API can write the state folder anyway."""
        return self.front in ("api", "cli")


class RevisionDetails(BaseModel):
    source: str
    front: Front
    dimension: str
    at: Position
    box: Box
    has_entities: bool = False
    drop_data: bool = False
