"""Results cut down for a model's context. Counts are always whole; only lists are shortened."""

from datetime import datetime

from pydantic import BaseModel

from mcmason.service import Difference, JobResult, Status

FEW = 5


class HistoryRow(BaseModel):
    job: int
    kind: str
    state: str
    build: str | None
    reverts: int | None
    undone: bool
    changed: int
    conflicts: int
    requested_by: str
    created_at: datetime
    error: str | None


class History(BaseModel):
    jobs: list[HistoryRow]
    """Newest first."""
    next_before: int | None
    """Pass it as `before` for older jobs. None if there are none."""


def history(jobs: list[JobResult], limit: int) -> History:
    """`jobs` has one more than `limit` if there are older ones."""
    rows = [
        HistoryRow.model_validate(
            dict(job) | {"conflicts": job.conflicts.count, "error": job.error and job.error.message}
        )
        for job in jobs[:limit]
    ]
    return History(jobs=rows, next_before=rows[-1].job if len(jobs) > limit else None)


def job(result: JobResult, listed: int = FEW) -> JobResult:
    short = result.model_copy(deep=True)
    for cells in (short.conflicts, short.faults, short.damage):
        del cells.first[listed:]
    return short


def difference(result: Difference, listed: int) -> Difference:
    short = result.model_copy(deep=True)
    for cells in (short.missing, short.extra, short.wrong, short.contents):
        del cells.first[listed:]
    short.more_clusters += len(short.clusters[listed:])
    del short.clusters[listed:]
    return short


def status(result: Status) -> Status:
    builds = [
        each.model_copy(update={"difference": difference(each.difference, 1)}) for each in result.builds
    ]
    return result.model_copy(update={"builds": builds, "queue": [job(each, 0) for each in result.queue]})
