"""What an undo would do, worked out beforehand by the engine's own rules and without a job."""

from dataclasses import replace

import numpy as np
from pydantic import BaseModel

from mcmason.errors import InputError
from mcmason.jobs.goals import goal_of
from mcmason.jobs.results import Cells
from mcmason.plan.decide import decide
from mcmason.service import looking
from mcmason.service.runtime import Runtime


class UndoPreview(BaseModel):
    job: int
    build: str | None
    changed: int
    """Cells that would be put back."""
    conflicts: Cells
    """Cells that someone has changed since. Only force overwrites them."""


def preview_undo(runtime: Runtime, job: int) -> UndoPreview:
    """It saves the world first. The undo itself looks again, so it keeps any later conflict too."""
    journal, version = runtime.journal, looking.known_version(runtime)
    named = journal.jobs.get(job)
    if not journal.changes.begun(job):
        raise InputError(f"Job {job} changed nothing: it is {named.state}.", "There is nothing to undo.")
    order = named.order.model_copy(update={"kind": "undo", "job": job, "force": False, "scope": None})
    undo = replace(named, id=2**63 - 1, order=order, root=named.root or job, backward=not named.backward)
    goal, preview = (
        goal_of(undo, journal, version),
        UndoPreview(job=job, build=named.build, changed=0, conflicts=Cells()),
    )
    tiles = goal.tiles()
    runtime.freshen(tiles)
    for tile in tiles:
        now = looking.world_box(runtime, tile.key.dimension, tile.box, flush=False)
        aim = goal.aim(tile, journal.builds.holding(named.build or "", tile.key))
        decision = decide(aim.target, aim.expected, now, goal.overwrite)
        preview.changed += int(np.count_nonzero(decision.write))
        preview.conflicts += Cells.of(aim.target.under(aim.expected), now, decision.kept)
    return preview
