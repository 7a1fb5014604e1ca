"""Reading a Sponge schematic, of version 1, 2 or 3, into a clipboard."""

import gzip
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mcmason.blocks import parse_state, upgrade
from mcmason.errors import InputError
from mcmason.sandbox.contents.upgrade_block_entities import upgrade_data
from mcmason.sandbox.game import Game
from mcmason.sandbox.nbt.binary import MALFORMED, Decoder
from mcmason.sandbox.nbt.tags import Array, Compound, Short, Tag, child, compounds
from mcmason.volume import Box, Cells, Position, relative, shifted

_VERSION_1_GAME = 1631
_LONGEST_VARINT = 5
_ZERO = (0, 0, 0)
_V3_START = b"\x0a\0\0\x0a\0\x09Schematic"


class UnreadableError(Exception):
    """The file is missing, or is no schematic that the plugin can load."""


@dataclass(frozen=True)
class Clipboard:
    cells: Cells
    data: dict[Position, Compound]
    """By offset from the lowest corner."""
    offset: Position
    """The lowest corner minus the paste point."""
    origin: Position
    """Where the paste point was when the file was saved."""

    def box_at(self, point: Position) -> Box:
        height, length, width = self.cells.shape
        return Box.sized(shifted(point, self.offset), (width, height, length))


def read_root(path: Path, strict_v3: bool = False) -> Compound:
    """The schematic's own tag. FAWE is `strict_v3`: it wants the tags of version 3 in their usual order."""
    try:
        raw = gzip.decompress(path.read_bytes())
        root = Decoder(raw).root()
    except MALFORMED as error:
        raise UnreadableError(f"{path.name}: {type(error).__name__}") from None
    inner: Compound = child(root, "Schematic", dict)
    if child(inner, "Version", int) == 3:
        if strict_v3 and not (raw.startswith(_V3_START) and "Offset" in inner):
            raise UnreadableError(f"{path.name}: not laid out as version 3")
        return inner
    if child(root, "Version", int) not in (1, 2):
        raise UnreadableError(f"{path.name}: no Sponge schematic")
    return root


def read_clipboard(root: Compound, game: Game) -> Clipboard:
    version = root["Version"]
    saved_at = _VERSION_1_GAME if version == 1 else _required(root, "DataVersion", int)
    if saved_at > game.data_version:
        newer = f"Schematic was made in a newer Minecraft version ({saved_at} > {game.data_version})."
        game.log.write(f"{newer} Data may be incompatible.", "WARN")
    shape = [_required(root, side, Short) & 0xFFFF for side in ("Height", "Length", "Width")]
    blocks = _required(root, "Blocks", dict) if version == 3 else root
    palette = _required(blocks, "Palette", dict)
    if blocks.get("PaletteMax", len(palette)) != len(palette):
        raise UnreadableError("Block palette size does not match expected size.")
    indices = _varints(_required(blocks, "Data" if version == 3 else "BlockData", Array).raw)
    if len(indices) != np.prod(shape):
        raise UnreadableError("The block data does not fit the size.")
    cells = _state_numbers(indices, palette, saved_at, game).reshape(shape)
    data = {}
    for entry in compounds(blocks, "BlockEntities") or compounds(blocks, "TileEntities"):
        own = {key: value for key, value in entry.items() if key not in ("Id", "Pos")}
        contents = (child(entry, "Data", dict) if version == 3 else own) | {"id": _required(entry, "Id", str)}
        data[_triple(_required(entry, "Pos", Array))] = upgrade_data(contents, saved_at, game.data_version)
    return Clipboard(cells, data, *_offset_and_origin(root))


def _offset_and_origin(root: Compound) -> tuple[Position, Position]:
    metadata, stored = child(root, "Metadata", dict), _triple(root.get("Offset"))
    if root["Version"] == 3:
        return stored, _triple(child(metadata, "WorldEdit", dict).get("Origin"))
    x, y, z = (child(metadata, f"WEOffset{axis}", int) for axis in "XYZ")
    return (x, y, z), relative(stored, (x, y, z))


def _state_numbers(indices: NDArray[np.int64], palette: Compound, saved_at: int, game: Game) -> Cells:
    numbers = {_required(palette, text, int): _state_number(text, saved_at, game) for text in palette}
    used, places = np.unique(indices, return_inverse=True)
    if not numbers.keys() >= set(used.tolist()):
        raise UnreadableError("The block data names an entry that is not in the palette.")
    cells: Cells = np.array([numbers[each] for each in used.tolist()], np.uint16)[places]
    return cells


def _state_number(text: str, saved_at: int, game: Game) -> int:
    """Unlike in a template, one bad property is enough to turn a block into air."""
    try:
        return game.states.of(
            *parse_state(game.states.registry.complete(upgrade(text, saved_at, game.data_version)))
        )
    except InputError:
        game.log.write(f"Invalid BlockState in palette: {text}. Block will be replaced with air.", "WARN")
        return 0


def _varints(raw: bytes) -> NDArray[np.int64]:
    data = np.frombuffer(raw, np.uint8)
    ends = np.flatnonzero(data < 0x80)
    lengths = np.diff(ends, prepend=-1)
    if not len(ends) or ends[-1] != len(data) - 1 or lengths.max() > _LONGEST_VARINT:
        raise UnreadableError("The block data is damaged.")
    values = data[ends].astype(np.int64)
    for back in range(1, lengths.max()):
        longer = lengths > back
        values[longer] = values[longer] << 7 | data[ends[longer] - back] & 0x7F
    return values


def _required(parent: Compound, key: str, kind: type) -> Tag:
    if type(parent.get(key)) is not kind:
        raise UnreadableError(f"The tag {key} is missing or has the wrong type.")
    return parent[key]


def _triple(tag: Tag) -> Position:
    if tag is None:
        return _ZERO
    if not isinstance(tag, Array) or tag.element is not int or len(tag.numbers) != 3:
        raise UnreadableError("Invalid block vector specified in schematic.")
    x, y, z = tag.tags()
    return (x, y, z)
