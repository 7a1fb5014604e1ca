"""`help`. The usage lines are those of 1.21, whatever the release."""

import json
from functools import cache
from pathlib import Path

from mcmason.sandbox.commands.source import Action, Source
from mcmason.sandbox.game import Game
from mcmason.sandbox.reader import CommandError, Reader, not_modelled


def parse_help(known: list[str], reader: Reader, game: Game) -> Action:
    names = sorted([*known, "help"])
    topic = reader.literal(reader.word()) if reader.more() else None
    if topic in names and not reader.done:
        raise not_modelled("help on a part of a command", reader.at)
    reader.at = len(reader.text)

    def usage(source: Source) -> None:
        if topic is not None and topic not in names:
            raise CommandError("Unknown command or insufficient permissions")
        lines = _usages()[topic][1:] if topic else [_usages()[each][0] for each in names]
        source.messages += (f"/{line}" for line in lines)

    return usage


def parse_bukkit_help(known: list[str], reader: Reader, game: Game) -> Action:
    """Paper's own `help`, which says nothing of a command's arguments."""
    topic = reader.text[reader.at :].strip()
    reader.at = len(reader.text)

    def usage(source: Source) -> None:
        if topic and topic not in known:
            source.tell(f"§cNo help for {topic}\n")
        elif topic:
            source.tell(f"§e--------- §fHelp: /{topic} §e---------\n")
            source.tell(f"§6Description: §fA Mojang provided command.\n§6Usage: §f{topic}\n")
        else:
            source.tell("§e--------- §fHelp: Index §e---------\n")
            source.messages += (f"§6/{each}: §fA Mojang provided command.\n" for each in known)

    return usage


@cache
def _usages() -> dict[str, list[str]]:
    """For each command, its line in the list of all, and then its own lines."""
    return dict(json.loads(Path(__file__).with_name("usages.json").read_bytes()))
