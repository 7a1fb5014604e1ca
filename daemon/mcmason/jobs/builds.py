"""The journal's builds: their revisions, and the cells that each one holds."""

from dataclasses import dataclass

from mcmason.errors import InputError
from mcmason.jobs.blobs import Blobs
from mcmason.jobs.database import Database
from mcmason.jobs.orders import RevisionDetails
from mcmason.jobs.tiles import Tile, TileKey, tiles_of
from mcmason.volume import Volume


@dataclass(frozen=True)
class Revision:
    id: int
    build: str
    number: int | None
    """None until a job has begun to build it."""
    details: RevisionDetails
    tiles: dict[Tile, str]
    """The digest of each part, at its place in the world but in its file's version."""


class Builds:
    def __init__(self, database: Database, blobs: Blobs) -> None:
        self._db, self._blobs = database, blobs

    def add_revision(self, build: str, details: RevisionDetails, volume: Volume) -> int:
        revision: int = self._db.value(
            "INSERT INTO revisions (build, details) VALUES (?, ?) RETURNING id",
            build,
            details.model_dump_json(),
        )
        for key, column in tiles_of(details.dimension, volume.box):
            part = volume.within(column)
            if box := part.bounds(part.is_set | part.mask_of(each.cell for each in part.entities)):
                self.set_part(revision, Tile(key, box), part.within(box))
        return revision

    def set_part(self, revision: int, tile: Tile, part: Volume) -> None:
        values = (revision, *tile.columns, self._blobs.put(part))
        self._db.rows("INSERT OR REPLACE INTO revision_tiles VALUES (?,?,?,?,?,?)", *values)

    def revision(self, revision: int) -> Revision:
        (row,) = self._db.rows("SELECT * FROM revisions WHERE id = ?", revision)
        parts = self._db.rows("SELECT * FROM revision_tiles WHERE revision = ?", revision)
        tiles = {Tile.from_columns(part): part["volume"] for part in parts}
        return Revision(
            revision, row["build"], row["number"], RevisionDetails.model_validate_json(row["details"]), tiles
        )

    def head(self, build: str) -> Revision | None:
        revision = self._db.value("SELECT revision FROM builds WHERE name = ?", build)
        return None if revision is None else self.revision(revision)

    def standing(self, build: str) -> Revision:
        if head := self.head(build):
            return head
        raise InputError(f"There is no build named {build[:80]!r}.", "`mcmason status` lists the builds.")

    def names(self) -> list[str]:
        """Standing builds, the latest revision first."""
        return [row["name"] for row in self._db.rows("SELECT name FROM builds ORDER BY revision DESC")]

    def set_head(self, build: str, revision: int | None) -> None:
        self._db.rows("DELETE FROM builds WHERE name = ?", build)
        if revision is not None:
            self._db.rows("INSERT INTO builds VALUES (?, ?)", build, revision)
            self._db.rows(
                "UPDATE revisions SET number ="
                " (SELECT coalesce(max(number), 0) + 1 FROM revisions WHERE build = ?)"
                " WHERE id = ? AND number IS NULL",
                *(build, revision),
            )

    def holdings(self, build: str) -> dict[Tile, str]:
        rows = self._db.rows("SELECT * FROM holdings WHERE build = ?", build)
        return {Tile.from_columns(row): row["holding"] for row in rows}

    def holding(self, build: str, key: TileKey) -> str | None:
        digest: str | None = self._db.value(
            "SELECT holding FROM holdings WHERE build = ? AND dimension = ? AND x = ? AND z = ?", build, *key
        )
        return digest

    def set_holding(self, build: str, key: TileKey, holding: tuple[Volume, Volume] | None) -> str | None:
        self._db.rows(
            "DELETE FROM holdings WHERE build = ? AND dimension = ? AND x = ? AND z = ?", build, *key
        )
        if holding is None:
            return None
        digest = self._blobs.put(*holding)
        self._db.rows(
            "INSERT INTO holdings VALUES (?,?,?,?,?,?)", build, *Tile(key, holding[0].box).columns, digest
        )
        return digest
