"""What the game's data fixers do to block-entity data from an older version."""

from mcmason.sandbox.contents.block_entities import SHERDS_BY_SIDE, SIGN_PERMISSION
from mcmason.sandbox.contents.legacy import banner_layers, effect_name, profile_of_owner, renamed
from mcmason.sandbox.contents.text import TEXT_AS_NBT, text_from_json
from mcmason.sandbox.contents.upgrade_items import item_name, upgrade_components, upgrade_item
from mcmason.sandbox.nbt.tags import Array, Byte, Compound, child, compounds, copied
from mcmason.sandbox.versions import (
    COMPONENTS,
    FURNACE_RENAMES,
    LOCK_PREDICATES,
    NAMED_EFFECTS,
    TWO_SIDED_SIGNS,
    WRAPPED_SPAWN_DATA,
)

_EMPTY_LINE = '""'
_FURNACE_NAMES = {
    "CookTime": "cooking_time_spent",
    "CookTimeTotal": "cooking_total_time",
    "BurnTime": "lit_time_remaining",
}
_BEE_NAMES = {
    "EntityData": "entity_data",
    "TicksInHive": "ticks_in_hive",
    "MinOccupationTicks": "min_ticks_in_hive",
}


def upgrade_data(data: Compound, source: int, target: int) -> Compound:
    """The fixers find a block entity's type by its `id`, so data without one is not upgraded at all."""
    kind = child(data, "id", str).removeprefix("minecraft:")
    if source >= target or not kind:
        return data
    data = dict(copied(data))

    def upgrade_nested(nested: Compound) -> Compound:
        return upgrade_data(nested, source, target)

    if "Items" in data:
        data["Items"] = [
            upgrade_item(each, source, target, upgrade_nested) for each in compounds(data, "Items")
        ]
    for key in data.keys() & {"Book", "RecordItem", "item"}:
        data[key] = upgrade_item(child(data, key, dict), source, target, upgrade_nested)
    if "components" in data:
        data["components"] = upgrade_components(
            child(data, "components", dict), source, target, upgrade_nested
        )
    if fix := _FIXES.get(kind):
        fix(data, source, target)
    if source < LOCK_PREDICATES <= target and child(data, "Lock", str):
        data["lock"] = {"components": {"minecraft:custom_name": data.pop("Lock")}}
    if source < TEXT_AS_NBT <= target:
        for key in data.keys() & {"CustomName", "custom_name", "LastOutput"}:
            data[key] = text_from_json(data[key])
    return data


def _sign(data: Compound, source: int, target: int) -> None:
    if source < TWO_SIDED_SIGNS <= target:
        data["front_text"] = {
            "messages": [data.pop(f"Text{line}", "") or _EMPTY_LINE for line in range(1, 5)],
            "color": data.pop("Color", "black"),
            "has_glowing_text": data.pop("GlowingText", Byte(0)),
        }
        data["back_text"], data["is_waxed"] = {"messages": [_EMPTY_LINE] * 4}, Byte(0)
    if source < TEXT_AS_NBT <= target:
        for side in (child(data, "front_text", dict), child(data, "back_text", dict)):
            for key in side.keys() & {"messages", "filtered_messages"}:
                side[key] = [text_from_json(each) for each in child(side, key, list)]
    if source < SIGN_PERMISSION <= target:
        data["allow_op_features"] = Byte(1)


def _banner(data: Compound, source: int, target: int) -> None:
    if source < COMPONENTS <= target and "Patterns" in data:
        data["patterns"] = banner_layers(data)
        del data["Patterns"]


def _skull(data: Compound, source: int, target: int) -> None:
    owners = [data.pop(key) for key in ("SkullOwner", "Owner", "ExtraType") if key in data]
    if source >= COMPONENTS or not owners:
        return
    profile = profile_of_owner(owners[0])
    if target >= COMPONENTS:
        data["profile"] = profile
    else:
        data["SkullOwner"] = owners[0] | {"Id": profile["id"]} if "id" in profile else owners[0]


def _spawner(data: Compound, source: int, target: int) -> None:
    if source < WRAPPED_SPAWN_DATA <= target:
        if "SpawnData" in data:
            data["SpawnData"] = {"entity": data["SpawnData"]}
        if "SpawnPotentials" in data:
            data["SpawnPotentials"] = [
                {"weight": each.get("Weight", 1), "data": {"entity": child(each, "Entity", dict)}}
                for each in compounds(data, "SpawnPotentials")
            ]


def _beacon(data: Compound, source: int, target: int) -> None:
    if source < NAMED_EFFECTS <= target:
        for old, new in (("Primary", "primary_effect"), ("Secondary", "secondary_effect")):
            if name := effect_name(data.pop(old, None)):
                data[new] = name


def _beehive(data: Compound, source: int, target: int) -> None:
    if source < COMPONENTS <= target:
        data["bees"] = [renamed(each, _BEE_NAMES) for each in compounds(data, "Bees")]
        _position_to_array(data, "FlowerPos", "flower_pos")


def _gateway(data: Compound, source: int, target: int) -> None:
    if source < COMPONENTS <= target:
        _position_to_array(data, "ExitPortal", "exit_portal")


def _position_to_array(data: Compound, old: str, new: str) -> None:
    if position := child(data, old, dict):
        data[new] = Array.of(int, [child(position, axis, int) for axis in "XYZ"])


def _furnace(data: Compound, source: int, target: int) -> None:
    if source < FURNACE_RENAMES <= target:
        data |= renamed(data, _FURNACE_NAMES)
        data["lit_total_time"] = data.get("lit_time_remaining", 0)


def _pot(data: Compound, source: int, target: int) -> None:
    if source < SHERDS_BY_SIDE and (old := child(data, "sherds", list) or child(data, "shards", list)):
        data["sherds"] = sherds = [item_name(str(each), source, target) for each in old]
        if target >= SHERDS_BY_SIDE:
            sides = ("back", "left", "right", "front")
            data["sherds"] = {side: {"id": name} for side, name in zip(sides, sherds, strict=False)}


_FIXES = {
    "banner": _banner,
    "beacon": _beacon,
    "beehive": _beehive,
    "blast_furnace": _furnace,
    "decorated_pot": _pot,
    "end_gateway": _gateway,
    "furnace": _furnace,
    "hanging_sign": _sign,
    "mob_spawner": _spawner,
    "sign": _sign,
    "skull": _skull,
    "smoker": _furnace,
}
