"""Mirroring and turning block states.

These are the geometrically right rules. The game's own mirror leaves some stairs, chests and anvils
as they were, so mcmason turns states itself and always places with no rotation.
"""

from collections.abc import Mapping
from typing import Literal

from mcmason.blocks.state import format_state, parse_state

Mirror = Literal["x", "z"]

_CLOCKWISE = {"north": "east", "east": "south", "south": "west", "west": "north"}
_MIRRORED = {"x": {"east": "west", "west": "east"}, "z": {"north": "south", "south": "north"}}
_HANDS = {"left": "right", "right": "left"}


def turn_state(state: str, quarter_turns: int, mirror: Mirror | None) -> str:
    """Mirror first (`x` negates x), then turn clockwise as seen from above."""
    name, properties = parse_state(state)
    if mirror:
        properties = _with_words(properties, _MIRRORED[mirror] | _HANDS)
        if properties.get("rotation", "").isdigit():
            properties["rotation"] = str(((16 if mirror == "x" else 8) - int(properties["rotation"])) % 16)
    for _ in range(quarter_turns % 4):
        properties = _with_words(properties, _CLOCKWISE | {"x": "z", "z": "x"})
        if properties.get("rotation", "").isdigit():
            properties["rotation"] = str((int(properties["rotation"]) + 4) % 16)
    return format_state(name, properties)


def _with_words(properties: Mapping[str, str], words: Mapping[str, str]) -> dict[str, str]:
    changed = {}
    for key, value in properties.items():
        parts = [words.get(part, part) for part in value.split("_")]
        if key == "shape" and all(part in _CLOCKWISE for part in parts):
            parts.sort(key=("north", "south", "east", "west").index)  # how rails are spelled
        changed[words.get(key, key) if key in _CLOCKWISE else key] = "_".join(parts)
    return changed
