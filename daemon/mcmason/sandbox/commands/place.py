"""`place template`."""

from mcmason.sandbox.commands.positions import NOT_LOADED, loaded, read_place
from mcmason.sandbox.commands.source import Action, Source
from mcmason.sandbox.game import Game
from mcmason.sandbox.reader import CommandError, Reader, not_modelled
from mcmason.sandbox.versions import STRICT_PLACING
from mcmason.sandbox.world.placing import place_template
from mcmason.volume import Box, shifted

_TURNS = (("clockwise_90", "180", "counterclockwise_90"), ("left_right", "front_back"))


def parse_place(reader: Reader, game: Game) -> Action:
    reader.next().literal("template")
    name = reader.next().identifier()
    if not reader.more():
        raise not_modelled("placing a template without a position", reader.at)
    place = read_place(reader)
    seed = _read_options(reader)

    def run(source: Source) -> None:
        x, y, z = origin = loaded(place, source)
        template = game.templates.get(name)
        if template is None:
            raise CommandError(f'There is no template with id "{name}"')
        one_past_the_corner = Box.between(origin, shifted(origin, template.size))
        if not all(game.is_loaded(source.dimension, chunk) for chunk in one_past_the_corner.chunks()):
            raise CommandError(NOT_LOADED)
        if min(template.size) < 1 or not (len(template.states) or template.has_entities):
            raise CommandError("Failed to place template")
        if not source.pretending:
            place_template(source.dimension, template, origin, seed, game.load_entity)
        source.announce(f'Loaded template "{name}" at {x}, {y}, {z}')

    return run


def _read_options(reader: Reader) -> int:
    """Rotation, mirror, integrity, seed and `strict`, each optional. Returns the seed."""
    for turns in _TURNS:
        if reader.more():
            start, turn = reader.at, reader.string()
            if turn in turns:
                raise not_modelled("turning or mirroring a template", start)
            if turn != "none":
                raise CommandError(f'Invalid value "{turn}"')
    if reader.more():
        start = reader.at
        if reader.decimal("float") != 1:
            raise not_modelled("an integrity other than 1", start)
    seed = reader.integer() if reader.more() else 0
    if reader.more():
        reader.literal(*["strict"] * (reader.data_version >= STRICT_PLACING))
    return seed
