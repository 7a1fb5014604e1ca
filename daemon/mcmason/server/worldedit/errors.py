"""How a paste can go wrong."""

from mcmason.errors import UnavailableError
from mcmason.volume import Position, format_position


class PasteError(UnavailableError):
    """The paste is over and has failed. Some of its cells may be placed, and no other cell has changed."""

    def __init__(self, plugin: str, reason: str) -> None:
        super().__init__(
            f"{plugin} could not paste: {reason.strip()[:200].rstrip('.') or 'it gave no reason'}.",
            "See the server's log, or choose another placer.",
        )


class StrayPasteError(UnavailableError):
    """The paste may have changed cells outside the volume, which another placer cannot make up for."""

    def __init__(self, plugin: str, corner: Position, what: str) -> None:
        super().__init__(
            f"Someone else changed {plugin}'s {what} during the paste at {format_position(corner)}, "
            "so blocks may have landed where they do not belong.",
            f"Look at the place, and at what the server's log says was pasted. Keep the console and other "
            f"RCON tools away from {plugin} while a job runs.",
        )
