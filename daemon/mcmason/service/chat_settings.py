"""The `[chat]` table."""

from mcmason.jobs.config import Table


class Chat(Table):
    allow: tuple[str, ...] = ()
    """The players whose `!mason` commands are obeyed."""
