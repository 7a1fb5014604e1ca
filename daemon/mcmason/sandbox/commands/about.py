"""Commands about the server itself: `version`, `list`, `gamerule` and `reload`."""

from mcmason.blocks import release_name
from mcmason.sandbox.commands.source import Action, Source
from mcmason.sandbox.game import Game
from mcmason.sandbox.reader import CommandError, Reader
from mcmason.sandbox.saved_data import LIMIT_RULE, OLD_LIMIT_RULE
from mcmason.sandbox.versions import FILL_LIMIT_RULE, NAMESPACED_RULES, WORLD_CLOCKS


def version(source: Source) -> None:
    """The protocol, build time and pack versions are placeholders."""
    number = source.game.data_version
    source.messages += (
        "Server version info:",
        f"id = {release_name(number)}",
        f"name = {release_name(number)}",
        f"data = {number}",
        "series = main",
        "protocol = 0 (0x0)",
        "build_time = Thu Jan 01 00:00:00 UTC 1970",
        "pack_resource = 0",
        "pack_data = 0",
        "stable = yes",
    )


def parse_paper_version(reader: Reader, game: Game) -> Action:
    plugin = reader.more() and reader.string()

    def paper_version(source: Source) -> None:
        release = release_name(game.data_version)
        if plugin:
            source.tell("This server is not running any plugin by that name.\n")
            source.tell("Use /plugins to get a list of plugins.\n")
        elif not game.checked_for_updates:
            # Paper first looks for updates in the background, and that answer comes after the reply has left.
            game.checked_for_updates = True
            source.tell("Checking version, please wait...\n")
        else:
            api = (
                f"{release}.build.1-stable"
                if game.data_version >= WORLD_CLOCKS
                else f"{release}-R0.1-SNAPSHOT"
            )
            source.tell(
                f"This server is running Paper version {release}-1-main@0000000 (1970-01-01T00:00:00Z) "
                f"(Implementing API version {api})\nYou are running the latest version\n"
            )

    return paper_version


def list_players(source: Source) -> None:
    players, most = source.game.players, source.game.max_players
    source.tell(f"There are {len(players)} of a max of {most} players online: {', '.join(players)}")


def reload(source: Source) -> None:
    if not source.pretending:
        source.game.templates.forget()
    source.announce("Reloading!")


def parse_gamerule(reader: Reader, game: Game) -> Action:
    renamed = game.data_version >= NAMESPACED_RULES
    names = (LIMIT_RULE, f"minecraft:{LIMIT_RULE}") if renamed else (OLD_LIMIT_RULE,)
    reader.next().literal(*names if game.data_version >= FILL_LIMIT_RULE else ())
    if not reader.more():
        return lambda source: source.tell(f"Gamerule {names[0]} is currently set to: {game.block_limit}")
    start, limit = reader.at, reader.integer()
    if renamed and limit < 1:
        raise CommandError(f"Integer must not be less than 1: found {limit}", start)

    def set_limit(source: Source) -> None:
        if not source.pretending:
            game.block_limit = limit
        source.announce(f"Gamerule {names[0]} is now set to: {limit}")

    return set_limit
