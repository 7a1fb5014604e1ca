"""What the readers share: collecting states, block entities and warnings into a volume."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from nbtlib import Compound

from mcmason.blocks import block_entity_type, format_state
from mcmason.formats.errors import UnusableError
from mcmason.formats.limits import check_cell_count
from mcmason.nbt import LimitError, NbtError, View
from mcmason.nbt.block_tags import read_palette_entry, take_block_entity_id
from mcmason.volume import MOST_STATES, UNSET, BlockEntity, Box, Cells, Position, Volume, format_position

STRUCTURE_VOID = "minecraft:structure_void"


class Assembly:
    def __init__(self, data_version: int) -> None:
        self.data_version = data_version
        self.block_entities: dict[Position, BlockEntity] = {}
        self._states = [UNSET]
        self._indices = {UNSET: 0}
        self._left_out: dict[str, list[Position]] = {}
        self._warnings: list[str] = []

    def table(self, states: Iterable[str], unset: str = UNSET) -> Cells:
        """The volume's index for each of a file's states. The state `unset` gets index 0."""
        table = [
            0 if state == unset else self._indices.setdefault(state, len(self._indices)) for state in states
        ]
        if len(self._indices) > MOST_STATES:
            raise LimitError(f"it has more than {MOST_STATES - 1:,} different block states")
        self._states.extend(list(self._indices)[len(self._states) :])
        return np.array(table, np.uint16)

    def add_block_entity(self, cells: Cells, within: Position, position: Position, tag: Compound) -> None:
        """`within` is its place in `cells`, which may be one region, and `position` that in the volume."""
        (x, y, z), (height, length, width) = within, cells.shape
        if not (0 <= x < width and 0 <= y < height and 0 <= z < length):
            self._leave_out("outside the bounds", position)
        elif not (state := self._states[cells.item(y, z, x)]):
            self._leave_out("where the file has no block", position)
        elif kind := take_block_entity_id(tag) or block_entity_type(state, self.data_version):
            self.block_entities[position] = BlockEntity(kind, tag, self.data_version)
        else:
            self._leave_out("of no known type", position)

    def warn(self, warning: str) -> None:
        self._warnings.append(warning)

    def warnings(self) -> tuple[str, ...]:
        warnings = list(self._warnings)
        for why, (first, *others) in self._left_out.items():
            more = f", and {len(others):,} more like it" if others else ""
            warnings.append(f"Left out a block entity {why}, at {format_position(first)}{more}.")
        return tuple(warnings)

    def volume(self, cells: Cells) -> Volume:
        return Volume((0, 0, 0), tuple(self._states), cells, self.data_version, self.block_entities)

    def _leave_out(self, why: str, position: Position) -> None:
        self._left_out.setdefault(why, []).append(position)


def checked_box(size: Position) -> Box:
    """The box of a whole schematic, if cells may be allocated for it."""
    if min(size) <= 0:
        hint = "Select the build again and save it anew."
        raise UnusableError(f"holds no blocks: its size is {format_position(size)}", hint)
    box = Box.sized((0, 0, 0), size)
    check_cell_count(box.cell_count)
    return box


def palette_states(palette: View) -> list[str]:
    entries = map(read_palette_entry, list_value(palette))
    return [format_state(entry.name, entry.properties) for entry in entries]


def list_value(view: View) -> list[Any]:
    tags = view.value()
    if not isinstance(tags, list):
        raise NbtError(f"its {view.name!r} tag is not a list")
    return tags


def compounds(view: View | None) -> list[Compound]:
    """The items of a list of compounds that may be absent."""
    tags = [] if view is None else list_value(view)
    if view is not None and tags and not isinstance(tags[0], Compound):
        raise NbtError(f"its {view.name!r} tag is not a list of compounds")
    return tags


def position_in(tag: Any, what: str) -> Position:
    """From an int array, a list of three ints, or a compound with x, y and z."""
    if isinstance(tag, dict):
        tag = [dict.get(tag, "x"), dict.get(tag, "y"), dict.get(tag, "z")]
    if isinstance(tag, list | np.ndarray) and len(tag) == 3:
        x, y, z = tag.tolist() if isinstance(tag, np.ndarray) else tag
        if isinstance(x, int) and isinstance(y, int) and isinstance(z, int):
            return (int(x), int(y), int(z))
    raise NbtError(f"{what} is not three whole numbers")
