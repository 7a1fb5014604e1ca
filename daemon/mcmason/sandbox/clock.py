"""Game time: twenty ticks a second, except while the server is paused."""

import time

TICKS_PER_SECOND = 20


class Clock:
    def __init__(self, ticks: int) -> None:
        self._ticks = ticks
        self._running_since: float | None = time.monotonic()

    def skip(self, ticks: int) -> None:
        self._ticks += ticks

    @property
    def paused(self) -> bool:
        return self._running_since is None

    @property
    def ticks(self) -> int:
        if self._running_since is None:
            return self._ticks
        return self._ticks + int((time.monotonic() - self._running_since) * TICKS_PER_SECOND)

    def pause(self) -> None:
        self._ticks, self._running_since = self.ticks, None

    def resume(self) -> None:
        self._ticks, self._running_since = self.ticks, time.monotonic()
