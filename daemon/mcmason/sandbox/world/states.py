"""Numbers for block states, with what the world needs to know about each as arrays."""

from collections.abc import Mapping

import numpy as np

from mcmason.blocks import (
    AIR,
    AIRS,
    NEWEST_LISTED_VERSION,
    block_entity_type,
    format_state,
    parse_state,
    registry,
    short_name,
    upgrade,
)
from mcmason.errors import InputError
from mcmason.sandbox.nbt.tags import Tag, child
from mcmason.sandbox.versions import SHORT_PALETTES
from mcmason.volume import Mask

NO_FLUID, WATER, LAVA = 0, 1, 2
_CAPACITY = 1 << 16
_ALWAYS_IN_WATER = frozenset({"kelp", "kelp_plant", "seagrass", "tall_seagrass", "bubble_column"})
_AGE_WITH_THEIR_CONTENTS = ("copper_chest", "copper_golem_statue")


class States:
    """Every state met so far. Number 0 is air."""

    def __init__(self, data_version: int) -> None:
        self.data_version = data_version
        self.registry = registry(data_version)
        self.texts: list[str] = []
        self.entity_kinds: list[str] = []
        """Each state's block-entity type without the namespace, or an empty string."""
        self.palette_entries: list[Tag] = []
        self.is_air = np.zeros(_CAPACITY, np.bool_)
        self.entity_owner = np.zeros(_CAPACITY, np.uint16)
        """0 without a block entity. Otherwise equal for states that keep each other's block entity."""
        self.source_fluid = np.zeros(_CAPACITY, np.uint8)
        self.takes_water = np.zeros(_CAPACITY, np.bool_)
        self._numbers: dict[str, int] = {}
        self._owners: dict[str, int] = {}
        self._of_block: dict[str, list[int]] = {}
        self.number(AIR)

    def number(self, state: str) -> int:
        """The number of a complete, canonical state."""
        if state not in self._numbers:
            self._add(state)
        return self._numbers[state]

    def of(self, name: str, properties: Mapping[str, Tag]) -> int:
        """Read as leniently as a file is: an unknown block is air, and a bad property keeps its default."""
        known = self.registry.blocks.get(name)
        if known is None:
            return 0
        chosen = {k: properties[k] if properties.get(k) in v else v[0] for k, v in known.items()}
        return self.number(format_state(name, chosen))

    def from_palette(self, entry: Tag, saved_at: int, in_world: bool = False) -> int:
        """The keys of a palette entry depend on the version stamped on its file. The wrong ones give air."""
        if min(saved_at, self.data_version) < SHORT_PALETTES:
            name, properties = child(entry, "Name", str), child(entry, "Properties", dict)
        elif isinstance(entry, str) and in_world:
            name, properties = entry, {}
        else:
            name, properties = child(entry, "id", str), child(entry, "properties", dict)
        given = {k: v for k, v in properties.items() if isinstance(v, str) and _is_word(k) and _is_word(v)}
        try:
            state = upgrade(format_state(name, given), saved_at, self.data_version)
        except InputError:
            return 0
        if in_world and saved_at > NEWEST_LISTED_VERSION and not self.registry.knows(state):
            return self.number(state)  # a block newer than the registry: the game would keep it
        return self.of(*parse_state(state))

    def matching(self, name: str, properties: Mapping[str, str]) -> Mask:
        """By state number: whether it is this block with at least these properties."""
        table = np.zeros(len(self.texts), np.bool_)
        for number in self._of_block.get(name, ()):
            table[number] = properties.items() <= parse_state(self.texts[number])[1].items()
        return table

    def waterlogged(self, number: int) -> int:
        name, properties = parse_state(self.texts[number])
        doused = {"lit": "false"} if name.endswith(("campfire", "candle")) else {}
        return self.of(name, {**properties, **doused, "waterlogged": "true"})

    def _add(self, state: str) -> None:
        number = self._numbers[state] = len(self.texts)
        name, properties = parse_state(state)
        short = short_name(state)
        kind = short_name(block_entity_type(state, self.data_version) or "")
        self.texts.append(state)
        self.entity_kinds.append(kind)
        self.palette_entries.append(self._palette_entry(name, properties))
        self._of_block.setdefault(name, []).append(number)
        self.is_air[number] = state in AIRS
        if kind:
            owner = next((each for each in _AGE_WITH_THEIR_CONTENTS if short.endswith(each)), short)
            self.entity_owner[number] = self._owners.setdefault(owner, len(self._owners) + 1)
        if short in ("water", "lava") and properties["level"] == "0":
            self.source_fluid[number] = WATER if short == "water" else LAVA
        elif short in _ALWAYS_IN_WATER or properties.get("waterlogged") == "true":
            self.source_fluid[number] = WATER
        elif properties.get("waterlogged") == "false" and properties.get("type") != "double":
            self.takes_water[number] = True

    def _palette_entry(self, name: str, properties: Mapping[str, str]) -> Tag:
        if self.data_version < SHORT_PALETTES:
            return {"Name": name, "Properties": dict(properties)} if properties else {"Name": name}
        defaults = {key: values[0] for key, values in self.registry.blocks.get(name, {}).items()}
        return name if properties == defaults else {"id": name, "properties": dict(properties)}


def _is_word(text: str) -> bool:
    return bool(text) and not text.strip("abcdefghijklmnopqrstuvwxyz0123456789_")
