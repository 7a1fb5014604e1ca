"""Scheduled ticks. Each belongs to its chunk, is saved with it, and waits while the chunk is not loaded."""

import heapq
from collections.abc import Callable, Iterator, Mapping
from itertools import count

from mcmason.sandbox.world.column import Column
from mcmason.volume import Chunk, Position

FLUIDS = ("water", "lava")


class Ticks:
    def __init__(self) -> None:
        self.now = 0
        self.asleep: set[Chunk] = set()
        """Chunks with ticks that are not in the queue."""
        self._queue: list[tuple[int, bool, int, Position, str]] = []
        self._order = count()

    def add(self, column: Column, at: Position, name: str, delay: int) -> None:
        """A cell has at most one tick for each name."""
        if (at, name) not in column.ticks:
            column.unsaved = True
            self._enqueue(column, at, name, self.now + delay)

    def due(
        self, until: int, columns: Mapping[Chunk, Column], is_loaded: Callable[[Chunk], bool]
    ) -> Iterator[tuple[Position, str]]:
        """Move `now` on to `until`, yielding each tick at its time: those of blocks, then those of fluids."""
        for chunk in [each for each in self.asleep if each in columns and is_loaded(each)]:
            self.asleep.remove(chunk)
            for (at, name), time in list(columns[chunk].ticks.items()):
                self._enqueue(columns[chunk], at, name, max(time, self.now + 1))
        while self._queue and self._queue[0][0] <= until:
            self.now, _, _, at, name = heapq.heappop(self._queue)
            column = columns.get((at[0] >> 4, at[2] >> 4))
            if column is None or column.ticks.get((at, name)) != self.now:
                continue
            if is_loaded(column.chunk):
                del column.ticks[at, name]
                column.unsaved = True
                yield at, name
            else:
                self.asleep.add(column.chunk)
        self.now = until

    def _enqueue(self, column: Column, at: Position, name: str, time: int) -> None:
        column.ticks[at, name] = time
        heapq.heappush(self._queue, (time, name in FLUIDS, next(self._order), at, name))
