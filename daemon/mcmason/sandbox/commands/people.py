"""`give`, `gamemode`, `op`, `deop` and `kick`."""

from mcmason.sandbox.commands.selectors import read_players
from mcmason.sandbox.commands.source import Action, Source
from mcmason.sandbox.commands.text_argument import read_message
from mcmason.sandbox.entities.kinds import english_name
from mcmason.sandbox.game import Game
from mcmason.sandbox.happenings import leave
from mcmason.sandbox.player import GAME_MODES, STACK
from mcmason.sandbox.reader import CommandError, Reader, not_modelled
from mcmason.sandbox.versions import ENTITY_FILES

_MOST_GIVEN = 100 * STACK


def parse_give(reader: Reader, game: Game) -> Action:
    selector = read_players(reader.next())
    start, item = reader.next().at, reader.identifier()
    if not item.startswith("minecraft:"):
        raise CommandError(f"Unknown item '{item}'", start)
    if reader.peek() in ("[", "{"):
        raise not_modelled("item data in give", reader.at)
    start, count = reader.at + 1, reader.integer() if reader.more() else 1
    if count < 1:
        raise CommandError(f"Integer must not be less than 1, found {count}", start)

    def give(source: Source) -> None:
        players, label = selector.players(source), f"[{english_name(item)}]"
        if count > _MOST_GIVEN and game.data_version >= ENTITY_FILES:
            raise CommandError(f"Can't give more than {_MOST_GIVEN} of {label}")
        for player in () if source.pretending else players:
            player.receive(item, count)
        who = players[0].name if len(players) == 1 else f"{len(players)} players"
        source.announce(f"Gave {count} {label} to {who}")

    return give


def parse_gamemode(reader: Reader, game: Game) -> Action:
    mode = reader.next().literal(*GAME_MODES)
    selector = read_players(reader) if reader.more() else None

    def gamemode(source: Source) -> None:
        for player in selector.players(source) if selector else [source.player]:
            if player.gamemode != mode:
                player.gamemode = player.gamemode if source.pretending else mode
                whose = "own" if player is source.entity else f"{player.name}'s"
                source.announce(f"Set {whose} game mode to {mode.title()} Mode")

    return gamemode


def parse_op(granted: bool, reader: Reader, game: Game) -> Action:
    """Any name counts as a known player's."""
    selector = read_players(reader) if reader.next().peek() == "@" else None
    name = "" if selector else reader.literal(reader.word())

    def set_operator(source: Source) -> None:
        names = [each.name for each in selector.players(source)] if selector else [name]
        changed = [each for each in names if (each in game.operators) != granted]
        if not changed:
            state = "already is" if granted else "is not"
            raise CommandError(f"Nothing changed. The player {state} an operator")
        if not source.pretending:
            game.set_operators(game.operators ^ set(changed))
        for each in changed:
            source.announce(f"Made {each} {'' if granted else 'no longer '}a server operator")

    return set_operator


def parse_kick(reader: Reader, game: Game) -> Action:
    selector = read_players(reader.next())
    reason = read_message(reader) if reader.more() else "Kicked by an operator"

    def kick(source: Source) -> None:
        for player in selector.players(source):
            source.announce(f"Kicked {player.name}: {reason}")
            if not source.pretending:
                leave(game, player, reason)

    return kick
