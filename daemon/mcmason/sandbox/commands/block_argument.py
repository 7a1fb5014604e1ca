"""A block in a command, `name[properties]{nbt}`: something to place, or something to test for."""

from dataclasses import dataclass

from mcmason.blocks import parse_state
from mcmason.sandbox.game import Game
from mcmason.sandbox.nbt.snbt import read_compound
from mcmason.sandbox.nbt.tags import Compound, matches
from mcmason.sandbox.reader import CommandError, Reader, not_modelled
from mcmason.sandbox.versions import REWORDED_REPLIES
from mcmason.sandbox.world.chunk_writing import with_metadata
from mcmason.sandbox.world.column import Column, positions
from mcmason.volume import Box, Mask, Position, relative


@dataclass(frozen=True, slots=True)
class BlockArgument:
    name: str
    properties: dict[str, str]
    """Only those that were named."""
    data: Compound | None

    def matches_at(self, column: Column, position: Position) -> bool:
        name, properties = parse_state(column.states.texts[column.state_at(position)])
        if name != self.name or not self.properties.items() <= properties.items():
            return False
        return self.data is None or (
            position in column.entities and matches(self.data, with_metadata(column, position))
        )

    def matches_in(self, column: Column, box: Box) -> Mask:
        mask: Mask = column.states.matching(self.name, self.properties)[column.view(box)]
        if self.data is not None:
            for position in positions(box, mask):
                x, y, z = relative(position, box.low)
                mask[y, z, x] = self.matches_at(column, position)
        return mask


def read_filter(reader: Reader, game: Game) -> BlockArgument:
    if reader.peek() == "#":
        raise not_modelled("block tags", reader.at)
    return read_block(reader, game)


def read_block(reader: Reader, game: Game) -> BlockArgument:
    start = reader.at
    if reader.peek() == "#":
        ending = (
            "; only actual blocks are" if game.data_version >= REWORDED_REPLIES else ", only actual blocks"
        )
        raise CommandError(f"Tags aren't allowed here{ending}", start)
    name = reader.identifier()
    if name not in game.states.registry.blocks:
        raise CommandError(f"Unknown block type '{name}'", start)
    properties = _read_properties(reader, game, name) if reader.skip("[") else {}
    return BlockArgument(name, properties, read_compound(reader) if reader.peek() == "{" else None)


def _read_properties(reader: Reader, game: Game, block: str) -> dict[str, str]:
    known = game.states.registry.blocks[block]
    properties: dict[str, str] = {}
    reader.skip_spaces()
    while reader.peek() not in ("", "]"):
        reader.skip_spaces()
        start, key = reader.at, reader.string()
        if key not in known:
            raise CommandError(f"Block {block} does not have property '{key}'", start)
        if key in properties:
            raise CommandError(f"Property '{key}' can only be set once for block {block}", start)
        reader.skip_spaces()
        if not reader.skip("="):
            raise CommandError(f"Expected value for property '{key}' on block {block}", reader.at)
        reader.skip_spaces()
        start, value = reader.at, reader.string()
        if value not in known[key]:
            raise CommandError(f"Block {block} does not accept '{value}' for {key} property", start)
        properties[key] = value
        reader.skip_spaces()
        if not reader.skip(","):
            break
    if not reader.skip("]"):
        raise CommandError("Expected closing ] for block state properties", reader.at)
    return properties
