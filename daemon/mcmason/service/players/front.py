"""The `Mason` that chat commands go through."""

from mcmason.service.front import FrontMason
from mcmason.service.workshop import Workshop

CHANNEL = "game"
"""Of the inbox."""


class ChatMason(FrontMason):
    """Another front's server and settings. Policy binds it, and it reaches no folder but the watched one."""

    def __init__(self, other: FrontMason) -> None:
        vars(self).update(vars(other))
        self._front, self._most_seconds = "chat", None
        self._workshop = Workshop(self.settings)
