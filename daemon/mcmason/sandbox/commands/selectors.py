"""Entity selectors. The only entities are players."""

import math
from dataclasses import dataclass, field

from mcmason.sandbox.commands.source import Source
from mcmason.sandbox.game import GAME_MODES, Player
from mcmason.sandbox.reader import CommandError, Reader, not_modelled

_CORNER, _EXTENT = ("x", "y", "z"), ("dx", "dy", "dz")
_HALF_WIDTH, _HEIGHT = 0.3, 1.8


@dataclass
class Selector:
    kind: str
    """The letter after the `@`, or nothing for a plain name."""
    numbers: dict[str, float] = field(default_factory=dict)
    tests: list[tuple[str, str, bool]] = field(default_factory=list)
    """A player's attribute, a value, and whether the two must be equal."""
    limit: int | None = None

    def select(self, source: Source) -> list[Player]:
        everyone = source.game.players.values()
        found = [
            player
            for player in everyone
            if (self.kind != "s" or player is source.player)
            and all((getattr(player, key) == value) == equal for key, value, equal in self.tests)
            and self._within(player, source)
        ]
        if self.kind == "p":
            found.sort(key=lambda player: math.dist(player.position, source.position))
        return found[: self.limit]

    def _within(self, player: Player, source: Source) -> bool:
        if self.numbers and player.dimension is not source.dimension:
            return False
        if not self.numbers.keys() & _EXTENT:
            return True
        # The box reaches one block past its far corner, and touching any part of the body counts.
        for axis, (at, base) in enumerate(zip(player.position, source.position, strict=True)):
            start, extent = self.numbers.get(_CORNER[axis], base), self.numbers.get(_EXTENT[axis], 0)
            low, high = (at, at + _HEIGHT) if axis == 1 else (at - _HALF_WIDTH, at + _HALF_WIDTH)
            if high <= start + min(extent, 0) or low >= start + max(extent, 0) + 1:
                return False
        return True


def read_selector(reader: Reader) -> Selector:
    start = reader.at
    if not reader.skip("@"):
        name = reader.string()
        if not 0 < len(name) <= 16:
            raise CommandError("Invalid name or UUID", start)
        return Selector("", tests=[("name", name, True)], limit=1)
    kind = reader.peek()
    if kind not in ("a", "e", "p", "s"):
        raise CommandError(f"Unknown selector type '@{kind}'", reader.at)
    reader.at += 1
    selector = Selector(kind, limit=1 if kind in "ps" else None)
    if reader.skip("["):
        while reader.peek() not in ("", "]"):
            _read_option(reader, selector)
            if not reader.skip(","):
                break
        if not reader.skip("]"):
            raise CommandError("Expected end of options", reader.at)
    return selector


def _read_option(reader: Reader, selector: Selector) -> None:
    reader.skip_spaces()
    start, key = reader.at, reader.string()
    if key not in (*_CORNER, *_EXTENT, "gamemode", "name", "limit"):
        raise not_modelled(f"the selector option '{key}'", start)
    if key in selector.numbers:
        raise CommandError(f"Option '{key}' isn't applicable here", start)
    reader.skip_spaces()
    if not reader.skip("="):
        raise CommandError(f"Expected value for option '{key}'", start)
    reader.skip_spaces()
    start = reader.at
    if key == "limit":
        selector.limit = reader.integer()
        if selector.limit < 1:
            raise CommandError("Limit must be at least 1", start)
    elif key in ("gamemode", "name"):
        equal, value = not reader.skip("!"), reader.string()
        if key == "gamemode" and value not in GAME_MODES:
            raise CommandError(f"Invalid or unknown game mode '{value}'", start)
        selector.tests.append((key, value, equal))
    else:
        selector.numbers[key] = reader.decimal()
    reader.skip_spaces()
