"""Bringing the AI client's replies to those who asked, now or when they next join."""

from mcmason.service.front import FrontMason
from mcmason.service.players.front import CHANNEL
from mcmason.service.players.voice import Voice
from mcmason.service.team import Team

_DELIVERED = "replies delivered"
_MESSAGES_SEARCHED = 500


def deliver_replies(mason: FrontMason, voice: Voice) -> None:
    messages = Team(mason).inbox.conversation(CHANNEL, _MESSAGES_SEARCHED)
    askers: dict[int | None, str] = {}
    delivered: dict[str, int] = mason.note(_DELIVERED) or {}
    away = set()
    for message in messages:
        if message.reply_to is None:
            askers[message.id] = message.sender.removeprefix("chat:")
        elif player := askers.get(message.reply_to):
            askers[message.id] = player  # a client may answer its own reply
            if message.id <= delivered.get(player, 0) or player in away:
                continue
            if voice.tell(player, message.text, "aqua", label="AI"):
                delivered[player] = message.id
                mason.set_note(_DELIVERED, delivered)
            else:
                away.add(player)
