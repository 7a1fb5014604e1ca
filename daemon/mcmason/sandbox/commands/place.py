"""`place template`."""

from mcmason.sandbox.commands.positions import NOT_LOADED, loaded, read_place
from mcmason.sandbox.commands.source import Action, Source
from mcmason.sandbox.entities.spawning import add_copy
from mcmason.sandbox.game import Game
from mcmason.sandbox.physics.template_placing import place_with_physics
from mcmason.sandbox.reader import CommandError, Reader, not_modelled
from mcmason.sandbox.versions import STRICT_PLACING
from mcmason.sandbox.world.placing import footprint_of, place_strictly
from mcmason.sandbox.world.template import Template
from mcmason.volume import Box, Position, shifted

_TURNS = (("clockwise_90", "180", "counterclockwise_90"), ("left_right", "front_back"))


def parse_place(reader: Reader, game: Game) -> Action:
    reader.next().literal("template")
    name = reader.next().identifier()
    if not reader.more():
        raise not_modelled("placing a template without a position", reader.at)
    place = read_place(reader)
    seed, strict = _read_options(reader)

    def run(source: Source) -> None:
        x, y, z = origin = loaded(place, source)
        template = game.templates.get(name)
        if template is None:
            raise CommandError(f'There is no template with id "{name}"')
        one_past_the_corner = Box.between(origin, shifted(origin, template.size))
        if not all(game.is_loaded(source.dimension, chunk) for chunk in one_past_the_corner.chunks()):
            raise CommandError(NOT_LOADED)
        if min(template.size) < 1 or not (len(template.states) or template.entities):
            raise CommandError("Failed to place template")
        if not source.pretending:
            _place(source, template, origin, seed, strict)
        source.announce(f'Loaded template "{name}" at {x}, {y}, {z}')

    return run


def _place(source: Source, template: Template, origin: Position, seed: int, strict: bool) -> None:
    game, dimension = source.game, source.dimension
    if footprint := footprint_of(dimension, template, origin, seed):
        game.meter.cells(int(footprint.listed.sum()), int(footprint.placed.sum()))
        if strict:
            place_strictly(dimension, footprint, game.load_entity)
        else:
            place_with_physics(game.level(dimension), footprint, game.load_entity)
    for (x, y, z), data in template.entities:
        add_copy(dimension, data, (origin[0] + x, origin[1] + y, origin[2] + z))


def _read_options(reader: Reader) -> tuple[int, bool]:
    """Rotation, mirror, integrity, seed and `strict`, each optional. Returns the last two."""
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
    return seed, reader.more() and bool(reader.literal(*["strict"] * (reader.data_version >= STRICT_PLACING)))
