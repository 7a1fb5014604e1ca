"""What each type of block entity keeps of the data it is given, and what it adds."""

from functools import cache

from mcmason.sandbox.contents.fields import (
    Field,
    compound,
    flag,
    identifier,
    ints,
    list_of,
    number,
    one_of,
    read_record,
    record,
    string,
    unless_empty,
    with_default,
)
from mcmason.sandbox.contents.items import SLOT_COUNTS, banner_patterns, components, item, profile, slots
from mcmason.sandbox.contents.older_block_entities import older_fields
from mcmason.sandbox.contents.signs import sign_side
from mcmason.sandbox.contents.text import TEXT_AS_NBT, text
from mcmason.sandbox.nbt.tags import Array, Byte, Compound, Float, Long, Short, Tag, child
from mcmason.sandbox.versions import WRAPPED_SPAWN_DATA

SHERDS_BY_SIDE = 4996
SIGN_PERMISSION = 5002
_FURNACE_SPEEDS = 5023

ROLLS_LOOT = frozenset(
    (
        "barrel",
        "chest",
        "crafter",
        "decorated_pot",
        "dispenser",
        "dropper",
        "hopper",
        "shulker_box",
        "trapped_chest",
    )
)

_Fields = dict[str, Field]
_LOOT: _Fields = {"LootTable": identifier, "LootTableSeed": unless_empty(number(Long))}
_NAMED: _Fields = {"CustomName": text, "lock": unless_empty(compound)}
_LOOT_CONTAINER = _NAMED | _LOOT


def _spawn_data(tag: Tag) -> Compound | None:
    if not isinstance(tag, dict) or not isinstance(tag.get("entity"), dict):
        return None
    entity = {key: value for key, value in tag["entity"].items() if key != "id"}
    name = identifier(tag["entity"].get("id"))
    rest = {key: tag[key] for key in ("custom_spawn_rules", "equipment") if key in tag}
    return {"entity": entity | {"id": name} if name else entity} | rest


def _numbers(kind: type, **defaults: float) -> _Fields:
    return {key: number(kind, default) for key, default in defaults.items()}


def _flags(**defaults: bool) -> _Fields:
    return {key: flag(default) for key, default in defaults.items()}


_FURNACE_TIMERS = dict.fromkeys(
    ("cooking_time_spent", "cooking_total_time", "lit_time_remaining", "lit_total_time"), 0
)
_FURNACE = dict(
    _NAMED,
    RecipesUsed=with_default(compound, {}),
    **_numbers(Short, **_FURNACE_TIMERS),
)
_SIGN: _Fields = {
    "front_text": sign_side(text, ""),
    "back_text": sign_side(text, ""),
    "is_waxed": flag(False),
}
_LISTENER = with_default(compound, {"event_delay": 0, "selector": {"tick": Long(-1)}})
_SENSOR: _Fields = {"last_vibration_frequency": number(int, 0), "listener": _LISTENER}
_COOKING_TIMES = with_default(ints(4), Array.of(int, [0] * 4))
_EMPTY_NAME = with_default(identifier, "minecraft:empty")
_TURNS = ("NONE", "CLOCKWISE_90", "CLOCKWISE_180", "COUNTERCLOCKWISE_90")

# Types that are not listed keep nothing. `Items` is added from SLOT_COUNTS.
_TYPES: dict[str, _Fields] = {
    "banner": {"patterns": banner_patterns, "CustomName": text},
    "barrel": _LOOT_CONTAINER,
    # A beacon counts its own levels, and never reads them.
    "beacon": {"primary_effect": identifier, "secondary_effect": identifier, "Levels": lambda _: 0, **_NAMED},
    "beehive": {"bees": with_default(list_of(compound), []), "flower_pos": ints(3)},
    "blast_furnace": _FURNACE,
    "brewing_stand": dict(_NAMED, BrewTime=number(Short, 0), Fuel=number(Byte, 0)),
    "brushable_block": {"item": item, **_LOOT},
    "calibrated_sculk_sensor": _SENSOR,
    "campfire": {"CookingTimes": _COOKING_TIMES, "CookingTotalTimes": _COOKING_TIMES},
    "chest": _LOOT_CONTAINER,
    "chiseled_bookshelf": {"last_interacted_slot": number(int, -1)},
    "command_block": {
        "Command": string(""),
        "SuccessCount": number(int, 0),
        "CustomName": text,
        "LastOutput": text,
        "LastExecution": number(Long),
        **_flags(TrackOutput=True, UpdateLastExecution=True, powered=False, conditionMet=False, auto=False),
    },
    "comparator": _numbers(int, OutputSignal=0),
    "conduit": {"Target": ints(4)},
    "crafter": dict(
        _NAMED,
        disabled_slots=with_default(ints(), Array.of(int, [])),
        **_numbers(int, crafting_ticks_remaining=0, triggered=0),
        **_LOOT,
    ),
    "creaking_heart": {"creaking": ints(4)},
    "decorated_pot": {"sherds": unless_empty(list_of(identifier)), "item": item, **_LOOT},
    "dispenser": _LOOT_CONTAINER,
    "dropper": _LOOT_CONTAINER,
    "enchanting_table": {"CustomName": text},
    "end_gateway": {"Age": number(Long, 0), "exit_portal": ints(3), "ExactTeleport": unless_empty(flag())},
    "furnace": _FURNACE,
    "hanging_sign": _SIGN,
    "hopper": dict(_NAMED, TransferCooldown=number(int, -1), **_LOOT),
    "jigsaw": {
        **dict.fromkeys(("name", "target", "pool"), _EMPTY_NAME),
        "final_state": string("minecraft:air"),
        "joint": one_of(("rollable", "aligned"), "rollable"),
        **_numbers(int, placement_priority=0, selection_priority=0),
    },
    "jukebox": {"RecordItem": item, "ticks_since_song_started": number(Long)},
    "lectern": {"Book": item, "Page": number(int, 0)},
    "mob_spawner": {
        **_numbers(Short, Delay=20, MinSpawnDelay=200, MaxSpawnDelay=800, SpawnCount=4),
        **_numbers(Short, MaxNearbyEntities=6, RequiredPlayerRange=16, SpawnRange=4),
        "SpawnData": _spawn_data,
        "SpawnPotentials": list_of(record("data", "weight", data=_spawn_data, weight=number(int))),
    },
    "piston": {
        "blockState": with_default(compound, {"Name": "minecraft:air"}),
        "facing": number(Byte, 0),
        "progress": number(Float, 0),
        **_flags(extending=False, source=False),
    },
    "sculk_catalyst": {"cursors": with_default(list_of(compound), [])},
    "sculk_sensor": _SENSOR,
    "sculk_shrieker": {"warning_level": number(int, 0), "listener": _LISTENER},
    "shelf": {"align_items_to_bottom": flag(False)},
    "shulker_box": _LOOT_CONTAINER,
    "sign": _SIGN,
    "skull": {"profile": profile, "note_block_sound": identifier, "custom_name": text},
    "smoker": _FURNACE,
    "structure_block": {
        "name": lambda tag: (tag and identifier(tag)) or "",
        "author": string(""),
        "metadata": string(""),
        "rotation": one_of(_TURNS, "NONE"),
        "mirror": one_of(("NONE", "LEFT_RIGHT", "FRONT_BACK"), "NONE"),
        "mode": one_of(("SAVE", "LOAD", "CORNER", "DATA"), "DATA"),
        "integrity": number(Float, 1),
        "seed": number(Long, 0),
        **_numbers(int, posX=0, posY=1, posZ=0, sizeX=0, sizeY=0, sizeZ=0),
        **_flags(ignoreEntities=True, strict=False, powered=False, showair=False, showboundingbox=True),
    },
    "test_block": {"mode": string("fail"), "message": string(""), "powered": flag(False)},
    "test_instance_block": {"data": compound},
    "trapped_chest": _LOOT_CONTAINER,
    "trial_spawner": {
        **dict.fromkeys(("normal_config", "ominous_config"), lambda tag: identifier(tag) or compound(tag)),
        **dict.fromkeys(("target_cooldown_length", "required_player_range"), number(int)),
        "spawn_data": _spawn_data,
    },
    "vault": dict.fromkeys(("config", "server_data", "shared_data"), with_default(compound, {})),
}


@cache
def _fields(kind: str, data_version: int) -> _Fields:
    fields = {**_TYPES.get(kind, {}), "components": components}
    if kind in SLOT_COUNTS:
        stacks = slots(SLOT_COUNTS[kind])
        fields["Items"] = unless_empty(stacks) if kind == "shulker_box" else stacks
    if data_version < TEXT_AS_NBT:
        return older_fields(kind, fields, data_version)
    if kind.endswith("sign") and data_version >= SIGN_PERMISSION:
        fields["allow_op_features"] = unless_empty(flag())
    if kind == "decorated_pot" and data_version >= SHERDS_BY_SIDE:
        fields["sherds"] = unless_empty(compound)
    if _TYPES.get(kind) is _FURNACE and data_version >= _FURNACE_SPEEDS:
        fields |= _numbers(int, **_FURNACE_TIMERS) | _numbers(Float, speed_multiplier=1)
    return fields


def _open_book(lectern: Compound) -> None:
    """A lectern resolves its book, and keeps to the pages there are."""
    page, parts = lectern.pop("Page"), child(lectern.get("Book"), "components", dict)
    if written := parts.get("minecraft:written_book_content"):
        written["resolved"] = Byte(1)
    if "Book" in lectern:
        book = written or parts.get("minecraft:writable_book_content") or lectern["Book"].get("tag")
        pages = child(book, "pages", list)
        lectern["Page"] = min(max(page, 0), len(pages) - 1)


def load_data(kind: str, data: Compound, data_version: int) -> Compound:
    """What a block entity saves after loading `data`, which is taken to be in this version's format."""
    result = read_record(_fields(kind, data_version), data)
    if "LootTable" in result:  # the items are rolled when it is first opened
        result.pop("Items", None)
        result.pop("item", None)
    else:
        result.pop("LootTableSeed", None)
    if kind == "lectern":
        _open_book(result)
    if kind == "mob_spawner" and "SpawnPotentials" not in result:
        spawned = child(result, "SpawnData", dict)
        result["SpawnPotentials"] = [
            {"data": spawned or {"entity": {}}, "weight": 1}
            if data_version >= WRAPPED_SPAWN_DATA
            else {"Entity": spawned, "Weight": 1}
        ]
    return result


@cache
def default_data(kind: str, data_version: int) -> Compound:
    """The data of a block entity that was given none."""
    return load_data(kind, {"SpawnPotentials": []}, data_version)
