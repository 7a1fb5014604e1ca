"""What mcmason's own front ends need beyond the public API."""

import copy
from pathlib import Path
from typing import Any, Self

from mcmason.jobs.orders import Front
from mcmason.service.loaded import Loaded
from mcmason.service.mason import Mason
from mcmason.service.names import printable
from mcmason.service.runtime import Runtime
from mcmason.service.sources import Source
from mcmason.service.worker import Worker


class FrontMason(Mason):
    """Says which way a request came in, which decides whether it counts as an operator's."""

    def __init__(
        self, front: Front, server: Path | None = None, config: Path | None = None, **settings: Any
    ) -> None:
        super().__init__(server, config=config, **settings)
        self._front = front

    @property
    def runtime(self) -> Runtime:
        return self._runtime

    @property
    def requester(self) -> str:
        """Who is asking, as history shows it."""
        return f"{self._front}:{self._user}"

    def on_behalf_of(self, user: str) -> Self:
        """The same server, with jobs recorded as asked for by `user`."""
        other = copy.copy(self)
        other._user = printable(user)[:80]
        return other

    def find(self, source: Source, within: str | None = None, *, flush: bool = True) -> Loaded:
        """The cells of any source, by the names that `design.finder` lists."""
        return self._finder.find(source, within, flush=flush)

    def worker(self) -> Worker:
        return Worker(self._runtime)

    def note(self, key: str) -> Any:
        """A JSON value that this front keeps in the journal, or None."""
        return self._runtime.journal.note(f"{self._front}:{key}")

    def set_note(self, key: str, value: Any) -> None:
        self._runtime.journal.set_note(f"{self._front}:{key}", value)
