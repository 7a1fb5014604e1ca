"""The tools. Their signatures and docstrings are what the model reads.

None takes `allow_commands`, `guard` or `placer`: asking for templates alone would switch the guard off.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from mcmason.errors import InputError
from mcmason.mcp import brief
from mcmason.mcp.files import locate
from mcmason.service import Blame, Difference, JobResult, Placement, Progress, Status
from mcmason.service.front import FrontMason

INSTRUCTIONS = """\
Version control for a live Minecraft world. A build is a named schematic at a position. Every change is a \
job, which is checked against the world's files and can be undone.
Read a job's `state`: only `verified` means that every cell is as wanted. `conflicts` means that someone \
else's work was kept; ask the user before using `force`. `planned` is a dry run. `failed` and `cancelled` \
leave part of the job standing, to undo or build again. `queued` and `interrupted` have not ended.
A job goes on if its call times out. Pass a `key`, and repeat the call with it to get the same job.
Positions are [x, y, z], with y up. Hints are worded for the command line: `mcmason history` is the tool \
`history`, and `--move` is the argument `move`. What no tool offers takes an operator."""

At = Annotated[list[int] | str, Field(description="[x, y, z], or text such as 100,64,-20.")]
File = Annotated[
    str,
    Field(
        description="A .schem, .litematic or structure .nbt on mcmason's machine. A relative path is looked "
        "for in the watched folder, then in the working folder."
    ),
]
Name = Annotated[str, Field(description="A build's name, as `status` lists it.")]
Dimension = Annotated[str, Field(description="overworld, nether, end or namespace:name.")]
Rotate = Annotated[Literal[0, 90, 180, 270], Field(description="Clockwise, seen from above.")]
Mirror = Annotated[Literal["x", "z"] | None, Field(description="The axis to negate, before rotating.")]
Air = Annotated[Literal["place", "skip"], Field(description="With `place`, the file's air clears blocks.")]
Anchor = Annotated[
    Literal["corner", "origin"],
    Field(description="What goes at `at`: the lowest corner after turning, or the file's own paste point."),
]
Force = Annotated[bool, Field(description="Overwrite other people's changes and chests. Can be undone.")]
Key = Annotated[
    str | None, Field(description="Any unique text. Repeating it returns the first job, not a second one.")
]
Limit = Annotated[int, Field(ge=1, le=100, description="The most rows to return.")]


@dataclass(frozen=True)
class Tools:
    """One call's view of the service."""

    mason: FrontMason
    progress: Callable[[Progress], None]

    def build(
        self,
        file: File,
        at: At,
        name: Annotated[str | None, Field(description="By default the file's, without extension.")] = None,
        dimension: Dimension = "overworld",
        rotate: Rotate = 0,
        mirror: Mirror = None,
        air: Air = "place",
        anchor: Anchor = "corner",
        move: Annotated[bool, Field(description="Let a known name move, restoring the old site.")] = False,
        dry_run: Annotated[bool, Field(description="Change nothing; return a plan for `apply`.")] = False,
        drop_data: Annotated[
            bool, Field(description="Go on without chest contents or sign text that cannot be carried.")
        ] = False,
        force: Force = False,
        key: Key = None,
    ) -> JobResult:
        """Place a schematic file in the world and verify it. Only blocks that differ are sent.

        Under a known name this updates that build; for a second copy, give another name.
        Use dry_run first where something may already stand.
        """
        placement = Placement.checked(
            at=at, dimension=dimension, rotate=rotate, mirror=mirror, air=air, anchor=anchor
        )
        result = self.mason.build(
            locate(file, self.mason.settings),
            placement,
            name=name,
            move=move,
            dry_run=dry_run,
            drop_data=drop_data,
            force=force,
            key=key,
            progress=self.progress,
        )
        return brief.job(result)

    def apply(
        self, plan: Annotated[int, Field(description="The `job` of a dry run.")], key: Key = None
    ) -> JobResult:
        """Carry out a dry run's plan. Refused if the world or the build has changed since."""
        return brief.job(self.mason.apply(plan, key=key, progress=self.progress))

    def undo(self, job: int | None = None, force: Force = False, key: Key = None) -> JobResult:
        """Take back any past job. Blocks that someone changed since are kept, and listed as conflicts.

        Give `job`: without it this takes back the latest job, which may be someone else's.
        """
        return brief.job(self.mason.undo(job, force=force, key=key, progress=self.progress))

    def redo(self, job: int | None = None, force: Force = False, key: Key = None) -> JobResult:
        """Put back a job that was undone; without `job`, the one undone last."""
        return brief.job(self.mason.redo(job, force=force, key=key, progress=self.progress))

    def reset(self, name: Name, force: Force = False, key: Key = None) -> JobResult:
        """Make a build exact again: overwrite whatever players changed in it, and refill its chests."""
        return brief.job(self.mason.reset(name, force=force, key=key, progress=self.progress))

    def remove(self, name: Name, force: Force = False, key: Key = None) -> JobResult:
        """Take a build away and put back what was there before its first revision."""
        return brief.job(self.mason.remove(name, force=force, key=key, progress=self.progress))

    def cancel(self, job: int) -> JobResult:
        """Ask a queued or running job to stop; `status` lists them. What it placed stays until undone."""
        return brief.job(self.mason.cancel(job))

    def diff(
        self,
        name: Annotated[str | None, Field(description="A build. Or else give `file` and `at`.")] = None,
        file: File | None = None,
        at: At | None = None,
        dimension: Dimension = "overworld",
        rotate: Rotate = 0,
        mirror: Mirror = None,
        air: Air = "place",
        anchor: Anchor = "corner",
        flush: Annotated[
            bool, Field(description="Save the world first. That stalls the game briefly; don't poll with it.")
        ] = True,
        listed: Annotated[int, Field(ge=0, le=50, description="Example cells of each kind.")] = brief.FEW,
    ) -> Difference:
        """Compare the world with a build, or with a file at a position. Changes no block.

        Counts missing, extra and wrong blocks and changed contents, and gives the boxes that they gather in.
        `reset` repairs a build.
        """
        if name is not None and file is None and at is None:
            return brief.difference(self.mason.diff(name, flush=flush), listed)
        if name is not None or file is None or at is None:
            raise InputError("diff takes either name, or file and at.", "`status` lists the builds' names.")
        placement = Placement.checked(
            at=at, dimension=dimension, rotate=rotate, mirror=mirror, air=air, anchor=anchor
        )
        found = self.mason.diff_file(locate(file, self.mason.settings), placement, flush=flush)
        return brief.difference(found, listed)

    def status(self, name: Name | None = None, limit: Limit = brief.FEW) -> Status:
        """The server, the unfinished jobs, and the newest builds (or one) with what has changed in them.

        It reads the world as last saved, so it works while the server is down and can lag; `diff` is fresh.
        """
        return brief.status(self.mason.status(name, limit))

    def history(
        self,
        build: Name | None = None,
        before: Annotated[int | None, Field(ge=1, description="Only jobs with a lower number.")] = None,
        limit: Limit = 10,
    ) -> brief.History:
        """Jobs, newest first: how each went, who asked, and the numbers that `undo` and `redo` take."""
        return brief.history(self.mason.history(limit + 1, build=build, before=before), limit)

    def blame(self, at: At, dimension: Dimension = "overworld", limit: Limit = brief.FEW) -> Blame:
        """Which jobs changed one block, who asked for them, and whether it has been changed since."""
        place = Placement.checked(at=at, dimension=dimension)
        return self.mason.blame(place.at, place.dimension, limit)


CHANGING = (Tools.build, Tools.apply, Tools.undo, Tools.redo, Tools.reset, Tools.remove, Tools.cancel)
LOOKING = (Tools.diff, Tools.status, Tools.history, Tools.blame)
