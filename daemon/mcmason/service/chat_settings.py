"""The `[chat]` table."""

from typing import Annotated, Literal

from pydantic import StringConstraints

from mcmason.jobs.config import Table
from mcmason.server.telling import PLAYER_NAME


class Chat(Table):
    allow: tuple[Annotated[str, StringConstraints(pattern=f"^{PLAYER_NAME.pattern}$")], ...] = ()
    """The players whose `!mason` commands are obeyed."""
    confirm: Literal["doubtful", "always"] = "doubtful"
    """Which commands must be confirmed with a code that only their player is shown."""
    trust_offline: bool = False
    """Obey even with `online-mode=false`, because a proxy or a plugin checks who players are."""
