"""Force-loading that leaves the owner's marks alone, even across a crash."""

from collections.abc import Iterator
from typing import Protocol

from mcmason.errors import UnavailableError
from mcmason.server.queries import forced_chunks
from mcmason.server.session import Session
from mcmason.volume import Chunk

Chunks = dict[str, set[Chunk]]
"""By dimension."""

_MOST_PER_COMMAND = 256
# The server loads, or generates, every chunk of a command before it ticks again.
_MOST_LOADED_AT_ONCE = 64
_MOST_LOADED_BESIDE_PLAYERS = 8


class MarkLedger(Protocol):
    """Durable record of the marks that may be ours."""

    def marks(self) -> Chunks: ...
    def add_marks(self, dimension: str, chunks: set[Chunk]) -> None: ...
    def drop_marks(self, dimension: str, chunks: set[Chunk]) -> None: ...


class Marks:
    """A mark is in the ledger from before it is made until its removal has been saved.

    The game stores marks with the world, so a crash brings back any whose removal was not saved.
    """

    def __init__(self, session: Session, ledger: MarkLedger) -> None:
        self._session, self._ledger = session, ledger
        self._held: Chunks | None = None
        self._released: Chunks = {}

    @property
    def unsaved(self) -> bool:
        return any(self._released.values())

    def hold(self, wanted: Chunks) -> bool:
        """Keep exactly `wanted` loaded, as far as our marks go. Returns whether that is a change."""
        if wanted == self._held:
            return False
        ours = self._ledger.marks()
        self._held = None
        for dimension in sorted(wanted.keys() | ours.keys()):
            self._hold(dimension, wanted.get(dimension, set()), ours.get(dimension, set()))
        self._held = wanted
        return True

    def saved(self) -> None:
        """Call after a save that is known to have worked."""
        for dimension, chunks in self._released.items():
            self._ledger.drop_marks(dimension, chunks)
        self._released = {}

    def _hold(self, dimension: str, wanted: set[Chunk], ours: set[Chunk]) -> None:
        most = _MOST_LOADED_BESIDE_PLAYERS if self._session.players_online else _MOST_LOADED_AT_ONCE
        self._released.pop(dimension, None)
        for _ in range(4):
            forced = forced_chunks(self._session, dimension)
            missing, spare = wanted - forced, (ours & forced) - wanted
            if not missing and not spare:
                self._released[dimension] = ours - wanted
                return
            self._ledger.add_marks(dimension, missing)
            for verb, chunks, size in (("remove", spare, _MOST_PER_COMMAND), ("add", missing, most)):
                for (x0, z0), (x1, z1) in _rectangles(chunks, size):
                    self._session.run(f"forceload {verb} {x0 * 16} {z0 * 16} {x1 * 16} {z1 * 16}", dimension)
        raise UnavailableError("The server does not act on `forceload`.", "Look for the reason in its log.")


def _rectangles(chunks: set[Chunk], most: int) -> Iterator[tuple[Chunk, Chunk]]:
    """Rectangles of at most `most` chunks that cover `chunks` and nothing else."""
    remaining = set(chunks)
    for x0, z0 in sorted(chunks):
        if (x0, z0) not in remaining:
            continue
        x1, z1 = x0, z0
        while (x0, z1 + 1) in remaining and z1 - z0 + 1 < most:
            z1 += 1
        rows = range(z0, z1 + 1)
        while (x1 - x0 + 2) * len(rows) <= most and all((x1 + 1, z) in remaining for z in rows):
            x1 += 1
        remaining -= {(x, z) for x in range(x0, x1 + 1) for z in rows}
        yield (x0, z0), (x1, z1)
