"""What the game's data fixers do to an entity from an older version."""

from mcmason.sandbox.contents.legacy import renamed
from mcmason.sandbox.contents.text import TEXT_AS_NBT, text_from_json
from mcmason.sandbox.contents.upgrade_block_entities import upgrade_data
from mcmason.sandbox.contents.upgrade_items import upgrade_item
from mcmason.sandbox.entities.hanging import HANGING, PAINTING, TILE_KEYS, anchor_of
from mcmason.sandbox.nbt.tags import Array, Compound, Long, Tag, child, compounds
from mcmason.sandbox.reader import namespaced
from mcmason.sandbox.versions import BLOCK_POS_ARRAYS, EQUIPMENT, PAINTING_VARIANTS
from mcmason.sandbox.world.states import States

_BOATS_BY_WOOD = 4080
_WORN = {"ArmorItems": ("feet", "legs", "chest", "head"), "HandItems": ("mainhand", "offhand")}


def upgrade_entity(old: Compound, source: int, states: States) -> Compound:
    target, data = states.data_version, old | {"id": namespaced(child(old, "id", str))}
    if source >= target:
        return data

    def stack(tag: Tag) -> Compound:
        given = tag if isinstance(tag, dict) else {}
        return upgrade_item(given, source, target, lambda nested: upgrade_data(nested, source, target))

    data |= {key: stack(data[key]) for key in data.keys() & {"Item", "item"}}
    data |= {key: list(map(stack, compounds(data, key))) for key in data.keys() & {"Items", *_WORN}}
    if worn := child(data, "equipment", dict):
        data["equipment"] = {slot: stack(each) for slot, each in worn.items()}
    if riders := compounds(data, "Passengers"):
        data["Passengers"] = [upgrade_entity(each, source, states) for each in riders]
    for key in data.keys() & {"block_state", "DisplayState"}:
        data[key] = states.palette_entries[states.from_palette(data[key], source)]
    if "UUIDMost" in data:
        halves = [child(data, key, int) for key in ("UUIDMost", "UUIDLeast")]
        data = _without(data, "UUIDMost", "UUIDLeast") | {"UUID": Array(int, Array.of(Long, halves).raw)}
    if data["id"] == PAINTING and source < PAINTING_VARIANTS <= target:
        data = renamed(data, {"Motive": "variant", "Facing": "facing"})
    if source < TEXT_AS_NBT <= target:
        data |= {key: text_from_json(data[key]) for key in data.keys() & {"CustomName", "text"}}
    if source < EQUIPMENT <= target:
        data = _with_equipment(renamed(data, {"FallDistance": "fall_distance"}))
    if data["id"] in HANGING and source < BLOCK_POS_ARRAYS <= target and (anchor := anchor_of(data)):
        data = _without(data, *TILE_KEYS) | {"block_pos": Array.of(int, anchor)}
    return data | {"id": _new_id(data, target)}


def _without(data: Compound, *keys: str) -> Compound:
    return {key: value for key, value in data.items() if key not in keys}


def _with_equipment(data: Compound) -> Compound:
    worn = {
        slot: stack
        for key, slots in _WORN.items()
        for slot, stack in zip(slots, compounds(data, key), strict=False)
        if stack
    }
    return _without(data, *_WORN) | ({"equipment": worn} if worn else {})


def _new_id(data: Compound, target: int) -> str:
    name = data["id"].removeprefix("minecraft:")
    if name in ("boat", "chest_boat") and target >= _BOATS_BY_WOOD:
        wood = child(data, "Type", str) or "oak"
        name = f"{wood}_{name.replace('boat', 'raft') if wood == 'bamboo' else name}"
    return namespaced("zombified_piglin" if name == "zombie_pigman" else name)
