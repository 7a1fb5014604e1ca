"""What the copies of one `Mason` share, opened when first needed, since drafting needs no server."""

import os
import threading
from pathlib import Path

from mcmason.blocks import NEWEST_LISTED_VERSION, data_version_of
from mcmason.errors import SetupError
from mcmason.jobs.journal import Journal
from mcmason.service.runtime import Runtime
from mcmason.service.settings import Settings


class Workshop:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._opening = threading.Lock()
        self._runtime: Runtime | None = None
        self._journal: Journal | None = None

    @property
    def runtime(self) -> Runtime:
        """Raises SetupError if no server is set."""
        with self._opening:
            if self._runtime is None:
                self._runtime = Runtime(self.settings)
                self._journal = self._runtime.journal
            return self._runtime

    @property
    def journal(self) -> Journal:
        """The server's or, if none is set, one of the user's own."""
        if self.settings.server:
            return self.runtime.journal
        with self._opening:
            if self._journal is None:
                self._journal = Journal(self.settings.state_folder if self.settings.state else _user_state())
            return self._journal

    @property
    def data_version(self) -> int:
        """What blueprints are drawn for: the server's version, else the `game` setting, else the newest."""
        if self.settings.server:
            try:
                if version := self.runtime.data_version:
                    return version
            except SetupError:  # blind mode has a server's folder but no world
                if not self.settings.game:
                    raise
        return data_version_of(self.settings.game) if self.settings.game else NEWEST_LISTED_VERSION

    def close(self) -> None:
        if self._journal:
            self._journal.database.close()


def _user_state() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "mcmason"
