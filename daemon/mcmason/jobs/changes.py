"""The journal's record of what each job did to each tile."""

import sqlite3
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from mcmason.jobs.database import Database
from mcmason.jobs.results import Findings
from mcmason.jobs.tiles import Tile, TileKey
from mcmason.volume import Position

Phase = Literal["planned", "open", "stopped", "done"]
"""`open`: the before-image is on disk and commands may be out. `stopped`: read back, but unfinished."""


@dataclass(frozen=True)
class Change:
    """Volumes are given by digest."""

    job: int
    tile: Tile
    phase: Phase
    before: str | None
    """The whole tile with its margin, written once. None if the job had nothing to write here."""
    after: str | None
    """Only the cells that the job wrote: as intended while `open`, then as seen.

    It carries the entities that were added. If any were removed, a second volume carries those.
    """
    held_before: str | None
    held_after: str | None = None
    findings: Findings | None = None


class Changes:
    def __init__(self, database: Database) -> None:
        self._db = database

    def save(self, change: Change) -> None:
        self._db.rows(
            "INSERT INTO job_tiles VALUES (?,?,?,?,?,?,?,?,?,?,?)"
            " ON CONFLICT DO UPDATE SET phase = excluded.phase,"
            " after = excluded.after, held_after = excluded.held_after, findings = excluded.findings",
            *(change.job, *change.tile.columns, change.phase, change.before, change.after),
            *(change.held_before, change.held_after, change.findings and change.findings.model_dump_json()),
        )

    def of_job(self, job: int) -> dict[TileKey, Change]:
        rows = self._db.rows("SELECT * FROM job_tiles WHERE job = ?", job)
        return {change.tile.key: change for change in map(_change, rows)}

    def begun(self, job: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM job_tiles WHERE job = ? AND phase != 'planned'", job))

    def begun_tiles(self, job: int) -> dict[TileKey, Change]:
        return {key: change for key, change in self.of_job(job).items() if change.phase != "planned"}

    def any_open(self, job: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM job_tiles WHERE job = ? AND phase = 'open'", job))

    def of_family(self, root: int, key: TileKey) -> list[tuple[Change, bool]]:
        """Oldest first, each with whether it went backward."""
        rows = self._db.rows(
            "SELECT job_tiles.*, backward FROM jobs JOIN job_tiles ON job = id"
            " WHERE (id = ?1 OR root = ?1) AND dimension = ?2 AND x = ?3 AND z = ?4 ORDER BY id",
            *(root, *key),
        )
        return [(_change(row), bool(row["backward"])) for row in rows]

    def writes_in(self, key: TileKey, after_job: int = 0) -> list[Change]:
        """Newest first."""
        rows = self._db.rows(
            "SELECT * FROM job_tiles WHERE dimension = ? AND x = ? AND z = ? AND job > ?"
            " AND after IS NOT NULL ORDER BY job DESC",
            *(*key, after_job),
        )
        return list(map(_change, rows))

    def writes_around(self, dimension: str, at: Position) -> Iterator[Change]:
        """Those whose box holds the cell, newest first, read only as far as they are asked for."""
        key, before = TileKey.around(dimension, at), sys.maxsize
        while rows := self._db.rows(
            "SELECT * FROM job_tiles WHERE dimension = ? AND x = ? AND z = ? AND job < ?"
            " AND after IS NOT NULL ORDER BY job DESC LIMIT 200",
            *(*key, before),
        ):
            yield from (_change(row) for row in rows if Tile.from_columns(row).box.holds(at))
            before = rows[-1]["job"]


def _change(row: sqlite3.Row) -> Change:
    digests = (row[name] for name in ("before", "after", "held_before", "held_after"))
    findings = row["findings"] and Findings.model_validate_json(row["findings"])
    before, after, held_before, held_after = digests
    return Change(
        row["job"], Tile.from_columns(row), row["phase"], before, after, held_before, held_after, findings
    )
