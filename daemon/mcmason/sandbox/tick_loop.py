"""The main thread's timetable: a tick is due every 50 ms, and commands run in the time between.

A command that comes during a tick waits for its end. One that has begun is never interrupted, so it can make
the next tick late. Late ticks then run back to back, with a turn for waiting commands after each.

No thread spins here. The timetable is worked out when someone asks, and only a reply waits for it.
"""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from mcmason.sandbox.costs import Meter
from mcmason.sandbox.log import Log

TICKS_PER_SECOND = 20
TICK_SECONDS = 1 / TICKS_PER_SECOND
_OVERLOADED_SECONDS = 2
_SECONDS_BETWEEN_SKIPS = 15
_TICKS_REPORTED = 60 * TICKS_PER_SECOND
_TICKS_KEPT = 200_000


class TickLoop:
    def __init__(self, game_time: int, meter: Meter, log: Log) -> None:
        self.game_time = game_time
        self.paused = False
        self.own_times: deque[float] = deque(maxlen=_TICKS_REPORTED)
        """The latest ticks as the game times them, which leaves out the commands between them."""
        self.busy_until = self._due = self._tick_end = time.monotonic()
        self._meter = meter
        self._log = log
        self._last_skip = -math.inf
        self._slot: float | None = None
        """The work since the latest tick began, unless that was a paused one."""
        self._slots: deque[float] = deque(maxlen=_TICKS_KEPT)

    @property
    def next_tick(self) -> float:
        return max(self._due, self.busy_until)

    def run_until(self, moment: float) -> None:
        """Pass the ticks that come before a command that is queued at `moment`."""
        # Waiting commands hold a due tick back, but only for 50 ms from the end of the last one.
        while self.next_tick <= moment or self.busy_until >= max(self._due, self._tick_end + TICK_SECONDS):
            self._tick()

    @contextmanager
    def command(self, queued: float) -> Iterator[None]:
        """It lasts as long as its cost or as the sandbox's own work on it, whichever is longer."""
        self._meter.owed, began = 0.0, time.monotonic()
        yield
        self._occupy(queued, max(self._meter.owed, time.monotonic() - began))

    @contextmanager
    def tick_work(self) -> Iterator[None]:
        """Physics, an autosave or a plugin's background work, which lengthen the latest tick."""
        self._meter.owed, began = 0.0, time.monotonic()
        yield
        extra = max(self._meter.owed, time.monotonic() - began - self._meter.costs.tick)
        if extra > 0:
            self._occupy(began, extra)
            self._tick_end = self.busy_until
            if self._slot is not None:
                self.own_times[-1] += extra

    def take_slots(self) -> list[float]:
        """The length of each tick with the commands that followed it, since the last call."""
        slots = list(self._slots)
        self._slots.clear()
        return slots

    def _occupy(self, earliest: float, seconds: float) -> None:
        self.busy_until = max(self.busy_until, earliest) + seconds
        if self._slot is not None:
            self._slot += seconds

    def _tick(self) -> None:
        start = self.next_tick
        behind = start - self._due
        if behind > _OVERLOADED_SECONDS and self._due - self._last_skip >= _SECONDS_BETWEEN_SKIPS:
            lost = int(behind * TICKS_PER_SECOND)
            lag = f"Running {int(behind * 1000)}ms or {lost} ticks behind"
            self._log.write(f"Can't keep up! Is the server overloaded? {lag}", "WARN")
            self._last_skip = self._due = self._due + lost * TICK_SECONDS
        self._due += TICK_SECONDS
        if self._slot is not None:
            self._slots.append(self._slot)
        self._slot = None if self.paused else self._meter.costs.tick
        if self._slot is not None:
            self.game_time += 1
            self.own_times.append(self._slot)
        self.busy_until = self._tick_end = start + (self._slot or 0.0)
