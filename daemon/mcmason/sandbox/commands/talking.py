"""`say`, `me`, `msg`, `tellraw`, `title` and `particle`."""

import math

from mcmason.sandbox.commands.positions import read_point
from mcmason.sandbox.commands.selectors import Selector, read_players
from mcmason.sandbox.commands.source import Action, Source
from mcmason.sandbox.commands.text_argument import read_component, read_message, shown, spoken
from mcmason.sandbox.game import Game
from mcmason.sandbox.happenings import broadcast
from mcmason.sandbox.reader import CommandError, Reader, not_modelled

_PARTICLES = """angry_villager cloud composter crit enchant end_rod firework flame happy_villager heart note
    poof portal smoke soul soul_fire_flame totem_of_undying witch""".split()  # noqa: SIM905
_PARTICLE_RANGE = {"normal": 32, "force": 512}


def parse_broadcast(layout: str, reader: Reader, game: Game) -> Action:
    message = read_message(reader.next())

    def speak(source: Source) -> None:
        broadcast(game, layout.format(source.name, spoken(message, source)), unsigned=True)

    return speak


def parse_msg(reader: Reader, game: Game) -> Action:
    selector, message = read_players(reader.next()), read_message(reader.next())

    def whisper(source: Source) -> None:
        words = spoken(message, source)
        for player in selector.players(source):
            player.screen.chat.append(f"{source.name} whispers to you: {words}")
            source.tell(f"You whisper to {player.name}: {words}")

    return whisper


def parse_tellraw(reader: Reader, game: Game) -> Action:
    """It has no reply, and leaves nothing in the log."""
    selector, component = read_players(reader.next()), read_component(reader.next())

    def tellraw(source: Source) -> None:
        for player in selector.players(source):
            player.screen.chat.append(shown(component, source))

    return tellraw


def parse_title(reader: Reader, game: Game) -> Action:
    selector = read_players(reader.next())
    start, place = (
        reader.next().at,
        reader.literal("actionbar", "title", "subtitle", "clear", "reset", "times"),
    )
    if place in ("clear", "reset", "times"):
        raise not_modelled(f"title {place}", start)
    component = read_component(reader.next())

    def title(source: Source) -> None:
        players = selector.players(source)
        for screen in (each.screen for each in players):
            (screen.actionbar if place == "actionbar" else screen.titles).append(shown(component, source))
        who = players[0].name if len(players) == 1 else f"{len(players)} players"
        source.announce(f"Showing new {place.replace('actionbar', 'actionbar title')} for {who}")

    return title


def parse_particle(reader: Reader, game: Game) -> Action:
    start, kind = reader.next().at, reader.identifier()
    if kind.removeprefix("minecraft:") not in _PARTICLES:
        raise not_modelled(f"the particle {kind}", start)
    point = read_point(reader) if reader.more() else None
    if reader.more():
        read_point(reader, centred=False)
        if reader.next().decimal("float") < 0 or reader.next().integer() < 0:
            raise CommandError("Speed and count must not be less than 0", start)
    reach = _PARTICLE_RANGE[reader.literal(*_PARTICLE_RANGE) if reader.more() else "normal"]
    viewers = read_players(reader) if reader.more() else None

    def particle(source: Source) -> None:
        at = point(source) if point else source.position
        near = [
            each
            for each in (viewers.players(source) if viewers else Selector("a").players(source, needed=False))
            if each.dimension is source.dimension and math.dist(each.position, at) < reach
        ]
        if not near:
            raise CommandError("The particle was not visible for anybody")
        for player in near:
            player.screen.particles.append((kind, at))
        source.announce(f"Displaying particle {kind}")

    return particle
