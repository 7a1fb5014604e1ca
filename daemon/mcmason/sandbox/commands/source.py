"""Who runs a command, where, and what they are told."""

from collections.abc import Callable
from dataclasses import dataclass

from mcmason.sandbox.entities.entity import Entity, Point
from mcmason.sandbox.game import Game, Player
from mcmason.sandbox.reader import Reader
from mcmason.sandbox.versions import REWORDED_REPLIES
from mcmason.sandbox.world.dimension import Dimension

Scheduler = Callable[[float, Callable[[], None]], None]


@dataclass(slots=True)
class Source:
    game: Game
    name: str
    dimension: Dimension
    position: Point
    messages: list[str]
    pretending: bool
    """The command is being dropped: it answers as usual and must change nothing."""
    later: Scheduler
    entity: Player | Entity | None = None

    def tell(self, message: str) -> None:
        self.messages.append(message)

    def announce(self, message: str) -> None:
        """A success that operators and the log hear of too."""
        self.tell(message)
        self.game.log.write(message if self.name == "Server" else f"[{self.name}: {message}]")

    def worded(self, old: str, new: str) -> str:
        return new if self.game.data_version >= REWORDED_REPLIES else old

    def too_big(self, what: str, most: int, count: int) -> str:
        but = self.worded("", "but ")
        return f"Too many {what} in the specified area (maximum {most}, {but}specified {count})"


Action = Callable[[Source], None]
Parser = Callable[[Reader, Game], Action]
