"""A client's chat. It goes by `tellraw`, which the game does not log, under a label of its own."""

from pydantic import BaseModel

from mcmason.errors import InputError
from mcmason.server.telling import chat_lines
from mcmason.service.design.players import player_named
from mcmason.service.front import FrontMason
from mcmason.service.game.agents import Agents
from mcmason.service.team import Team

LONGEST_TEXT, MOST_LINES = 1000, 8


class Said(BaseModel):
    label: str
    """What players saw in front of each line."""
    heard_by: int


def say(mason: FrontMason, text: str, to: str | None = None) -> Said:
    if not text.strip() or len(text) > LONGEST_TEXT or len(text.splitlines()) > MOST_LINES:
        raise InputError(
            f"A message has 1 to {LONGEST_TEXT:,} characters, on at most {MOST_LINES} lines.", "Say less."
        )
    runtime, agents = mason.runtime, Agents(mason)
    speaker = f"AI {agents.usable(name).name}" if (name := agents.attached()) else "AI"
    player = None if to is None else player_named(runtime, to).name
    label = f"{speaker}, to you" if player else speaker
    with runtime.session() as session:
        for line in chat_lines(session.dialect, player, text, label=label) if session.players_online else ():
            session.send(line)
    Team(mason).feed.publish(
        "said", text=text.encode(errors="replace").decode(), to=player, by=mason.requester
    )
    return Said(label=label, heard_by=1 if player else session.players_online)
