"""The journal's jobs: adding, finding and updating them."""

import sqlite3
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import BaseModel

from mcmason.errors import InputError
from mcmason.jobs.database import Database
from mcmason.jobs.orders import Order, RevisionDetails
from mcmason.jobs.results import PENDING_STATES, Effort, Findings, JobResult, JobState, Problem, Progress

PENDING = f"state IN {PENDING_STATES}"
_LARGEST_ID = 2**63 - 1


@dataclass(frozen=True)
class Job:
    id: int
    state: JobState
    order: Order
    build: str | None
    admitted: bool
    """Its checks have passed and its revisions, or its root, are fixed."""
    revision_before: int | None
    revision_after: int | None
    root: int | None
    """For an undo or redo, the job that it acts on. A root and these jobs form a family."""
    backward: bool
    """Takes the root back, rather than putting it in again."""
    undone: bool
    effort: Effort


class Jobs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, order: Order, request_key: str | None) -> int:
        job: int = self._db.value(
            "INSERT INTO jobs (kind, state, build, request_key, request, created_at, effort)"
            " VALUES (?, 'queued', ?, ?, ?, ?, ?) RETURNING id",
            *(order.kind, order.build, request_key, order.model_dump_json(), time.time()),
            Effort(warnings=order.warnings).model_dump_json(),
        )
        return job

    def get(self, job: int) -> Job:
        return _job(self._row(job))

    def with_key(self, request_key: str) -> Job | None:
        return self._first("request_key = ?", request_key)

    def pending(self, limit: int = -1) -> list[Job]:
        """In the order in which they will run."""
        rows = self._db.rows(f"SELECT * FROM jobs WHERE {PENDING} ORDER BY admitted DESC, id LIMIT ?", limit)
        return list(map(_job, rows))

    def any_untried(self) -> bool:
        return self._first(f"{PENDING} AND error IS NULL AND state = 'queued'") is not None

    def latest_root(self, undone: bool) -> Job | None:
        """Of the jobs that changed something and are, or are not, undone: the one acted on last."""
        return self._first("undone = ? AND last_in_family IS NOT NULL ORDER BY last_in_family DESC", undone)

    def latest_run(self, before: int, root: int | None = None) -> Job | None:
        """The last job before `before` that got to look at the world; given `root`, in its family."""
        return self._first(
            "id < ? AND state IN ('verified', 'conflicts', 'failed', 'cancelled') AND admitted"
            " AND (?2 IS NULL OR root = ?2) ORDER BY id DESC",
            *(before, root),
        )

    def overtaken(self, job: Job) -> bool:
        """Whether a later job has worked on the same build."""
        later = "id > ? AND build = ? AND id IN (SELECT job FROM job_tiles WHERE phase != 'planned')"
        return self._first(later, job.id, job.build) is not None

    def is_cancelling(self, job: int) -> bool:
        return bool(self._db.value("SELECT cancelling FROM jobs WHERE id = ?", job))

    def update(self, job: int, **columns: object) -> None:
        values = [
            each.model_dump_json() if isinstance(each, BaseModel) else each for each in columns.values()
        ]
        self._db.rows(
            f"UPDATE jobs SET {', '.join(f'{name} = ?' for name in columns)} WHERE id = ?", *values, job
        )

    def finish(self, job: int, state: JobState, error: Problem | None = None) -> None:
        self.update(job, state=state, error=error, finished_at=time.time(), progress=None, cancelling=False)
        if state == "refused":  # nothing was built, so a retry with the same key is a new request
            self.update(job, request_key=None)

    def result(self, job: int) -> JobResult:
        return self._result(self._row(job))

    def history(self, limit: int, build: str | None = None, before: int | None = None) -> list[JobResult]:
        rows = self._db.rows(
            "SELECT * FROM jobs WHERE (?1 IS NULL OR build = ?1) AND id < ?2 ORDER BY id DESC LIMIT ?3",
            *(build, min(before or _LARGEST_ID, _LARGEST_ID), min(limit, _LARGEST_ID)),
        )
        return list(map(self._result, rows))

    def _first(self, where: str, *values: object) -> Job | None:
        row = self._db.row(f"SELECT * FROM jobs WHERE {where} LIMIT 1", *values)
        return None if row is None else _job(row)

    def _row(self, job: int) -> sqlite3.Row:
        row = self._db.row("SELECT * FROM jobs WHERE id = ?", job) if 0 < job <= _LARGEST_ID else None
        if row is None:
            raise InputError(f"There is no job {job}.", "`mcmason history` lists the jobs.")
        return row

    def _result(self, row: sqlite3.Row) -> JobResult:
        job = _job(row)
        revision = self._db.row(
            "SELECT * FROM revisions WHERE id = ?", job.revision_after or job.order.revision
        )
        findings = Findings.model_validate_json(row["findings"] or "{}")
        return JobResult(
            **dict(findings) | dict(job.effort),
            job=job.id,
            kind=row["kind"],
            state=job.state,
            build=job.build,
            revision=revision["number"] if revision else None,
            source=RevisionDetails.model_validate_json(revision["details"]).source if revision else None,
            reverts=job.root,
            undone=job.undone,
            requested_by=f"{job.order.front}:{job.order.user}",
            created_at=datetime.fromtimestamp(row["created_at"], UTC),
            finished_at=row["finished_at"] and datetime.fromtimestamp(row["finished_at"], UTC),
            progress=row["progress"] and Progress.model_validate_json(row["progress"]),
            error=row["error"] and Problem.model_validate_json(row["error"]),
        )


def _job(row: sqlite3.Row) -> Job:
    return Job(
        order=Order.model_validate_json(row["request"]),
        effort=Effort.model_validate_json(row["effort"]),
        **{name: row[name] for name in ("id", "state", "build", "revision_before", "revision_after", "root")},
        admitted=bool(row["admitted"]),
        backward=bool(row["backward"]),
        undone=bool(row["undone"]),
    )
