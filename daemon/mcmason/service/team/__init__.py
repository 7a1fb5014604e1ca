"""Working together: notes, chat, pictures and the event feed, shared by the page, MCP and the game."""

from mcmason.service.team.feed import Event, Events
from mcmason.service.team.inbox import Context, Message
from mcmason.service.team.notes import Note
from mcmason.service.team.pictures import TakenPicture
from mcmason.service.team.team import Team

__all__ = ["Context", "Event", "Events", "Message", "Note", "TakenPicture", "Team"]
