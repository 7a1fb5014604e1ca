"""Handing structure files to the server."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mcmason.errors import SetupError, UnavailableError
from mcmason.formats import encode_structure
from mcmason.server.dialect import Dialect
from mcmason.volume import Volume

_NAMESPACE = "mcmason"


class TemplateFolder:
    def __init__(self, world: Path, dialect: Dialect, dry_run: bool = False) -> None:
        self._world, self._dry_run = world, dry_run
        self._path = world / "generated" / _NAMESPACE / dialect.template_folder

    @property
    def writable(self) -> bool:
        nearest = next(folder for folder in (self._path, *self._path.parents) if folder.exists())
        return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)

    @contextmanager
    def offered(self, volume: Volume, salt: str = "") -> Iterator[str]:
        """The id of a template that exists while the block runs.

        The server reads a name once and remembers it, a miss too. So the name comes from the content,
        and `salt` gets a fresh one after a failure.
        """
        data = encode_structure(volume)
        name = hashlib.blake2b(data + salt.encode(), digest_size=12).hexdigest()
        file = self._path / f"{name}.nbt"
        try:
            if not self._dry_run:
                self._write(file, data)
            yield f"{_NAMESPACE}:{name}"
        finally:
            with suppress(OSError):
                file.unlink()

    def clear(self) -> None:
        """Remove what a crash left behind."""
        for file in self._path.glob("*.nbt"):
            with suppress(OSError):
                file.unlink()

    def _write(self, file: Path, data: bytes) -> None:
        try:
            for folder in (self._path.parent.parent, self._path.parent, self._path):
                if not folder.is_dir():
                    folder.mkdir()
                    self._hand_over(folder, 0o755)
            file.write_bytes(data)
            self._hand_over(file, 0o644)
        except PermissionError:
            raise SetupError(f"{self._path} is not writable.", "Run mcmason as the server's user.") from None
        except OSError as error:
            raise UnavailableError(
                f"A template cannot be written to {self._path}: {error.strerror}.", "Free some disk space."
            ) from None

    def _hand_over(self, path: Path, mode: int) -> None:
        path.chmod(mode)
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            owner = self._world.stat()
            os.chown(path, owner.st_uid, owner.st_gid)
