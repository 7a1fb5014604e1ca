"""What block entities held before 1.13 and states hold since: colours, heads, potted plants and notes."""

from dataclasses import replace

from nbtlib import Compound

from mcmason.blocks import format_state, parse_state, registry, short_name
from mcmason.blocks.dyes import DYES
from mcmason.blocks.legacy import FLATTENED_VERSION, flattened_item, legacy_item_name
from mcmason.volume import Volume

_HEADS = ("skeleton_%sskull", "wither_skeleton_%sskull", "zombie_%shead", "player_%shead")
_HEADS_BY_TYPE = dict(enumerate((*_HEADS, "creeper_%shead", "dragon_%shead")))
_NOW_IN_THE_STATE = {
    "minecraft:bed": ("color",),
    "minecraft:banner": ("Base",),
    "minecraft:skull": ("SkullType", "Rot"),
}
_GONE = ("minecraft:flower_pot", "minecraft:noteblock")


def with_data_in_states(volume: Volume) -> Volume:
    """Changes `volume.cells`, which must be the reader's own."""
    indices = {state: index for index, state in enumerate(volume.palette)}
    kept = {}
    for at, entity in volume.block_entities.items():
        state = (
            _state_with(volume.state_at(at), entity.data)
            if entity.id in (*_NOW_IN_THE_STATE, *_GONE)
            else None
        )
        if state:
            index = indices.setdefault(state, len(indices))
            data = {k: v for k, v in entity.data.items() if k not in _NOW_IN_THE_STATE.get(entity.id, ())}
            volume.cells[volume.index(at)], entity = index, replace(entity, data=Compound(data))
        if entity.id not in _GONE:
            kept[at] = entity
    return replace(volume, palette=tuple(indices), block_entities=kept)


def _state_with(state: str, data: Compound) -> str | None:
    name, properties = short_name(state), dict(parse_state(state)[1])
    if name == "red_bed":
        name = f"{DYES[_number(data, 'color', 14) % 16]}_bed"
    elif name in ("white_banner", "white_wall_banner"):
        name = name.replace("white", DYES[15 - _number(data, "Base", 0) % 16])  # dyes count from black
    elif name in ("skeleton_skull", "skeleton_wall_skull"):
        name = _HEADS_BY_TYPE.get(_number(data, "SkullType", 0), _HEADS[0]) % ("wall_" * ("wall" in name))
        if "rotation" in properties:
            properties["rotation"] = str(_number(data, "Rot", 0) % 16)
    elif name == "note_block":
        powered = "true" if _number(data, "powered", 0) else "false"
        properties |= {"note": str(min(24, max(0, _number(data, "note", 0)))), "powered": powered}
    elif (name == "flower_pot" or name.startswith("potted_")) and "Item" in data:
        name = _pot(data)
    else:
        return None
    return format_state(name, properties)


def _pot(data: Compound) -> str:
    item = data["Item"]
    name = legacy_item_name(int(item)) if isinstance(item, int) else str(item).removeprefix("minecraft:")
    plant = flattened_item(name or "", _number(data, "Data", 0))
    fits = plant and registry(FLATTENED_VERSION).knows(f"potted_{plant[0]}")
    return f"potted_{plant[0]}" if plant and fits else "flower_pot"


def _number(data: Compound, key: str, default: int) -> int:
    stored = data.get(key)
    return int(stored) if isinstance(stored, int) else default
