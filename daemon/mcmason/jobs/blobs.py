"""The journal's volumes, stored once each under a digest of their content."""

import hashlib

from mcmason.errors import SetupError
from mcmason.jobs import codec
from mcmason.jobs.database import Database
from mcmason.plan import at_version
from mcmason.volume import Entity, Volume


class Blobs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def put(self, *volumes: Volume) -> str:
        """Call inside the transaction that stores the digest, or pruning may take the blob."""
        data = codec.pack(*volumes)
        digest = _digest(data)
        self._db.rows("INSERT OR IGNORE INTO blobs VALUES (?, ?)", digest, data)
        return digest

    def entities(self, digest: str | None) -> tuple[tuple[Entity, ...], tuple[Entity, ...]]:
        """Those of the first and second volume, if any. Cropping would drop the ones in the margin."""
        found = [volume.entities for volume in self.get(digest)] if digest else []
        first, second, *_ = [*found, (), ()]
        return first, second

    def get(self, digest: str, data_version: int | None = None) -> list[Volume]:
        """As stored, or with the states of `data_version`, since a server can be upgraded between jobs."""
        data = self._db.value("SELECT data FROM blobs WHERE digest = ?", digest)
        if data is None or _digest(data) != digest:
            raise SetupError(
                f"A snapshot in {self._db.path} is damaged.", "Restore the state folder from a backup."
            )
        return [at_version(volume, data_version or volume.data_version) for volume in codec.unpack(data)]


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()
